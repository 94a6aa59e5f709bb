"""Weighs what the two models say of a word by how much it looks like a name.

The weights were tuned on labelled sentences and clean code; `benchmarks/accuracy.py` shows the effect of one.
"""

import re
from dataclasses import dataclass

from pii.core.detect.models import context
from pii.core.detect.models.evidence import Evidence
from pii.core.detect.models.lexicon import (
    Grade,
    is_english,
    is_first_name,
    is_known_name,
    is_spelt_like_a_name,
    screen,
)
from pii.core.detect.models.words import Word
from pii.core.detect.personal.name_words import is_given, is_known

_JOINS_FROM = 0.3
_SURE = 0.9
# What a known first name inside a sentence is worth, whatever the small model makes of it.
_FIRST_NAME = 0.3
_JOINED_TO_MORE = re.compile(r"[-./]\w")


@dataclass(frozen=True)
class Opinion:
    """Everything that is known about one word where it stands."""

    word: Word
    large: float
    """How probable the large model finds it that this is a person."""
    small: float
    """The same from the small model, as far as it can be trusted here."""
    known: bool
    english: bool

    @property
    def score(self) -> float:
        either = 1 - (1 - self.large) * (1 - self.small)
        match self.word.grade:
            case Grade.LIKELY:
                return float(either ** (0.5 if self.known else 0.8))
            case Grade.UNCASED | Grade.DOUBLE:
                return either
            case Grade.RARE:
                return max(self.large, 0.9 * self.small**4)
            case Grade.ORDINARY if len(self.word.text) > 1:
                return max(self.large * self.small, self.small**4 if self.known else 0)
            case Grade.NONE if self.word.text.islower() and not is_english(self.word.text):
                return self.large**8
        return 0

    @property
    def joins(self) -> bool:
        """Beside a name, a word needs less to count as one of its parts."""
        text, grade = self.word.text, self.word.grade
        if grade in (Grade.PARTICLE, Grade.LIKELY) or (len(text) == 1 and text.isupper()):
            return True
        if grade == Grade.RARE and text.lower() not in screen().common:
            return True
        if text.isupper() and not self.known and is_english(text):
            return False
        return max(self.large, self.small) >= _JOINS_FROM


def opinion_of(text: str, word: Word, run: list[Word], evidence: Evidence, english: bool) -> Opinion:
    large, small = (evidence.score(reader, word.start, word.end, "person") for reader in ("privacy", "names"))
    known = is_known_name(word.text) or (not english and word.text.istitle() and is_known(word.text, True))
    body = evidence.score("names", word.start, word.end, "organization", "other")
    if english:
        # The small model often takes a first name that it does not know for a company's.
        could_be_one = is_first_name(word.text) or context.speaks(text, word.end)
        if word.grade == Grade.LIKELY and could_be_one and len(run) == 1:
            small = max(small, 0.4 * body)
            if is_given(word.text) and not context.is_technical(text, word.start, word.end):
                place = evidence.score("names", word.start, word.end, "place")
                small = max(small, _FIRST_NAME * (1 - place * context.could_be_a_place(text, *word[:2])))
        return Opinion(word, large, small, known, english)
    # Outside English it can tell that a word is a proper noun, but not of what kind.
    telling = word.grade >= Grade.UNCASED and word.text.lower() not in screen().common
    inside = len(run) > 1 or not context.opens_sentence(text, word.start)
    if telling and inside and (known or _stands_out(text, word, run)):
        place = evidence.score("names", word.start, word.end, "place")
        floor = _FIRST_NAME if word.text.istitle() and is_first_name(word.text) and place < 0.5 else 0
        small = max(small, floor, 0.6 * body, 0.6 * place if len(run) > 1 or is_first_name(word.text) else 0)
    elif not known:
        small *= 0.9 if telling and inside else 0.2 if len(run) == 1 else 0.4
    return Opinion(word, large, small, known, english)


def _stands_out(text: str, word: Word, run: list[Word]) -> bool:
    """German gives every noun a capital, so there it takes two such words in a row."""
    if not (word.text.istitle() and is_spelt_like_a_name(word.text)):
        return False
    if len(run) > 1:
        return all(other.grade in (Grade.LIKELY, Grade.PARTICLE) for other in run)
    return not context.is_in_german(text, word.start, word.end)


def trust_when_alone(text: str, opinion: Opinion) -> float:
    """Each model by itself is too sure of any strange word: a tool, a library, a foreign noun."""
    word, both = opinion.word, min(opinion.large, opinion.small)
    # Given a capital, the small model takes any rare word for a name.
    surest = opinion.large if word.text.islower() and word.text.isascii() else opinion.small
    if surest >= _SURE and context.is_everyday_english(text, word.start, word.end):
        return 1
    if word.grade in (Grade.UNCASED, Grade.NONE):
        in_sentence = text[word.start - 1 : word.start] in " \n" and not _JOINED_TO_MORE.match(text, word.end)
        if is_first_name(word.text):
            return 1 if opinion.english and in_sentence else opinion.large
        return both if opinion.known and in_sentence else 0.4
    if opinion.known:
        return 1
    if not opinion.english:
        is_plain = word.grade != Grade.LIKELY or word.text.lower() in screen().common
        has_capital_anyway = context.opens_sentence(text, word.start) or context.is_in_german(text, *word[:2])
        return both if is_plain or has_capital_anyway else 1
    if word.grade == Grade.LIKELY and not context.is_technical(text, word.start, word.end):
        return 1 if opinion.small >= _JOINS_FROM or is_spelt_like_a_name(word.text) else 0.4
    return float(both**0.25) if word.grade >= Grade.RARE else 0.4
