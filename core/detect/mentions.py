"""A value that was surely found once, at its other mentions in the same text."""

from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect.document import Document
from pii.core.detect.overlaps import coverage
from pii.core.detect.personal.name_words import WORD
from pii.core.detect.vocabulary import FIRST_CJK, is_distinctive
from pii.core.spans import Span

_SPREADING = ("person", "account", "phone", "passport", "license", "vehicle")
_SHORTEST = 3
_SURE = 0.9
"""One wrong guess must not spread through a file."""


def other_mentions(document: Document, spans: list[Span]) -> Iterator[Span]:
    if not (wanted := _wanted(document, spans)):
        return
    covered, values, counts = coverage(len(document.text), spans), list(wanted), cache(is_distinctive)
    automaton = AhoCorasick(values, implementation=Implementation.NoncontiguousNFA)
    for index, start, end in automaton.find_matches_as_indexes(document.lowered, overlapping=True):
        if not (covered[start] and covered[end - 1]):
            source = wanted[values[index]]
            if _is_mention(document.text, start, end, source) and counts(values[index]):
                yield Span(start, end, source.category, "other-mention", source.score)


def _wanted(document: Document, spans: list[Span]) -> dict[str, Span]:
    wanted: dict[str, Span] = {}
    for span in spans:
        if span.category in _SPREADING and span.score >= _SURE:
            value = document.lowered[span.start : span.end]
            wanted[value] = span
            if span.category == "person" and not value.isalpha():
                wanted |= dict.fromkeys(WORD.findall(value), span)
    return {value: span for value, span in wanted.items() if len(value) >= _SHORTEST}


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
