"""Replaces values with placeholders."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pii.core.detect.exemptions import applied, is_exempt
from pii.core.detect.overlaps import coverage, merged
from pii.core.detect.text.borders import stands_alone
from pii.core.detect.text.meaning import meaning
from pii.core.mask.finder import Finder, by_text
from pii.core.mask.known import learn
from pii.core.mask.names import words_of
from pii.core.mask.strength import is_name_in, is_strong
from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.policy import CONTEXT_CATEGORIES, Policy
from pii.core.spans import Span, replaced
from pii.core.store.vault import Meaning, Vault
from pii.core.system.encodings import as_saved
from pii.core.system.path_names import is_home_name

LONGEST_LABELLED = 300
"""A field's name is evidence about a short text only."""
RESTORED = "restored-value"
_FEW_PASSWORDS = 3
KEYWORD = "(keyword)"
"""The label of a field's name or an enum member. It can pass for a person's, but a program needs it."""


class Block(NamedTuple):
    """One string of a request."""

    text: str
    label: str = ""
    """The name of the field that holds it, which is evidence."""
    echoes: tuple[str, ...] = ()
    """Placeholders whose values it may repeat. These are masked even if they are ordinary words."""
    encoding: str = "utf_8"
    is_id: bool = False
    """An id is random by design, and may hold a date. Only a known secret counts as one there."""
    place: int = -1
    """The number of the message that holds it. The same text in a later message is a new block."""

    def __repr__(self) -> str:
        return f"<block of {len(self.text)} characters>"


class Swap(NamedTuple):
    start: int
    end: int
    placeholder: str
    category: str
    rule: str
    words: Sequence[tuple[int, int, str]] = ()
    """For a name, what is sent instead of `placeholder`: each word's start and end in it, and placeholder."""

    def sent_for(self, text: str) -> str:
        return replaced(text[self.start : self.end], self.words) if self.words else self.placeholder

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.category, self.rule)


