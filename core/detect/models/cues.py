"""The screen: finds the places in a document that are worth a model's time."""

import re
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from pii.core.detect.document import Document
from pii.core.detect.models import bounds, caseless, context, numbers, slots
from pii.core.detect.models.addresses import is_street_word, unmistakable_street_words
from pii.core.detect.models.background import DATE_CUE
from pii.core.detect.models.lexicon import Grade, grade, is_known_name
from pii.core.detect.models.things import is_month, is_thing
from pii.core.detect.models.words import WORD, Word, runs
from pii.core.detect.personal.clues import Clues
from pii.core.policy import Policy

Kind = Literal[
    "name", "capital", "uncased", "caseless", "address", "heading", "number", "date", "organization"
]
"""A `heading` is ordinary words with capitals beside a number: `Started Session 4`, or `12 Green Hollow`."""

_NUMBER_BEFORE = re.compile(r"(?<![\w.:=-])\d{1,6}[a-zA-Z]?,? \Z")
_NUMBER_AFTER = re.compile(r"\.?,? \d{1,6}[a-zA-Z]?(?![\w:]|\.\d)")
_NUMBER_CLOSE = re.compile(r"(?<![^ \n])\d{1,6}(?:,? [^\W\d]|[,.]?(?:\s|$))")
_CLOSE = 20
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f-\x9f]")
_NOISY_FROM = 2
_BEYOND_CHANCE = 5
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
    """It has a known name, a likely full name or a street word, so no slot's record excuses it."""

    @property
    def is_address(self) -> bool:
        return self.kind in ("address", "heading")


def find(document: Document, clues: Clues, settled: bytearray, policy: Policy) -> Iterator[Cue]:
    """`settled` is not zero for each character that is masked already."""
    text = document.text
    has_unprintable = _UNPRINTABLE.search(text)
    found, streets = _telling_words(text, settled)
    for run in runs(text, found):
        best = max(word.grade for word in run)
        if best == Grade.PARTICLE or (has_unprintable and _is_noise(text, run)):
            continue
        if best == Grade.CASELESS:
            unsettled = (each for each in caseless.cues(text, run[0]) if not settled[each[0]])
            yield from (Cue(start, end, "caseless", text[start:end]) for start, end in unsettled)
            continue
        yield from _address(document, run, best)
        if best > Grade.ORDINARY:
            yield from _name(document, clues, run, best)
        if policy.masks("organization"):
            yield from _organization(text, run, best)
    for start, end in streets:
        is_key = text.startswith(('"', "'", ":", "=", "_"), end)
        if not is_key and _NUMBER_CLOSE.search(text[max(start - _CLOSE, 0) : end + _CLOSE]):
            yield Cue(start, end, "address", slots.shape(text, start, end), is_known=True)
    for start, end, _ in numbers.candidates(clues, 0, len(text)):
        if 0 in settled[start:end]:
            yield Cue(start, end, "number", slots.shape(text, start, end))
    for date in DATE_CUE.finditer(text) if policy.masks("date") else ():
        if not settled[date.start()]:
            yield Cue(*date.span(), "date", slots.shape(text, *date.span()))


def _telling_words(text: str, settled: bytearray) -> tuple[list[Word], list[tuple[int, int]]]:
    """The words that could be part of a name, and the places of street words in lower case."""
    found, streets, street_words = [], [], unmistakable_street_words()
    for match in WORD.finditer(text):
        if level := grade(word := match[0]):
            if not settled[match.start()] or level == Grade.CASELESS:
                found.append(Word(*match.span(), word, level))
        elif word in street_words and not settled[match.start()]:
            streets.append(match.span())
    return found, streets


def _address(document: Document, run: list[Word], best: Grade) -> Iterator[Cue]:
    text, start, end = document.text, run[0].start, run[-1].end
    if not (_NUMBER_AFTER.match(text, end) or _NUMBER_BEFORE.search(text[max(start - _CLOSE, 0) : start])):
        return
    is_street = any(is_street_word(word.text) for word in run)
    is_plain = not is_street and best == Grade.ORDINARY
    if (len(run) > 1 or not is_plain) and not is_month(text, run):
        value, slot = ("address", text[start:end]), ("address", slots.slot(document, start, end))
        yield Cue(start, end, "heading" if is_plain else "address", value, slot, is_street)


def _organization(text: str, run: list[Word], best: Grade) -> Iterator[Cue]:
    start, end = run[0].start, run[-1].end
    if len(run) > 1 or best > Grade.ORDINARY or not context.opens_sentence(text, start):
        yield Cue(start, end, "organization", ("organization", text[start:end]))


def _name(document: Document, clues: Clues, run: list[Word], best: Grade) -> Iterator[Cue]:
    text = document.text
    name = bounds.trimmed(run[next(at for at, word in enumerate(run) if word.grade > Grade.ORDINARY) :])
    if best == Grade.UNCASED and name:
        name = bounds.with_other_half(text, name)
    if not name or is_thing(clues, name):
        return
    start, end = name[0].start, name[-1].end
    known = any(is_known_name(word.text) for word in name)
    if best == Grade.UNCASED and not known and not _stands_out_uncased(clues, name):
        return
    if slots.is_company_field(document, start, end):
        return
    # `Will` means one thing here and another there.
    value = (text[start:end], slots.neighbours(text, start, end)) if best == Grade.DOUBLE else text[start:end]
    is_full = len(name) > 1 and all(word.grade == Grade.LIKELY for word in name)
    kind = _KIND_BY_GRADE.get(best, "name")
    yield Cue(start, end, kind, value, slots.slot(document, start, end), known or is_full)


def _stands_out_uncased(clues: Clues, name: list[Word]) -> bool:
    """Code and other languages are full of single strange words in lower case."""
    start, end = name[0].start, name[-1].end
    reads_as_english = context.is_in_english if len(name) > 1 else context.is_everyday_english
    return context.is_greeted(clues, start) or reads_as_english(clues.text, start, end)


def _is_noise(text: str, run: list[Word]) -> bool:
    """Binary data spells short words by chance."""
    start, end = run[0].start, run[-1].end
    if len(_UNPRINTABLE.findall(text, max(start - _CLOSE, 0), end + _CLOSE)) < _NOISY_FROM:
        return False
    return not any(word.text.isascii() and len(word.text) >= _BEYOND_CHANCE for word in run)
