"""What the words around a place in the text say about it."""

import re
from bisect import bisect_right
from functools import cache

from pii.core.detect.fields import labels
from pii.core.detect.models.lexicon import Grade, grade, is_english, is_known_name
from pii.core.detect.models.words import WORD
from pii.core.detect.personal.clues import Clues, Cue
from pii.core.detect.vocabulary import word_list

NEARBY = 80
_ENGLISH_SHARE = 0.6
_GERMAN = {"der", "die", "das", "dem", "ein", "eine", "einen", "und", "ist", "ich", "mit", "für", "zur", "im"}
_NEARLY_ALL = 0.8
_FEWEST_WORDS = 2
_SIGN_OF_CODE = re.compile(r"[={}\[\]<>`_/\\|#*]|\w[(.:]\w|[a-z][A-Z]|[A-Z]{3}|--|\"\"\"|\n {3}")
_SPEECH = re.compile(
    r" (?:said|asked|told|wrote|thinks|thought|replied|mentioned|suggested|agreed|approved|reviewed|emailed"
    r"|phoned|complained|lives|works at|was born|is out|is on (?:leave|holiday|vacation))\b"
)
_PREPOSITION = re.compile(r"\b(?:in|at|on|to|of|for|from|near|outside|via|into|around) \Z")
_AFTER_CUE = re.compile(r"[.,:?!]?\s{1,3}")
_SENTENCE_START = re.compile(r"(?:\A|[.!?:\n•*#>\"'“(\[-])\s*\Z")


def recent_cues(clues: Clues, position: int) -> list[Cue]:
    after = bisect_right(clues.cues, position, key=lambda cue: cue.end)
    return clues.cues[max(after - 3, 0) : after]


def cue_before(clues: Clues, position: int) -> set[str]:
    """The kinds in `labels.toml` of the phrases that end just before the position."""
    recent = recent_cues(clues, position)
    return {cue.kind for cue in recent if _AFTER_CUE.fullmatch(clues.text, cue.end, position)}


def is_introduced(clues: Clues, position: int) -> bool:
    return not cue_before(clues, position).isdisjoint(("honorific", "introduction"))


def is_greeted(clues: Clues, position: int) -> bool:
    return "greeting" in cue_before(clues, position)


@cache
def honorifics() -> frozenset[str]:
    return frozenset(phrase for phrase, kind in labels.listed("cues") if kind == "honorific")


def words_near(text: str, start: int, end: int) -> list[str]:
    return WORD.findall(_around(text, start, end))


def _around(text: str, start: int, end: int) -> str:
    return f"{text[max(start - NEARBY, 0) : start]} {text[end : end + NEARBY]}"


def is_in_english(text: str, start: int, end: int) -> bool:
    near = (word for word in words_near(text, start, end) if word.islower() and word.isalpha())
    lower = [is_english(word) for word in near if grade(word) != Grade.UNCASED or not is_known_name(word)]
    return sum(lower) >= _ENGLISH_SHARE * len(lower)


def is_in_german(text: str, start: int, end: int) -> bool:
    return not _GERMAN.isdisjoint(word.lower() for word in words_near(text, start, end))


def is_technical(text: str, start: int, end: int) -> bool:
    return any(word.lower() in word_list("model_technical") for word in words_near(text, start, end))


def is_everyday_english(text: str, start: int, end: int) -> bool:
    """As people write to each other: with no sign of code, markup or a manual near by."""
    around = _around(text, start, end)
    if _SIGN_OF_CODE.search(around) or is_technical(text, start, end):
        return False
    if not word_list("model_work").isdisjoint(WORD.findall(around.lower())):
        return False
    plain = [is_english(word) for word in WORD.findall(around) if word.islower()]
    return sum(plain) >= max(_FEWEST_WORDS, _NEARLY_ALL * len(plain))


def speaks(text: str, position: int) -> bool:
    """What follows is something that people do, and programs hardly ever."""
    return bool(_SPEECH.match(text, position))


def opens_sentence(text: str, position: int) -> bool:
    return bool(_SENTENCE_START.search(text[max(position - 12, 0) : position]))


def follows_a_preposition(text: str, position: int) -> bool:
    return bool(_PREPOSITION.search(text[max(position - 12, 0) : position]))


def could_be_a_place(text: str, start: int, end: int) -> bool:
    """`Florence` is a town in `from Florence` and in a list, and a person in `is Florence coming`."""
    return follows_a_preposition(text, start) or not is_everyday_english(text, start, end)