class Masker:
    """Good for one request."""

    def __init__(self, finder: Finder, vault: Vault, project: Path) -> None:
        self._project = project
        self._issued: dict[str, str] = {}
        self._finder = finder
        self._vault = vault

    def find(
        self,
        blocks: Sequence[Block],
        policy: Policy,
        erased: bool = True,
        by_source: Mapping[Block, list[Span]] = {},
        store: bool = True,
    ) -> list[list[Span]]:
        """Stores what the detectors find first, so that a value from one block is known in all."""
        texts = [block.text for block in blocks]
        detected = self._detected(blocks, policy, by_source)
        if store:
            self._store(blocks, detected)
        for block, spans, known in zip(
            blocks, detected, self._finder.known(texts, policy, self._project, detected), strict=True
        ):
            known = _weighed(known, by_source.get(block, []), block.text) + self._repeated(
                block, policy, erased
            )
            # What was just detected is known too, and keeps the rule that found it.
            named = {span[:3] for span in spans}
            spans += self.outside_placeholders(block.text, [it for it in known if it[:3] not in named])
        return [
            _without_exempt_words(merged(_without_guesses(block, spans)), block.text, policy)
            for block, spans in zip(blocks, detected, strict=True)
        ]

    def _detected(
        self, blocks: Sequence[Block], policy: Policy, by_source: Mapping[Block, list[Span]]
    ) -> list[list[Span]]:
        """The tagger is spared the cells that their source has shown to be personal or harmless."""
        personal = {
            block: self._allowed([span for span in spans if span.category], block.text, policy)
            for block, spans in by_source.items()
        }
        readings = [(at, whole) for at, block in enumerate(blocks) for whole in _readings(block)]
        cells = [[*personal.get(it, ()), *_no_ones(by_source.get(it, []), it.text)] for it in blocks]
        wholes = [whole for _, whole in readings]
        decided = by_text(wholes, [cells[at] if whole == blocks[at].text else [] for at, whole in readings])
        found: list[list[Span]] = [[] for _ in blocks]
        for (at, whole), spans in zip(readings, self._finder.detected(wholes, policy, decided), strict=True):
            found[at] += _in_block(blocks[at], spans, len(blocks[at].text) - len(whole))
        weighed = (
            _without_guesses(it, _weighed(spans, by_source.get(it, []), it.text)) + personal.get(it, [])
            for it, spans in zip(blocks, found, strict=True)
        )
        return [
            merged(self.outside_placeholders(it.text, spans))
            for it, spans in zip(blocks, weighed, strict=True)
        ]

    def swaps(
        self, blocks: Sequence[Block], found: Sequence[Sequence[Span]], with_titles: bool = True
    ) -> list[list[Swap]]:
        issued, words = self._store(blocks, found), self._store_words(blocks, found, with_titles)

        def swap(text: str, span: Span) -> Swap:
            start, end, category, rule, _ = span
            value = text[start:end]
            is_split = value in words and category == "person" and not is_home_name(text, start)
            return Swap(start, end, issued[value], category, rule, words[value] if is_split else ())

        return [[swap(it.text, span) for span in spans] for it, spans in zip(blocks, found, strict=True)]

    def store_again(self, sent: Mapping[Block, list[Swap]]) -> None:
        """A placeholder must restore whenever it is sent, also if its value was erased meanwhile."""
        needed = {name for swaps in sent.values() for swap in swaps for name in _placeholders(swap)}
        if lost := needed - self._vault.lookup_all(needed).keys():
            spans = [[it.span for it in swaps if lost & _placeholders(it)] for swaps in sent.values()]
            self._issued.clear()
            self.swaps(list(sent), spans)

    def _store(self, blocks: Sequence[Block], found: Sequence[Sequence[Span]]) -> dict[str, str]:
        """Returns the placeholder for each value's text."""
        saved: dict[str, str] = {}
        meanings: dict[str, Meaning] = {}
        for block, spans in zip(blocks, found, strict=True):
            for start, end, category, _, _ in spans:
                if (value := block.text[start:end]) not in saved and value not in self._issued:
                    saved[value] = exact = as_saved(value, block.encoding)
                    meanings[exact] = Meaning(category, meaning(block.text, start, end))
        issued = self._vault.issue(meanings)
        self._learn(meanings, issued)
        self._issued.update((value, issued[exact]) for value, exact in saved.items())
        return self._issued

    def _store_words(
        self, blocks: Sequence[Block], found: Sequence[Sequence[Span]], with_titles: bool
    ) -> dict[str, list[tuple[int, int, str]]]:
        """Returns `Swap.words` for each name's text."""
        names: dict[str, list[tuple[int, int, str]]] = {}
        meanings: dict[str, Meaning] = {}
        for block, spans in zip(blocks, found, strict=True):
            for start, end, category, _, _ in spans:
                name = block.text[start:end]
                if category == "person" and name not in names and not name.isalpha():
                    names[name] = []
                    for first, last, decoded in words_of(name, meaning(block.text, start, end), with_titles):
                        names[name].append((first, last, exact := as_saved(name[first:last], block.encoding)))
                        meanings[exact] = Meaning(category, decoded)
        issued = self._vault.issue(meanings)
        # The whole name has taught its weak words already.
        self._learn({word: it for word, it in meanings.items() if is_strong(it.decoded, "person")}, issued)
        return {name: [(*it[:2], issued[it[2]]) for it in words] for name, words in names.items() if words}

    def _learn(self, meanings: Mapping[str, Meaning], issued: Mapping[str, str]) -> None:
        entries = (Entry(issued[exact], it.category, exact, it.decoded) for exact, it in meanings.items())
        learn(self._vault, entries, str(self._project))

    def _repeated(self, block: Block, policy: Policy, erased: bool) -> list[Span]:
        """The block's echoes, and the erased values that would be masked if the vault still held them."""
        text = block.text
        spans = [
            Span(*match.span(), entry.category, RESTORED)
            for entry in self._vault.lookup_all(block.echoes).values()
            for form in {entry.exact, entry.decoded}
            for match in re.finditer(re.escape(form), text)
        ]
        for span, placeholder in self._vault.erased_in(text) if erased else ():
            value = text[span.start : span.end]
            if placeholder in block.echoes or (span.category != "custom" and is_strong(value, span.category)):
                spans.append(span)
        return self._allowed([span for span in spans if stands_alone(text, *span[:2])], text, policy)

    def _allowed(self, spans: list[Span], text: str, policy: Policy) -> list[Span]:
        found = {text[span.start : span.end] for span in spans if span.category == "secret"}
        words = {word for word in found if not is_strong(word, "secret")}
        # Each costs a search of the repository. Many at once are a table's, not a project's name.
        names = {word for word in words if len(words) <= _FEW_PASSWORDS and is_name_in(self._project, word)}
        return still_masked(without(spans, text, names), text, policy)

    def outside_placeholders(self, text: str, spans: list[Span]) -> list[Span]:
        """Only issued placeholders are exempt: a look-alike can be a real password."""
        matches = list(PLACEHOLDER.finditer(text)) if spans else []
        issued = self._vault.lookup_all({match[0] for match in matches})
        if not issued:
            return spans
        free = bytearray(b"\1") * len(text)
        for match in matches:
            if match[0] in issued:
                free[match.start() : match.end()] = bytes(len(match[0]))
        return [piece for span in spans for piece in _free_pieces(text, span, free)]


