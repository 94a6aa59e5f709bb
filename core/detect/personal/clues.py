"""One pass over a text for every word that hints at something near it: cues, first names, languages."""

import string
from bisect import bisect_left
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect import labels
from pii.core.detect.document import Document
from pii.core.detect.vocabulary import FIRST_CJK, folded, is_ordinary, phrases, table, word_list

_SPACED = bytes.maketrans((string.punctuation + "\n\t").encode(), b" " * (len(string.punctuation) + 2))
_LANGUAGE_REACH = 250
_CUE_REACH = 32
GIVEN_NAME = "given_name"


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

    @property
    def is_all_english(self) -> bool:
        return len(self._marks) < 2

    def kind_before(self, position: int) -> str:
        """Of the last cue for a number that stands just before this position, on its line."""
        index = bisect_left(self.cues, position + 1, key=lambda cue: cue.end)
        for cue in reversed(self.cues[max(index - 3, 0) : index]):
            between = self.text[cue.end : position]
            if len(between) > _CUE_REACH or "\n" in between or sum(map(str.isdigit, between)) > 2:
                break
            if cue.kind != GIVEN_NAME and labels.category_of(cue.kind) != "person":
                return cue.kind
        return ""


@cache
def _automaton() -> tuple[AhoCorasick, list[list[str]]]:
    meanings = defaultdict(set)
    for phrase, kind in labels.listed("cues", "labels"):
        # Without its accents, a short word is too often another word.
        for form in {phrase, folded(phrase) if len(phrase) > 4 else phrase}:
            meanings[_as_word(form)].add(kind)
    for name in word_list("given_names"):
        if len(name) > 2 and not is_ordinary(name):
            meanings[_as_word(name)].add(GIVEN_NAME)
    for country, language in table("languages").items():
        for mark in (
            *language.get("letters", ""),
            *language.get("syllables", ()),
            *map(_as_word, phrases(language.get("words", ""))),
        ):
            meanings[mark].add(country)
    automaton = AhoCorasick(list(meanings), implementation=Implementation.ContiguousNFA)
    return automaton, [sorted(kinds) for kinds in meanings.values()]


def _as_word(phrase: str) -> str:
    if phrase >= FIRST_CJK:
        return phrase
    return f" {phrase[:-1]}" if phrase.endswith("*") else f" {phrase} "
