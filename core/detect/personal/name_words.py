"""Whether the value of a labelled field or a cell can be a name. The tagger finds those in running text."""

import re
from functools import lru_cache

from pii.core.detect.fields import labels
from pii.core.detect.personal.shapes import is_technical
from pii.core.detect.vocabulary import FIRST_CJK, is_ordinary, lists_holding
from pii.core.detect.word_lists import Listed

WORD = re.compile(r"[^\W\d_]++(?:['’-][^\W\d_]++)*+")
# `\w` leaves out the vowel signs of Indic scripts and Thai. U+FFFD is a letter that was decoded wrongly.
_LETTERS = r"(?:[^\W\d_]|[\u0900-\u0e7f\ufffd])++"
NAME_SHAPED = re.compile(rf"{_LETTERS}(?:(?:[.,]? +|['’.·・-]){_LETTERS}){{0,6}}\.?")
_IDENTIFIER = re.compile(r"^[a-z]+[A-Z]|[a-z]{3}[A-Z][a-z]+[A-Z]|\w\w\.\w")
_LONGEST = 80
_LONGEST_PARTICLE = 3


def is_listed(word: str) -> bool:
    return any(lists_holding(part) & (Listed.GIVEN_NAME | Listed.SURNAME) for part in word.split("-"))


def is_plain_first_name(word: str) -> bool:
    """It is nothing else that we know."""
    other = Listed.SOFTWARE | Listed.FREQUENT
    return lists_holding(word) & (Listed.GIVEN_NAME | other) == Listed.GIVEN_NAME and not is_ordinary(word)


def is_word(word: str) -> bool:
    return bool(lists_holding(word) & Listed.ORDINARY) or is_ordinary(word) or is_technical(word)


def has_label(value: str) -> bool:
    """`Vorname` and `Name des Kunden` ask for a name."""
    kinds = {word: labels.kind_of(word) for word in WORD.findall(value) if labels.is_label(word)}
    bare = (word for word, kind in kinds.items() if kind == "maybe_name" and len(word) > _LONGEST_PARTICLE)
    is_asking = "name" in kinds.values() or any(
        word.lower() == "name" or not is_listed(word) for word in bare
    )
    return is_asking or (labels.is_label(value) and not is_listed(value))


def is_name_shaped(value: str) -> bool:
    """Enough where a label says that it is a name."""
    if (
        len(value) > _LONGEST
        or not NAME_SHAPED.fullmatch(value)
        or _IDENTIFIER.search(value)
        or has_label(value)
    ):
        return False
    words = WORD.findall(value)
    plain = [word for word in words if word.islower() and is_word(word) and not is_listed(word)]
    is_sentence = (
        value[0].isupper() and sum(it.islower() and len(it) > 3 and is_ordinary(it) for it in words) > 1
    )
    return not (is_sentence or all(map(is_technical, words))) and (len(words) <= 2 or len(plain) <= 1)


@lru_cache(maxsize=1 << 12)
def likelihood(value: str) -> int:
    """0: no name. 1: could be one. 2: reads as one, without any help from a label."""
    if not is_name_shaped(value):
        return 0
    if value >= FIRST_CJK:
        return 1 if 2 <= len(value) <= 9 else 0
    words = [word for word in WORD.findall(value) if len(word) > (_LONGEST_PARTICLE if word.islower() else 1)]
    if not words or any(is_word(word) and not is_listed(word) for word in words):
        return 0
    if len(words) > 1 and any(map(is_plain_first_name, words)) and not all(map(is_word, words)):
        return 2
    return 1 if not value.islower() or all(map(is_listed, words)) else 0