def swapped(text: str, swaps: Iterable[Swap]) -> str:
    return replaced(text, ((swap.start, swap.end, swap.sent_for(text)) for swap in swaps))


def _placeholders(swap: Swap) -> set[str]:
    return {swap.placeholder, *(word[2] for word in swap.words)}


def still_masked(spans: Iterable[Span], text: str, policy: Policy) -> list[Span]:
    """Applies the policy to spans that did not come from a detector."""
    return applied(text, [span for span in spans if policy.masks(span.category)], policy)


def _without_exempt_words(spans: list[Span], text: str, policy: Policy) -> list[Span]:
    """A never rule also frees its value's escaped forms. One for a word of a name leaves the rest masked."""
    if not (policy.never_mask or policy.never_mask_patterns):
        return spans
    kept = []
    for span in spans:
        name = text[span.start : span.end]
        if is_exempt(decoded := meaning(text, span.start, span.end), span.category, policy):
            continue
        words = words_of(name, decoded, policy.masks("title")) if span.category == "person" else []
        rest = [word for word in words if not is_exempt(word.decoded, "person", policy)]
        parts = [span._replace(start=span.start + it.start, end=span.start + it.end) for it in rest]
        kept += parts if rest != words else [span]
    return kept


def without(spans: Iterable[Span], text: str, values: Collection[str]) -> list[Span]:
    return [span for span in spans if text[span.start : span.end] not in values]


def _weighed(spans: list[Span], by_source: list[Span], text: str) -> list[Span]:
    """Takes the cells that their source shows to be harmless out of the guesses. A rule's finding stays."""
    if not (harmless := [span for span in by_source if not span.category]):
        return spans
    free, free_of_short = (
        coverage(len(text), each).translate(b"\1" + bytes(255))
        for each in (harmless, _no_ones(harmless, text))
    )
    kept: list[Span] = []
    for span in spans:
        if span.rule.endswith(("-in-row", "known-word", "other-mention", "tagger")):
            kept += _free_pieces(text, span, free_of_short if span.rule == "tagger" else free)
        else:
            kept.append(span)
    return kept


def _no_ones(by_source: list[Span], text: str) -> list[Span]:
    """The harmless cells, but for long numbers: the tagger's span may have swallowed a rule's."""
    harmless = (span for span in by_source if not span.category)
    return [span for span in harmless if sum(map(str.isdigit, text[span.start : span.end])) < 9]


def _free_pieces(text: str, span: Span, free: bytearray) -> Iterator[Span]:
    if free.find(0, span.start, span.end) < 0:
        yield span
        return
    for run in re.compile(b"\1+").finditer(free, span.start, span.end):
        if word := re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL).search(text, *run.span()):
            yield span._replace(start=word.start(), end=word.end())


def _without_guesses(block: Block, spans: list[Span]) -> list[Span]:
    return [span for span in spans if block.label != KEYWORD or span.rule not in ("tagger", "known-word")]


def _readings(block: Block) -> list[str]:
    """A label in front would hide that the text starts with a key or a header of its own."""
    labelled = [f"{block.label}: {block.text}"] if block.label else []
    return (
        labelled
        if labelled and "\n" not in block.text and ": " not in block.text
        else [*labelled, block.text]
    )


def _in_block(block: Block, spans: list[Span], by: int) -> list[Span]:
    """Takes spans in the block's text with its label."""
    if block.is_id:
        spans = [span for span in spans if span.category not in ("secret", *CONTEXT_CATEGORIES)]
    if not by:
        return spans
    return [
        span._replace(start=max(span.start + by, 0), end=span.end + by) for span in spans if span.end + by > 0
    ]
