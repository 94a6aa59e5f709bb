"""The detector plugin for personal data."""

from collections.abc import Iterator, Sequence

from pii.core.detect.document import Document
from pii.core.detect.personal import cued, labelled, links, numbers
from pii.core.detect.personal.clues import Clues
from pii.core.detect.rules import RuleSet
from pii.core.hookspecs import hookimpl
from pii.core.policy import CATEGORIES, Policy
from pii.core.spans import Span

_RULES = RuleSet("personal*.toml")


@hookimpl
def pii_detect(documents: Sequence[Document], policy: Policy) -> list[Iterator[Span]]:
    return [_find(document, policy) for document in documents]


def _find(document: Document, policy: Policy) -> Iterator[Span]:
    yield from links.masked_hosts(document.text, policy)
    if not any(policy.masks(category) for category in CATEGORIES if category not in ("secret", "custom")):
        return
    clues = Clues(document)
    by_shape = [*_RULES.find(document, policy), *numbers.national(clues), *numbers.local_shapes(clues)]
    by_shape = numbers.without_look_alikes(by_shape, document, clues)
    yield from links.without_allowed_hosts(document.text, by_shape, policy)
    yield from labelled.find(document, by_shape)
    yield from cued.find(clues)
