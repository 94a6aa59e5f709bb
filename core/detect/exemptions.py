"""The user's own lists: what is always masked, as whole words, and what never is."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import Any

import re2
from ahocorasick_rs import AhoCorasick

from pii.core.detect.document import Document
from pii.core.detect.text.borders import stands_alone
from pii.core.errors import PiiError
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.policy.patterns import compiled
from pii.core.spans import Span


@hookimpl
def pii_detect(documents: Sequence[Document], policy: Policy) -> list[Iterator[Span]]:
    return [_always_masked(document, policy) for document in documents]


def _always_masked(document: Document, policy: Policy) -> Iterator[Span]:
    if policy.always_mask:
        for _, start, end in _automaton(policy.always_mask).find_matches_as_indexes(document.lowered, True):
            if stands_alone(document.text, start, end):
                yield Span(start, end, "custom", "always-mask")
    for pattern in _patterns("always_mask_patterns", policy.always_mask_patterns):
        for match in pattern.finditer(document.text):
            yield Span(match.start(), match.end(), "custom", "always-mask-pattern")


def applied(text: str, spans: list[Span], policy: Policy) -> list[Span]:
    """Without the exempt values, nor the names and numbers that were found inside them."""
    if not spans or not (
        policy.never_mask or policy.allow_values or policy.never_mask_patterns or policy.allow_email_domains
    ):
        return spans
    kept = []
    exempt_to = 0
    for span in sorted([*_never_masked(text, policy), *spans], key=lambda span: (span.start, -span.end)):
        if is_exempt(text[span.start : span.end], span.category, policy):
            exempt_to = max(exempt_to, span.end)
        elif span.end > exempt_to or span.category in ("secret", "custom"):
            kept.append(span)
    return kept


def _never_masked(text: str, policy: Policy) -> Iterator[Span]:
    """A detector may find only a part of such a value, such as the name in `Winston logger`."""
    for value in filterfalse(str.isalnum, policy.never_mask):
        places = (match.span() for match in re.finditer(re.escape(value), text))
        yield from (Span(*place, "", "") for place in places if stands_alone(text, *place))


def is_exempt(value: str, category: str, policy: Policy) -> bool:
    """An exemption must match the whole value, so that a short pattern cannot uncover a longer one."""
    if value in policy.never_mask or value in policy.allow_values:
        return True
    if category == "email" and in_domains(value.rpartition("@")[2], policy.allow_email_domains):
        return True
    return any(
        pattern.fullmatch(value) for pattern in _patterns("never_mask_patterns", policy.never_mask_patterns)
    )


def in_domains(host: str, domains: Sequence[str]) -> bool:
    """A domain covers its subdomains, with or without a leading `*.`."""
    return any(f".{host}".lower().endswith("." + domain.lower().lstrip("*.@")) for domain in domains)


@lru_cache(maxsize=16)
def _automaton(values: tuple[str, ...]) -> AhoCorasick:
    return AhoCorasick([plain for value in values if (plain := Document(value).lowered)])


@lru_cache(maxsize=32)
def _patterns(key: str, patterns: tuple[str, ...]) -> list[Any]:
    try:
        return [compiled(pattern) for pattern in patterns]
    except re2.error:
        raise PiiError(
            f"A pattern in `{key}` is not valid.", "Write it in RE2 syntax, which has no lookaround."
        ) from None
