"""Turns the models' guesses into whole names."""

import re
from collections.abc import Iterator

from pii.core.detect.models import context
from pii.core.detect.models.bounds import trimmed, with_other_half
from pii.core.detect.models.evidence import Evidence, regions
from pii.core.detect.models.guesses import READERS
from pii.core.detect.models.lexicon import Grade, grade, is_first_name, is_known_name, screen
from pii.core.detect.models.opinions import opinion_of, trust_when_alone
from pii.core.detect.models.things import is_thing
from pii.core.detect.models.words import Word, runs, words
from pii.core.detect.personal.clues import Clues
from pii.core.detect.personal.name_words import is_given, is_known
from pii.core.spans import Span

RULE = "model.person"
_ENTITIES = ("person", "organization", "place", "other")
# Words in capitals, none of them a known name, are mostly acronyms.
_ACRONYMS = 0.4
_BY_SPELLING = 0.6
_BEFORE_A_TOWN = re.compile(r"\b(?:we?|ve?|во?|in|en|em) \Z")
_ITEM_BEFORE = re.compile(r"\b([A-Z][a-z]+)(?:, | and )\Z")
_ITEM_AFTER = re.compile(r"(?:, | and )([A-Z][a-z]+)\b(?! [A-Z])")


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
            for name in _names_in(clues, run, evidence, threshold) if any(map(is_guessed, run)) else ():
                yield name
                yield from _listed_with(clues, name, evidence)


def _person(word: Word, evidence: Evidence) -> float:
    return max(evidence.score(reader, word.start, word.end, "person") for reader in READERS)


def _names_in(clues: Clues, run: list[Word], evidence: Evidence, threshold: float) -> Iterator[Span]:
    text = clues.text
    english = context.is_in_english(text, run[0].start, run[-1].end)
    if english and _is_full_name_in_lower_case(run) and not is_thing(clues, run):
        yield Span(run[0].start, run[-1].end, "person", RULE, _BY_SPELLING)
    foreign = not english or bool(clues.countries_near(run[0].start))
    opinions = {word: opinion_of(text, word, run, evidence, english) for word in run}
    parts = (word for word, opinion in opinions.items() if opinion.score >= threshold or opinion.joins)
    for name in filter(None, map(trimmed, runs(text, _in_one_case(list(parts)) if foreign else parts))):
        if foreign and len(name) > 1 and _only_opens_sentence(text, name[0]):
            name = name[1:]
        score = max(opinions[word].score for word in name)
        first = opinions[name[0]]
        if len(name) == 1 and _is_lower_case_first_name(name[0]):
            name = with_other_half(text, name)
        if len(name) == 1:
            score *= trust_when_alone(text, first)
        if all(word.text.isupper() and not is_known_name(word.text) for word in name):
            score *= _ACRONYMS
        is_full = len(name) > 1 and first.known and name[-1].grade >= Grade.UNCASED
        if is_full or context.is_greeted(clues, name[0].start):
            score **= 0.5
        if (
            score >= threshold
            and not is_thing(clues, name)
            and not (foreign and _is_foreign_word(text, name))
        ):
            yield Span(name[0].start, name[-1].end, "person", RULE, score)


def _only_opens_sentence(text: str, word: Word) -> bool:
    is_common = word.text.lower() in screen().common and not is_known_name(word.text) and len(word.text) > 3
    return is_common and context.opens_sentence(text, word.start)


def _is_lower_case_first_name(word: Word) -> bool:
    return word.grade == Grade.UNCASED and word.text.islower() and is_given(word.text)


def _in_one_case(parts: list[Word]) -> Iterator[Word]:
    """Outside English, the large model runs on from a name with capitals into the words around it."""
    has_capitals = any(word.text.istitle() for word in parts)
    for before, word in zip([None, *parts], parts, strict=False):
        could_be_surname = word.grade == Grade.UNCASED and before and is_given(before.text)
        is_stray = has_capitals and word.text.islower() and word.grade != Grade.PARTICLE
        if not is_stray or could_be_surname or is_known(word.text):
            yield word


def _is_full_name_in_lower_case(name: list[Word]) -> bool:
    """The small model, given capitals, may take it for a company, which no one writes in lower case."""
    return len(name) == 2 and _is_lower_case_first_name(name[0]) and name[1].grade == Grade.UNCASED


def _is_foreign_word(text: str, name: list[Word]) -> bool:
    """A town after `in`, or lower case from a writer who does use capitals."""
    start, end = name[0].start, name[-1].end
    if any(is_known(word.text, True) or is_first_name(word.text) for word in name):
        return False
    if text[start:end].islower():
        return any(word.istitle() for word in context.words_near(text, start, end))
    return len(name) == 1 and bool(_BEFORE_A_TOWN.search(text[max(start - 4, 0) : start]))


def _listed_with(clues: Clues, name: Span, evidence: Evidence) -> Iterator[Span]:
    """In `Okoro, Graves and Park`, one sure surname speaks for the ordinary words beside it."""
    before = _ITEM_BEFORE.search(clues.text, max(name.start - context.NEARBY, 0), name.start)
    for item in filter(None, (before, _ITEM_AFTER.match(clues.text, name.end))):
        word = Word(*item.span(1), item[1], grade(item[1]))
        is_place = evidence.score("names", word.start, word.end, "place") >= 0.5
        could_be = _person(word, evidence) >= 0.5 or (is_known_name(word.text) and not is_place)
        if could_be and not is_thing(clues, [word]):
            yield name._replace(start=word.start, end=word.end)
