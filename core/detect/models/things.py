"""Tells the things that bear people's names from people. Each test is one kind of false alarm."""

import re

from pii.core.detect.models import context
from pii.core.detect.models.lexicon import is_english, is_known_name
from pii.core.detect.models.words import Word, is_identifier
from pii.core.detect.personal.clues import Clues
from pii.core.detect.personal.name_words import is_given, is_known, marks_a_thing
from pii.core.detect.vocabulary import word_list

_NEXT_WORD = re.compile(r"(['’]s)?[ -]([^\W\d_]+)")
_IN_LINK = re.compile(r"(?://|www\.)\S*\Z")
_FONT_OR_ZONE = re.compile(
    r"(?:font-?[fF]amily\W[^;{}\n]*|\b(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/[\w/-]*)\Z"
)
_VERSION = re.compile(r" v?\d{1,2}\.\d")
_MONTH = re.compile("(?i)jan|mar|april|may|june?|july?|aug|august")
_IN_DATE = re.compile(r"(?i)\d|feb|apr\b|dec")
_LONGEST_LINK = 120


def is_thing(clues: Clues, name: list[Word]) -> bool:
    if context.is_introduced(clues, name[0].start):
        return False
    text = clues.text
    return (
        is_identifier(text, name)
        or _is_company(text, name)
        or _is_method(text, name)
        or _is_eponym(clues, name)
        or _is_in_link(text, name)
        or _is_product(text, name)
        or is_month(text, name)
        or _is_font_or_zone(text, name)
    )


def _is_full_name(name: list[Word]) -> bool:
    return len(name) > 1 and is_given(name[0].text) and not marks_a_thing(name[0].text)


def _is_company(text: str, name: list[Word]) -> bool:
    """`Whitlock Logistics`, `Morgan Stanley`."""
    if len(name) == 1 and name[0].text.lower() in word_list("model_brands"):
        return True
    if len(name) > 1 and marks_a_thing(f"{name[0].text}_{name[1].text}"):
        return True
    last, following = name[-1].text, _NEXT_WORD.match(text, name[-1].end)
    if marks_a_thing(last) and is_english(last) and not is_known_name(last):
        return True
    if not following or following[1] or _is_full_name(name):
        return False
    return following[2][0].isupper() and marks_a_thing(following[2]) and not is_known_name(following[2])


def _is_method(text: str, name: list[Word]) -> bool:
    """`Gower distance`, `Pellinghurst's theorem`. `Ines's test` is still about Ines."""
    following = _NEXT_WORD.match(text, name[-1].end)
    return bool(
        following and following[2].lower() in word_list("model_methods") and not is_given(name[0].text)
    )


def _is_eponym(clues: Clues, name: list[Word]) -> bool:
    """`Jenkins` and `Adam` are things among technical words, and people elsewhere."""
    eponyms, start, end = word_list("model_eponyms"), name[0].start, name[-1].end
    parts = [word.text.lower() for word in name]
    if parts[0] in word_list("model_assistants") and (len(name) == 1 or clues.text[name[0].end] == "-"):
        return True
    if eponyms.isdisjoint(parts) or any(part not in eponyms and not is_english(part) for part in parts):
        return False
    if _is_full_name(name) and clues.text[name[0].end] != "-":
        return False
    if parts[0] in word_list("model_assistants") or not any(map(is_known, parts)):
        return True
    if context.is_greeted(clues, start) or context.speaks(clues.text, end):
        return False
    is_alone = not context.words_near(clues.text, start, end)
    is_famous_tool = marks_a_thing(parts[0]) and not is_given(parts[0])
    if is_alone or is_famous_tool or name[0].text.islower():
        return True
    return context.is_technical(clues.text, start, end) or any(
        map(_is_only_a_tool, context.words_near(clues.text, start, end))
    )


def _is_only_a_tool(word: str) -> bool:
    """`Kotlin` is nobody's name, so `Ruby` beside it is the language."""
    is_listed = word.istitle() and word.lower() in word_list("model_eponyms")
    return is_listed and not is_known_name(word) and not is_english(word)


def _is_product(text: str, name: list[Word]) -> bool:
    """A version follows it, or it is the whole text of a link and no first name."""
    if _VERSION.match(text, name[-1].end) and (len(name) == 1 or marks_a_thing(name[0].text)):
        return True
    is_link = text.endswith("[", 0, name[0].start) and text.startswith("](", name[-1].end)
    return is_link and len(name) == 1 and not is_given(name[0].text)


def is_month(text: str, name: list[Word]) -> bool:
    start, end = name[0].start, name[-1].end
    return bool(_MONTH.fullmatch(text, start, end) and _IN_DATE.search(text[max(start - 3, 0) : end + 8]))


def _is_font_or_zone(text: str, name: list[Word]) -> bool:
    return bool(_FONT_OR_ZONE.search(text[max(name[0].start - _LONGEST_LINK, 0) : name[0].start]))


def _is_in_link(text: str, name: list[Word]) -> bool:
    """The owner of a public repository. The rules judge which links are private."""
    return bool(_IN_LINK.search(text[max(name[0].start - _LONGEST_LINK, 0) : name[0].start]))
