"""Cuts out what a model reads: the words around cues, or the whole of a text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pii.core.detect.models.cues import Cue
from pii.core.detect.models.guesses import Guess

# The large model finds far more addresses in what it takes for a person's record.
_PREFACE = "Patient record\n"
_LONGEST = 1500
_REACH = 60
_REACH_BY_KIND = {"capital": 45, "caseless": 25, "address": 110, "heading": 80}
_SHORTEST_LEAD = 12
_LAST_BLANK_LINE = re.compile(r".*\n[ \t]*\n", re.DOTALL)
_LAST_FULL_STOP = re.compile(r".*[a-z)]{3}[.!?]\s+", re.DOTALL)
_FIRST_BREAK = re.compile(r"\n[ \t]*\n|(?<=[a-z)]{3}[.!?])\s")
_SPACE = re.compile(r"\s+")
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_UP_TO = f".{{0,{_LONGEST}}}"
_PARAGRAPH = re.compile(rf"\S(?:{_UP_TO}?(?=\n\n|\Z)|{_UP_TO}(?=\n)|{_UP_TO}(?=\s)|{_UP_TO})", re.DOTALL)


class Passage(NamedTuple):
    start: int
    text: str
    """As long as the document's text from `start`, but capitals can differ."""
    preface: str = ""

    def placed(self, guesses: Iterable[Guess]) -> Iterator[Guess]:
        """What a model said of the preface and the text, in the document's offsets."""
        shift = self.start - len(self.preface)
        for start, end, kind, score in guesses:
            if end > len(self.preface):
                yield Guess(max(start + shift, self.start), end + shift, kind, score)


def everything(text: str) -> list[Passage]:
    return [Passage(match.start(), match[0]) for match in _PARAGRAPH.finditer(text)]


def for_large_model(text: str, cues: Iterable[Cue]) -> list[Passage]:
    return [
        Passage(start, text[start:end], _PREFACE if any(cue.is_address for cue in within) else "")
        for start, end, within in _around(text, cues)
    ]


def for_small_model(text: str, cues: Iterable[Cue]) -> list[Passage]:
    """It knows names by their capitals, so a likely name in lower case is given some."""
    found = []
    for start, end, within in _around(text, cues):
        letters = list(text[start:end])
        for cue in (cue for cue in within if cue.kind == "uncased"):
            recased = text[cue.start : cue.end].title()
            if len(recased) == cue.end - cue.start:
                letters[cue.start - start : cue.end - start] = recased
        found.append(Passage(start, "".join(letters)))
    return found


def _around(text: str, cues: Iterable[Cue]) -> list[tuple[int, int, list[Cue]]]:
    joined: list[tuple[int, int, list[Cue]]] = []
    for (start, end), cue in sorted(((_context(text, cue), cue) for cue in cues), key=lambda pair: pair[0]):
        if joined and start <= joined[-1][1] + 1 and end - joined[-1][0] <= _LONGEST:
            first, last, within = joined.pop()
            joined.append((first, max(end, last), [*within, cue]))
        else:
            joined.append((start, end, [cue]))
    return joined


def _context(text: str, cue: Cue) -> tuple[int, int]:
    """Whole words within reach, up to the ends of the sentence, so that edits elsewhere leave it as it is."""
    reach = _REACH_BY_KIND.get(cue.kind, _REACH)
    start, end = max(cue.start - reach, 0), min(cue.end + reach, len(text))
    paragraph = _LAST_BLANK_LINE.match(text, start, cue.start)
    start = paragraph.end() if paragraph else start
    sentence = _LAST_FULL_STOP.match(text, start, max(cue.start - _SHORTEST_LEAD, start))
    if cut := sentence or (start > 0 and not paragraph and _SPACE.search(text, start, cue.start)):
        start = cut.end()
    if stop := not cue.is_address and _FIRST_BREAK.search(text, cue.end, end):
        end = stop.start()
    elif space := end < len(text) and _LAST_SPACE.match(text, cue.end, end):
        end = space.end() - 1
    return start, end
