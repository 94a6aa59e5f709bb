"""What is known about a word before any model reads it. `scripts/train_screen.py` rebuilds the data."""

import json
import math
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

from pii.core.detect.personal.name_words import PARTICLE, is_given, is_known
from pii.core.detect.vocabulary import DATA

SCREEN_FILE = DATA / "screen.json"
WEIGHT_UNIT = 0.05

_LONGEST_NAME = 30
_LIKELY_FROM = 0.25
_TELLING_FROM = 0.9
_PARTICLE = re.compile(PARTICLE)
_CLAN_PREFIX = re.compile(r"(?:Mc|Mac|De|Di|Da|Du|La|Le|Van|Fitz|Al|El)(?=[A-Z][a-z]+$)")


class Grade(IntEnum):
    """How much a word, as it is written, looks like part of a name."""

    NONE = 0
    PARTICLE = 1
    """`van`, `de`: only between other parts."""
    ORDINARY = 2
    """`Young`, `Paris`, an initial: only beside another part."""
    RARE = 3
    """Capitalised and unknown, but not spelt like a name."""
    DOUBLE = 4
    """`Will`, `Grace`: a given name and an ordinary word."""
    UNCASED = 5
    """Like a name, in lower case or in capitals."""
    LIKELY = 6
    CASELESS = 7
    """In a script that has no capitals to go by."""


@dataclass(frozen=True)
class Screen:
    english: frozenset[str]
    common: frozenset[str]
    """Frequent in some other language, or in code."""
    people: frozenset[str]
    first_names: frozenset[str]
    """Of many countries, and no everyday word in any of them."""
    things: frozenset[str]
    """Proper nouns that are not people."""
    places: frozenset[str]
    bias: int
    weights: dict[str, int]


@cache
def screen() -> Screen:
    stored = json.loads(SCREEN_FILE.read_bytes())
    bias, weights = stored.pop("bias"), stored.pop("weights")
    return Screen(bias=bias, weights=weights, **{name: frozenset(words) for name, words in stored.items()})


def letter_groups(word: str) -> set[str]:
    marked = f"^{word}$"
    return {marked} | {
        marked[at : at + size] for size in (2, 3, 4, 5) for at in range(len(marked) - size + 1)
    }


def likeness(word: str) -> float:
    """The probability that a word in lower case is a name, from its spelling alone."""
    weights = screen().weights
    total = screen().bias + sum(weights.get(group, 0) for group in letter_groups(word))
    return 1 / (1 + math.exp(-WEIGHT_UNIT * total))


def is_spelt_like_a_name(word: str) -> bool:
    return likeness(word.lower()) >= _TELLING_FROM


def is_first_name(word: str) -> bool:
    return word.lower() in screen().first_names or is_given(word)


def is_known_name(word: str) -> bool:
    return word.lower() in screen().people or is_first_name(word) or is_known(word)


def is_strange(word: str) -> bool:
    return not is_english(word) and word.lower() not in screen().common


def is_english(word: str) -> bool:
    return word.lower() in screen().english


@lru_cache(1 << 16)
def grade(word: str) -> Grade:
    if word.lower() == word.upper():
        return Grade.CASELESS if word[0].isalpha() else Grade.NONE
    if len(word) > _LONGEST_NAME or any(map(str.isdigit, word)):
        return Grade.NONE
    if len(word) == 1 and word.isupper():
        return Grade.ORDINARY
    if _PARTICLE.fullmatch(word):
        return Grade.PARTICLE
    if word.istitle():
        return _grade_capitalised(word.replace("İ", "I").lower())
    if word.islower() or word.isupper():
        return _grade_uncased(word.lower())
    return Grade.LIKELY if _CLAN_PREFIX.match(word) else Grade.NONE


def _grade_capitalised(word: str) -> Grade:
    if is_english(word):
        return Grade.DOUBLE if is_given(word) else Grade.ORDINARY
    if is_known_name(word):
        return Grade.LIKELY
    if word in screen().things:
        return Grade.ORDINARY
    is_likely = word not in screen().common and likeness(word) >= _LIKELY_FROM
    return Grade.LIKELY if is_likely else Grade.RARE


def _grade_uncased(word: str) -> Grade:
    if len(word) < 3 or is_english(word):
        return Grade.NONE
    if is_given(word) or (is_known_name(word) and len(word) > 3):
        return Grade.UNCASED
    if len(word) < 5 or word in screen().common or word in screen().things:
        return Grade.NONE
    return Grade.UNCASED if likeness(word) >= _LIKELY_FROM else Grade.NONE
