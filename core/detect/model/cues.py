"""The screen: finds the places in a document that are worth a model's time."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from operator import itemgetter
from typing import Literal, NamedTuple

from pii.core.detect.document import Document
from pii.core.detect.model import caseless, numbers, people
from pii.core.detect.model.addresses import is_street_word, unmistakable_street_words
from pii.core.detect.model.background import DATE_CUE
from pii.core.detect.model.context import opens_sentence
from pii.core.detect.model.lexicon import Grade, grade, is_known_name
from pii.core.detect.model.things import is_thing
from pii.core.detect.model.words import WORD, Word, runs
from pii.core.detect.personal.clues import Clues
from pii.core.policy import Policy

Kind = Literal["name", "capital", "uncased", "caseless", "address", "number", "date", "organization"]

_NUMBER_BEFORE = re.compile(r"(?<![\w.:=-])\d{1,6}[a-zA-Z]?,? \Z")
_NUMBER_AFTER = re.compile(r"\.?,? \d{1,6}[a-zA-Z]?(?![\w:]|\.\d)")
_NUMBER_CLOSE = re.compile(r"(?<![^ \n])\d{1,6}(?:,? [^\W\d]|[,.]?(?:\s|$))")
_CLOSE = 20
_TOKEN = re.compile(r"[^\W\d]+|\d+|\n|[^\w\s]+")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_KIND_BY_GRADE: dict[Grade, Kind] = {Grade.RARE: "capital", Grade.UNCASED: "uncased"}


class Cue(NamedTuple):
    start: int
    end: int
    kind: Kind
    value: Hashable
    """Equal for cues that one reading can stand for."""
    slot: Hashable = None
    """Equal for cues in one column, or in one place of one line shape."""
    is_known: bool = False
    """It holds a known name or a street word, so it is read even in a slot that has held only things."""


def find(document: Document, clues: Clues, settled: bytearray, policy: Policy) -> Iterator[Cue]:
    """`settled` is not zero for each character that is masked already."""
    text, wants_organizations = document.text, policy.masks("organization")
    streets: list[Word] = []
    for run in runs(text, _telling_words(text, settled, streets)):
        start, end, best = run[0].start, run[-1].end, max(word.grade for word in run)
        if best == Grade.CASELESS:
            found = (each for each in caseless.cues(text, run[0]) if not settled[each[0]])
            yield from (Cue(first, last, "caseless", text[first:last]) for first, last in found)
        elif best > Grade.PARTICLE:
            yield from _address(document, run, best)
            yield from _name(document, clues, run, best) if best > Grade.ORDINARY else ()
            if wants_organizations and (
                len(run) > 1 or best > Grade.ORDINARY or not opens_sentence(text, start)
            ):
                yield Cue(start, end, "organization", ("organization", text[start:end]))
    for street in streets:
        if _NUMBER_CLOSE.search(text[max(street.start - _CLOSE, 0) : street.end + _CLOSE]):
            yield Cue(street.start, street.end, "address", _shape(text, street.start, street.end))
    for start, end, _ in numbers.candidates(clues, 0, len(text)):
        if 0 in settled[start:end]:
            yield Cue(start, end, "number", _shape(text, start, end))
    for date in DATE_CUE.finditer(text) if policy.masks("date") else ():
        if not settled[date.start()]:
            yield Cue(*date.span(), "date", _shape(text, *date.span()))


def _telling_words(text: str, settled: bytearray, streets: list[Word]) -> Iterator[Word]:
    """Street words in lower case are no part of a name, and are added to `streets` instead."""
    street_words = unmistakable_street_words()
    for match in WORD.finditer(text):
        level = grade(word := match[0])
        if (level or word in street_words) and (not settled[match.start()] or level == Grade.CASELESS):
            if level:
                yield Word(*match.span(), word, level)
            else:
                streets.append(Word(*match.span(), word, level))


def column_of(document: Document, start: int, end: int) -> str:
    """The label of the field that the range mostly fills. A free-text cell has none."""
    at = bisect_right(document.fields, start, key=itemgetter(1))
    field = document.fields[at - 1] if at else None
    fills = field and end <= field.end and field.end - field.start <= 3 * (end - start)
    return field.label if field and fills else ""


def _address(document: Document, run: list[Word], best: Grade) -> Iterator[Cue]:
    text, start, end = document.text, run[0].start, run[-1].end
    if not (_NUMBER_AFTER.match(text, end) or _NUMBER_BEFORE.search(text[max(start - 9, 0) : start])):
        return
    is_street = any(is_street_word(word.text) for word in run)
    if is_street or best > Grade.ORDINARY or len(run) > 1:
        yield Cue(
            start,
            end,
            "address",
            ("address", text[start:end]),
            ("address", _slot(document, start, end)),
            is_street,
        )


def _name(document: Document, clues: Clues, run: list[Word], best: Grade) -> Iterator[Cue]:
    text = document.text
    name = people.trimmed(run[next(at for at, word in enumerate(run) if word.grade > Grade.ORDINARY) :])
    if best == Grade.UNCASED and name:
        name = people.with_other_half(text, name)
    if not name or is_thing(clues, name):
        return
    start, end = name[0].start, name[-1].end
    # `Will` means one thing here and another there.
    value = (text[start:end], _neighbours(text, start, end)) if best == Grade.DOUBLE else text[start:end]
    known = any(is_known_name(word.text) for word in name)
    yield Cue(start, end, _KIND_BY_GRADE.get(best, "name"), value, _slot(document, start, end), known)


def _shape(text: str, start: int, end: int) -> Hashable:
    return text[start:end].translate(_DIGITS_TO_ZERO), _neighbours(text, start, end)


def _neighbours(text: str, start: int, end: int) -> tuple[str, ...]:
    before = _TOKEN.findall(text, max(start - 30, 0), start)[-2:]
    after = _TOKEN.findall(text, end, end + 20)[:1]
    return tuple("0" if token.isdigit() else token for token in (*before, "", *after))


def _slot(document: Document, start: int, end: int) -> Hashable:
    return column_of(document, start, end) or _neighbours(document.text, start, end)
