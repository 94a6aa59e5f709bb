"""One pass over a text for every word that hints at something near it: cues and languages."""

import re
import string
from bisect import bisect_left
from collections import defaultdict
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect.document import Document
from pii.core.detect.fields import labels
from pii.core.detect.personal.shapes import UNIX_TIME
from pii.core.detect.vocabulary import (
    FIRST_CJK,
    everyday_words,
    is_ordinary,
    phrases,
    spellings,
    table,
)

_SPACED = bytes.maketrans((string.punctuation + "\n\t").encode(), b" " * (len(string.punctuation) + 2))
_LANGUAGE_REACH = 250
_TELLS_A_LANGUAGE = 5
_CUE_REACH = 40
_LINE_REACH = 120
_TIME_OF_DAY = re.compile(r"\d[:.]\d\d[:.]\d\d[ .,:Z\]+-]")
_NUMBER_WORD = re.compile(r"(?i)\b(?:n[or]|num\w*|id|is|to|o|code|kod)\b\.?|^(?:nummer|number)")
_PARTING = re.compile(r"[\n,;]|\. |\d{3}| (?:na|dla) ")
_REST_OF_VALUE = re.compile(r".{0,60}\S{0,30}")


class Cue(NamedTuple):
    start: int
    end: int
    kind: str


class Clues:
    def __init__(self, document: Document) -> None:
        self.text = document.text
        self.cues: list[Cue] = []
        """In order of their ends."""
        self._marks: list[tuple[int, str, int]] = []
        """Position, country, and which of its marks it is."""
        automaton, meanings = _automaton()
        words = f" {document.lowered} ".encode().translate(_SPACED).decode().replace("’", " ")
        for index, start, end in automaton.find_matches_as_indexes(words, overlapping=True):
            for kind in meanings[index]:
                if kind.isupper():
                    self._marks.append((end, kind, index))
                else:
                    stop = end if words[end - 1] >= FIRST_CJK else words.find(" ", end - 1, end + 30)
                    self.cues.append(Cue(start - (words[start] != " "), max(stop, end - 1) - 1, kind))

    def countries_near(self, position: int) -> set[str]:
        """Those whose language is written around here. A name or two with foreign letters is not enough."""
        first, last = (bisect_left(self._marks, (position + side * _LANGUAGE_REACH,)) for side in (-1, 1))
        different = [country for country, _ in {mark[1:] for mark in self._marks[first:last]}]
        return {country for country in different if different.count(country) > 1}

    def stretches(self, country: str) -> list[tuple[int, int]]:
        """Where in the text its language is written, in whole words."""
        found: list[tuple[int, int]] = []
        marks = (mark for mark in self._marks if mark[1] == country)
        for first, second in pairwise(marks):
            if first[2] != second[2] and second[0] - first[0] < _LANGUAGE_REACH:
                start, stop = max(second[0] - _LANGUAGE_REACH, 0), first[0] + _LANGUAGE_REACH
                if found and start <= found[-1][1]:
                    start = found.pop()[0]
                rest = _REST_OF_VALUE.match(self.text, stop)
                found.append((start, rest.end() if rest else stop))
        return found

    @property
    def is_all_english(self) -> bool:
        return len(self._marks) < 2

    def is_a_time(self, start: int, end: int) -> bool:
        """A number that could be a Unix time, near a time of day or among others of the same fortnight."""
        if not UNIX_TIME.fullmatch(self.text, start, end):
            return False
        is_logged = _TIME_OF_DAY.search(self.text, max(start - _LINE_REACH, 0), end + _LINE_REACH)
        return bool(is_logged) or len(self._unix_times[self.text[start : start + 4]]) > 1

    @cached_property
    def _unix_times(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for time in re.findall(rf"(?<!\d){UNIX_TIME.pattern}(?!\d)", self.text):
            found[time[:4]].add(time)
        return found

    def names_a_thing(self, position: int, words_between: int = 1) -> bool:
        """The nearest cue before this number is one like `invoice` or `serial`, and stands close by."""
        index = bisect_left(self.cues, position + 1, key=lambda cue: cue.end)
        nearest = [cue for cue in self.cues[max(index - 3, 0) : index] if cue.end == self.cues[index - 1].end]
        if {cue.kind for cue in nearest} != {"impersonal"} or position - nearest[0].end > _CUE_REACH:
            return False
        between = _NUMBER_WORD.sub("", self.text[nearest[0].end : position])
        return _PARTING.search(between) is None and len(re.findall(r"\w+", between)) <= words_between


@cache
def _automaton() -> tuple[AhoCorasick, list[list[str]]]:
    meanings = defaultdict(set)
    for phrase, kind in labels.listed("cues", "labels"):
        for form in spellings(phrase):
            meanings[_as_word(form)].add(kind)
    for country, language in table("languages").items():
        for mark in (
            *language.get("letters", ""),
            *language.get("syllables", ()),
            *map(_as_word, phrases(language.get("words", ""))),
        ):
            meanings[mark].add(country)
    for word, country in everyday_words():
        if len(word) >= _TELLS_A_LANGUAGE and not is_ordinary(word):
            meanings[_as_word(word)].add(country)
    automaton = AhoCorasick(list(meanings), implementation=Implementation.ContiguousNFA)
    return automaton, [sorted(kinds) for kinds in meanings.values()]


def _as_word(phrase: str) -> str:
    if phrase >= FIRST_CJK:
        return phrase
    return f" {phrase} ".replace(" *", "").replace("* ", "")
