"""How much a word, or a few words, look like a person's name."""

import re
from functools import cache, lru_cache

from pii.core.detect.fields import labels
from pii.core.detect.personal.shapes import CAPITALISED, UPPER, is_technical
from pii.core.detect.vocabulary import FIRST_CJK, folded, is_ordinary, phrases, word_list

_PARTICLES = phrases(
    "van, von, der, den, de, del, della, di, da, das, dos, do, du, la, le, el, al, bin, ibn, ten, ter, zu, af"
)
PARTICLE = f"(?:{'|'.join(_PARTICLES)})"
NAME_WORD = rf"(?:[{UPPER}]\.(?= ?[{UPPER}])|(?:d['’]|al-|el-)?{CAPITALISED}(?![A-Za-z0-9_]))"
NAME = re.compile(rf"{NAME_WORD}(?:(?: |(?<=\.))(?:{PARTICLE} ){{0,2}}{NAME_WORD}){{0,5}}")
WORD = re.compile(r"[^\W\d_]++(?:['’-][^\W\d_]++)*+")
# `\w` leaves out the vowel signs of Indic scripts and Thai. U+FFFD is a letter that was decoded wrongly.
_LETTERS = r"(?:[^\W\d_]|[\u0900-\u0e7f\ufffd])++"
_NAME_SHAPED = re.compile(rf"{_LETTERS}(?:(?:[.,]? +|['’.·・-]){_LETTERS}){{0,6}}\.?")
_IDENTIFIER = re.compile(r"^[a-z]+[A-Z]|[a-z]{3}[A-Z][a-z]+[A-Z]|\w\w\.\w")
_SURNAME_ENDING = re.compile(
    r"..(?:(?:[scz]k)(?:i|a|iego|iemu|iej|im|ich|y|eho)|[eo][wv]i[cč][zh]?(?:a|owi|em|u)?|(?:czyk|czak|czuk|iak|iuk)(?:a|owi|iem|u)?"
    r"|kown[aey]|(?:czyk|czak|iak)ow(?:a|ej|ie)"
    r"|ov(?:a|ou|e)|enko|escu|eanu|poulos|akis|shvili|adze|sson|dottir|oglu|stein|berg|strom|qvist|mann|inen"
    r"|(?:[оеё]в|ин)(?:а|у|ым|ой|е)?|ск(?:ии|ая|ого|ому|ои)|енко|[ое]вич(?:а|у|ем)?|[ое]вн(?:а|ы|е|ои))$"
)
# A case ending, and what the plain form has in its place.
_CASES = (
    *((ending, "") for ending in ("a", "owi", "em", "iem", "u", "ie", "ovi", "а", "у", "ом", "ем", "е")),
    *((ending, "a") for ending in ("y", "i", "e", "ie", "o", "u", "ou")),
    *((ending, "ek") for ending in ("ka", "kowi", "kiem", "ku")),
    *((ending, "el") for ending in ("la", "lowi", "lem", "le")),
    *((ending, "y") for ending in ("ego", "emu", "ym")),
    *((ending, "i") for ending in ("ego", "emu", "m")),
    *((ending, "er") for ending in ("ra", "rowi", "rem", "rze")),
    *((ending, "а") for ending in ("ы", "и", "е", "у", "ои")),
    *((ending, "я") for ending in ("и", "ю", "еи")),
    *((ending, "и") for ending in ("я", "ю", "ем")),
    *(
        ("ce", "ka"),
        ("cie", "ta"),
        ("cie", "t"),
        ("dzie", "da"),
        ("dzie", "d"),
        ("rze", "ra"),
        ("rze", "r"),
        ("i", "ja"),
        ("i", "ia"),
    ),
)


def is_particle(word: str) -> bool:
    return word.lower() in _PARTICLES


def plain_forms(word: str) -> list[str]:
    """The word, and what it would be without a Slavic case ending."""
    word = folded(word)
    return [
        word,
        *(word[: -len(end)] + plain for end, plain in _CASES if word.endswith(end) and len(word) > 3),
    ]


@lru_cache(maxsize=1 << 14)
def _is_listed(word: str, name: str, inflected: bool) -> bool:
    listed = word_list(name)
    forms = (
        form for part in word.split("-") for form in (plain_forms(part) if inflected else [folded(part)])
    )
    return not listed.isdisjoint(forms)


def is_given(word: str, inflected: bool = False) -> bool:
    return _is_listed(word, "given_names", inflected and not is_ordinary(word))


def is_surname(word: str, inflected: bool = False) -> bool:
    if _is_listed(word, "surnames", inflected and not is_ordinary(word)):
        return True
    return len(word) > 5 and not is_ordinary(word) and _SURNAME_ENDING.search(folded(word)) is not None


def is_known(word: str, inflected: bool = False) -> bool:
    return is_given(word, inflected) or is_surname(word, inflected)


def marks_a_thing(word: str) -> bool:
    return word.lower() in word_list("not_names")


@lru_cache(maxsize=1 << 14)
def is_unusual(word: str) -> bool:
    """No word that we know, so it may well be a name."""
    if len(word) < 2 or marks_a_thing(word) or is_technical(word) or labels.is_label(word):
        return False
    if word.lower() in _honorifics():
        return False
    is_camel = re.search(r"[a-z]{3}[A-Z]|[A-Z]{2}[a-z]", word) is not None
    return not is_camel and not all(map(_is_english, word.lower().split("-")))


@cache
def _honorifics() -> list[str]:
    return [phrase for phrase, kind in labels.listed("cues") if kind == "honorific"]


def _is_english(word: str) -> bool:
    stems = (word.removesuffix(ending) for ending in ("", "s", "es", "ed", "d", "ing", "ly"))
    return any(is_ordinary(stem) and (len(stem) > 3 or stem == word) for stem in stems)


def can_be_part(word: str) -> bool:
    return is_unusual(word) or (is_known(word) and not marks_a_thing(word))


def is_thing(words: list[str]) -> bool:
    return (
        any(map(marks_a_thing, words[1:])) and not is_known(words[-1]) or marks_a_thing("_".join(words[:2]))
    )


def has_label(value: str) -> bool:
    """`Vorname` and `Votre prénom` ask for a name."""
    asking = (labels.kind_of(word) == "name" for word in WORD.findall(value) if labels.is_label(word))
    return (labels.is_label(value) and not is_known(value)) or any(asking)


def is_name_shaped(value: str) -> bool:
    """Enough where a label says that it is a name."""
    if not _NAME_SHAPED.fullmatch(value) or _IDENTIFIER.search(value) or len(value) > 80:
        return False
    words = WORD.findall(value)
    if has_label(value):
        return False
    is_sentence = len(words) > 2 and sum(word.islower() and is_ordinary(word) for word in words) > 1
    return not all(map(is_technical, words)) and (
        not is_sentence or is_known(words[0]) and words[0].istitle()
    )


@lru_cache(maxsize=1 << 12)
def likelihood(value: str) -> int:
    """0: no name. 1: could be one. 2: reads as one, without any help from a label."""
    if not is_name_shaped(value) or is_thing(words := WORD.findall(value)):
        return 0
    if value >= FIRST_CJK:
        return 1 if 2 <= len(value) <= 9 else 0
    words = [word for word in words if len(word) > 1 and not is_particle(word)]
    parts = [word for word in words if can_be_part(word)]
    if not parts or (len(parts) < len(words) - 1):
        return 0
    known = [word for word in words if is_known(word)]
    if len(parts) > 1 and known and (len(known) > 1 or not is_ordinary(known[0]) or value.istitle()):
        return 2
    return 1 if known or (len(parts) == len(words) and not value.islower()) else 0
