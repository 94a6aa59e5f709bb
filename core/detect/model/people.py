"""Turns the models' guesses into whole names, weighing each by how much its words look like a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pii.core.detect.model import context
from pii.core.detect.model.evidence import Evidence, regions
from pii.core.detect.model.lexicon import (
    Grade,
    is_english,
    is_first_name,
    is_known_name,
    is_spelt_like_a_name,
    screen,
)
from pii.core.detect.model.things import is_thing
from pii.core.detect.model.words import Word, runs, words
from pii.core.detect.personal.clues import Clues
from pii.core.detect.personal.name_words import is_given, is_known, is_surname
from pii.core.detect.personal.shapes import is_technical
from pii.core.models.guesses import READERS
from pii.core.spans import Span

RULE = "model.person"
_ENTITIES = ("person", "organization", "place", "other")
_JOINS_FROM = 0.3
_FIRST_NAME_ABROAD = 0.3
_ACRONYMS = 0.4
_WORD_BEFORE = re.compile(r"\b([a-z]{3,})(?: [a-z])? \Z")
_WORD_AFTER = re.compile(r"(?: [a-z])? ([^\W\d_]{3,30})\b")
_JOINED_TO_MORE = re.compile(r"[-./]\w")


@dataclass(frozen=True)
class _Opinion:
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


def find(clues: Clues, evidence: Evidence, threshold: float) -> Iterator[Span]:
    def is_guessed(word: Word) -> bool:
        return bool(_person(word, evidence) or evidence.score("names", word.start, word.end, *_ENTITIES))

    def can_be_part(word: Word) -> bool:
        if word.grade != Grade.NONE:
            return word.grade != Grade.CASELESS
        return word.text.isalpha() and _person(word, evidence) >= 0.5

    guesses = evidence.guesses("privacy", "person") + evidence.guesses("names", *_ENTITIES)
    for start, end in regions(guesses, context.NEARBY):
        for run in runs(clues.text, filter(can_be_part, words(clues.text, start, end))):
            if any(map(is_guessed, run)):
                yield from _names_in(clues, run, evidence, threshold)


def trimmed(name: list[Word]) -> list[Word]:
    """Without the titles and the filler at its ends."""

    def is_filler(word: Word) -> bool:
        return word.text == "I" or (is_technical(word.text) and not is_known_name(word.text))

    while name and (is_filler(name[0]) or (name[0].text.lower() in context.honorifics() and len(name) > 1)):
        name = name[1:]
    while name and (is_filler(name[-1]) or name[-1].grade == Grade.PARTICLE):
        name = name[:-1]
    return name


def with_other_half(text: str, name: list[Word]) -> list[Word]:
    """With no capitals to show where a name ends, the words beside it may be its other half."""
    first, last = name[0], name[-1]
    before = _WORD_BEFORE.search(text[max(first.start - 16, 0) : first.start])
    # `elif` and `max` are first names too.
    if before and is_given(before[1]) and (not is_english(before[1]) or is_surname(first.text)):
        name = [Word(first.start - len(before[0]), first.start - 1, before[1], Grade.NONE), *name]
    after = _WORD_AFTER.match(text, last.end)
    if (
        after
        and len(name) == 1
        and (is_known_name(after[1]) or not (is_english(after[1]) or after[1] in screen().common))
    ):
        name = [*name, Word(*after.span(1), after[1], Grade.NONE)]
    return name


def _person(word: Word, evidence: Evidence) -> float:
    return max(evidence.score(reader, word.start, word.end, "person") for reader in READERS)


def _names_in(clues: Clues, run: list[Word], evidence: Evidence, threshold: float) -> Iterator[Span]:
    text = clues.text
    english = context.is_in_english(text, run[0].start, run[-1].end)
    opinions = {word: _opinion(text, word, run, evidence, english) for word in run}
    parts = (word for word, opinion in opinions.items() if opinion.score >= threshold or opinion.joins)
    for name in filter(None, map(trimmed, runs(text, parts))):
        score = max(opinions[word].score for word in name)
        first = opinions[name[0]]
        if (
            len(name) == 1
            and name[0].grade == Grade.UNCASED
            and name[0].text.islower()
            and is_given(name[0].text)
        ):
            name = with_other_half(text, name)
        if len(name) == 1:
            score *= _trust_when_alone(text, first)
        if all(word.text.isupper() and not is_known_name(word.text) for word in name):
            score *= _ACRONYMS
        is_full = len(name) > 1 and first.known and name[-1].grade >= Grade.UNCASED
        if is_full or context.is_greeted(clues, name[0].start):
            score **= 0.5
        if score >= threshold and not is_thing(clues, name):
            yield Span(name[0].start, name[-1].end, "person", RULE, score)


def _opinion(text: str, word: Word, run: list[Word], evidence: Evidence, english: bool) -> _Opinion:
    large, small = (evidence.score(reader, word.start, word.end, "person") for reader in ("privacy", "names"))
    known = is_known_name(word.text) or (not english and word.text.istitle() and is_known(word.text, True))
    body = evidence.score("names", word.start, word.end, "organization", "other")
    if english:
        # The small model often takes a first name that it does not know for a company's.
        if word.grade == Grade.LIKELY and is_first_name(word.text) and len(run) == 1:
            small = max(small, 0.4 * body)
        return _Opinion(word, large, small, known, english)
    # Outside English it can tell that a word is a proper noun, but not of what kind.
    telling = word.grade >= Grade.UNCASED and word.text.lower() not in screen().common
    inside = len(run) > 1 or not context.opens_sentence(text, word.start)
    if telling and inside and (known or _stands_out(text, word, run)):
        place = evidence.score("names", word.start, word.end, "place")
        floor = _FIRST_NAME_ABROAD if word.text.istitle() and is_first_name(word.text) and place < 0.5 else 0
        small = max(small, floor, 0.6 * body, 0.6 * place if len(run) > 1 or is_first_name(word.text) else 0)
    elif not known:
        small *= 0.9 if telling and inside else 0.2 if len(run) == 1 else 0.4
    return _Opinion(word, large, small, known, english)


def _stands_out(text: str, word: Word, run: list[Word]) -> bool:
    """German gives every noun a capital, so there it takes two such words in a row."""
    if not (word.text.istitle() and is_spelt_like_a_name(word.text)):
        return False
    if len(run) > 1:
        return all(other.grade in (Grade.LIKELY, Grade.PARTICLE) for other in run)
    return not context.is_in_german(text, word.start, word.end)


def _trust_when_alone(text: str, opinion: _Opinion) -> float:
    """Each model by itself is too sure of any strange word: a tool, a library, a foreign noun."""
    word, both = opinion.word, min(opinion.large, opinion.small)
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
