"""A value that was found once, at its other mentions in the same text."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect.document import Document
from pii.core.detect.overlaps import coverage
from pii.core.detect.personal.name_words import WORD, is_unusual
from pii.core.detect.vocabulary import FIRST_CJK, is_distinctive
from pii.core.spans import Span

_MANY = 100
_UNCOVERED = re.compile(rb"\0{4,}")
_OPENING = re.compile(r"(?=[^\W_])(?:(?<![^\W\d_])(?=\D)|(?<!\d)(?=\d)|(?<=[\u2e80-\uffff]))([^\W_]{3})")
_SPREADING = ("person", "account", "phone", "passport", "license", "vehicle")
_MAILBOX_NAME = re.compile(r"([^\W\d_]{2,})[._]([^\W\d_]+)\d*@")
_CASE_ENDING = re.compile(
    r"(?:i?e(?:go|mu|j|m)|ow(?:i|ie)|ovi|ou|i[em]|[aąeęiouys]|о[мй]|ым|[аеуы])?(?![^\W\d_])"
)


def other_mentions(document: Document, spans: list[Span], with_names: bool) -> Iterator[Span]:
    covered = coverage(len(document.text), spans)
    # In an export nearly every value is covered already, and need not be searched for.
    openings = _openings(document, covered) if len(spans) > _MANY else None
    wanted = {
        value: span
        for value, span in _wanted(document, spans, with_names).items()
        if (openings is None or _may_occur(value, openings)) and _is_worth_seeking(value, span)
    }
    if not wanted:
        return
    values = list(wanted)
    automaton = AhoCorasick(list(map(_stem, values)), implementation=Implementation.NoncontiguousNFA)
    for index, start, end in automaton.find_matches_as_indexes(document.lowered, overlapping=True):
        if not (covered[start] and covered[end - 1]) and (
            stop := _end_of(values[index], document, start, end)
        ):
            source = wanted[values[index]]
            category = "person" if source.category == "email" else source.category
            if not _may_be_a_word(document.text, start, stop, source):
                yield Span(start, stop, category, "other-mention", source.score)


def _may_be_a_word(text: str, start: int, end: int, source: Span) -> bool:
    """`Mr Fletcher` says little about `a fletcher`, but something about `/fletcher/` and `ines fletcher`."""
    if not text[start].islower():
        return False
    if text.startswith("@", end):  # An address that is still readable is a reserved or an allowed one.
        return True
    is_in_prose = text[start - 1 : start] == " " and " " not in text[start:end]
    return source.category == "email" or (is_in_prose and text[source.start].isupper())


def _wanted(document: Document, spans: list[Span], with_names: bool) -> dict[str, Span]:
    wanted: dict[str, Span] = {}
    for span in spans:
        value = document.lowered[span.start : span.end]
        if span.category in _SPREADING:
            wanted[value] = span
        if span.category == "person" and not value.isalpha():
            wanted |= dict.fromkeys(WORD.findall(value), span)
        elif span.category == "email" and with_names and (name := _MAILBOX_NAME.match(value)):
            wanted.setdefault(f"{name[1]} {name[2]}", span)
    return wanted


def _openings(document: Document, covered: bytearray) -> set[str]:
    """How the words start that are still readable."""
    gaps = {document.lowered[gap.start() : gap.end()] for gap in _UNCOVERED.finditer(covered)}
    return set(_OPENING.findall(" ".join(gaps)))


def _may_occur(value: str, openings: set[str]) -> bool:
    opening = _OPENING.search(value)
    return not opening or value >= FIRST_CJK or opening[1] in openings


def _is_worth_seeking(value: str, source: Span) -> bool:
    if source.category == "email":
        return any(map(is_unusual, value.split()))
    return is_distinctive(value, source.category)


def _stem(value: str) -> str:
    return value[:-1] if len(value) > 5 and value[-1] in "aiyа" else value


def _end_of(value: str, document: Document, start: int, stem_end: int) -> int | None:
    text = document.text
    if value >= FIRST_CJK:
        return stem_end
    continues = str.isalpha if value[-1].isalpha() else str.isalnum
    before, end = text[start - 1 : start], start + len(value)
    if continues(before) and before < FIRST_CJK:
        return None
    after = text[end : end + 1]
    if document.lowered.startswith(value, start) and (not continues(after) or after >= FIRST_CJK):
        return end
    ending = _CASE_ENDING.match(text, stem_end)
    is_inflected = ending and text[start].isupper() and is_unusual(text[start : ending.end()])
    return ending.end() if ending and is_inflected else None
