"""Finds the vault's distinctive values wherever they recur, with a label or without."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect.document import Document
from pii.core.detect.secrets.copies import copies_of
from pii.core.detect.text.borders import stands_alone
from pii.core.detect.vocabulary import is_distinctive
from pii.core.hookspecs import hookimpl
from pii.core.mask import pieces
from pii.core.spans import Span

_GROWTH = 4
# From this length, a secret is itself even in the middle of a word.
_UNMISTAKABLE = 8
_PLAIN = re.compile(r"[ -$'-\[\]-~]*")
_NAME_PART = re.compile(r"[^\s,]+")


class _Tier(NamedTuple):
    automaton: AhoCorasick
    forms: list[str]


class KnownValues:
    """A detector plugin. An automaton cannot grow, so new values form small ones that merge now and then."""

    def __init__(self) -> None:
        self._categories: dict[str, str] = {}
        self._name_parts: set[str] = set()
        self._windows: dict[str, tuple[str, int]] = {}
        self._tiers: list[_Tier] = []
        self._lock = threading.Lock()

    def learn(self, values: Iterable[tuple[str, str]]) -> None:
        """Takes pairs of a value and its category."""
        with self._lock:
            fresh = [form for value, category in values for form in self._new_forms(value, category)]
            if not fresh:
                return
            tiers = list(self._tiers)
            while tiers and len(tiers[-1].forms) <= _GROWTH * len(fresh):
                fresh = tiers.pop().forms + fresh
            self._tiers = [
                *tiers,
                _Tier(AhoCorasick(fresh, implementation=Implementation.ContiguousNFA), fresh),
            ]

    def _new_forms(self, value: str, category: str) -> Iterator[str]:
        whole = _searchable(value)
        if whole in self._categories or not spreads(value, category):
            return
        forms = [whole]
        if category == "secret":
            forms += map(_searchable, copies_of(value))
            yield from self._new_windows(value)
        elif category == "person" and " " in value:
            parts = [part for part in _NAME_PART.findall(value) if is_distinctive(part, category)]
            forms += map(_searchable, parts)
            self._name_parts.update(form for form in forms[1:] if form not in self._categories)
        for form in forms:
            if form and form not in self._categories:
                self._categories[form] = category
                yield form

    def _new_windows(self, secret: str) -> Iterator[str]:
        for offset, window in pieces.windows(secret):
            if (form := window.lower()) not in self._windows:
                self._windows[form] = secret, offset
                yield form

    @hookimpl
    def pii_detect(self, documents: Sequence[Document]) -> list[Iterator[Span]]:
        return [self._matches(document) for document in documents]

    def _matches(self, document: Document) -> Iterator[Span]:
        text = document.text
        for automaton, forms in self._tiers:
            compared_to: dict[tuple[str, int], int] = {}
            for index, start, end in automaton.find_matches_as_indexes(document.lowered, overlapping=True):
                if forms[index] in self._windows:
                    yield from self._piece(text, start, forms[index], compared_to)
                category = self._categories.get(forms[index])
                # In lower case, a part of a name is more often a word or an identifier.
                if not category or (text[start].islower() and forms[index] in self._name_parts):
                    continue
                if (category == "secret" and end - start >= _UNMISTAKABLE) or stands_alone(text, start, end):
                    yield Span(start, end, category, "known-value")

    def _piece(
        self, text: str, start: int, window: str, compared_to: dict[tuple[str, int], int]
    ) -> Iterator[Span]:
        """`compared_to` lets one comparison serve every window of a piece."""
        secret, offset = self._windows[window]
        if start < compared_to.get((secret, start - offset), 0):
            return
        first, last = pieces.piece_around(text, start, secret, offset)
        compared_to[secret, start - offset] = last
        if last - first < len(secret) and pieces.is_cut(text, first, last):
            yield Span(first, last, "secret", "known-piece")


def spreads(value: str, category: str) -> bool:
    # The user's own rules match everywhere by themselves, and must stop when they are taken away.
    return category != "custom" and is_distinctive(value, category)


def _searchable(value: str) -> str:
    return value.lower() if _PLAIN.fullmatch(value) else Document(value).lowered
