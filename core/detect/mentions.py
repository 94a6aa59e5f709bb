"""A value that was surely found once, at its other mentions in the same text."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect.document import Document
from pii.core.detect.overlaps import coverage
from pii.core.detect.personal.name_words import WORD
from pii.core.detect.vocabulary import FIRST_CJK, is_distinctive
from pii.core.spans import Span

_MANY = 100
_UNCOVERED = re.compile(rb"\0{4,}")
_OPENING = re.compile(r"(?=[^\W_])(?:(?<![^\W\d_])(?=\D)|(?<!\d)(?=\d)|(?<=[\u2e80-\uffff]))([^\W_]{3})")
_SPREADING = ("person", "account", "phone", "passport", "license", "vehicle")
_SURE = 0.9
"""One wrong guess must not spread through a file."""


def other_mentions(document: Document, spans: list[Span]) -> Iterator[Span]:
    covered = coverage(len(document.text), spans)
    # In an export nearly every value is covered already, and need not be searched for.
    openings = _openings(document, covered) if len(spans) > _MANY else None
    wanted = {
        value: span
        for value, span in _wanted(document, spans).items()
        if (openings is None or _may_occur(value, openings)) and is_distinctive(value)
    }
    if not wanted:
        return
    sources = list(wanted.values())
    automaton = AhoCorasick(list(wanted), implementation=Implementation.NoncontiguousNFA)
    for index, start, end in automaton.find_matches_as_indexes(document.lowered, overlapping=True):
        if not (covered[start] and covered[end - 1]) and _is_mention(
            document.text, start, end, sources[index]
        ):
            yield Span(start, end, sources[index].category, "other-mention", sources[index].score)


def _wanted(document: Document, spans: list[Span]) -> dict[str, Span]:
    wanted: dict[str, Span] = {}
    for span in spans:
        if span.category in _SPREADING and span.score >= _SURE:
            value = document.lowered[span.start : span.end]
            wanted |= dict.fromkeys(
                [value, *(WORD.findall(value) if span.category == "person" else ())], span
            )
    return wanted


def _openings(document: Document, covered: bytearray) -> set[str]:
    """How the words start that are still readable."""
    gaps = {document.lowered[gap.start() : gap.end()] for gap in _UNCOVERED.finditer(covered)}
    return set(_OPENING.findall(" ".join(gaps)))


def _may_occur(value: str, openings: set[str]) -> bool:
    opening = _OPENING.search(value)
    return not opening or value >= FIRST_CJK or opening[1] in openings


def _is_mention(text: str, start: int, end: int, source: Span) -> bool:
    value, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if value >= FIRST_CJK:
        return True
    continues = str.isalpha if value[-1].isalpha() else str.isalnum
    if any(continues(beside) and beside < FIRST_CJK for beside in (before, after)):
        return False
    # `Mr Fletcher` says little about `a fletcher`, but something about `/fletcher/` and `ines fletcher`.
    is_plain_word = before == " " and " " not in value and text[source.start].isupper()
    # An address that is still readable is a reserved or an allowed one.
    return not (value[0].islower() and (is_plain_word or after == "@"))
