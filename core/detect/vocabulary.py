"""Word lists, and which values are unusual enough to be masked wherever they recur."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from pii.core.detect.word_lists import Listed, WordLists

DATA = Path(__file__).parent / "data"
FIRST_CJK = "\u2e80"
_ACCENT = re.compile("[\u0300-\u036f]")
_UNSTROKED = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ß": "ss"}
_STROKED = re.compile(f"[{''.join(_UNSTROKED)}]")


@cache
def word_list(name: str) -> frozenset[str]:
    lines = (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(
        form
        for line in lines
        if not line.startswith("#")
        for word in line.split()
        for form in (word, folded(word))
    )


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def phrases(listed: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in listed.split(",") if phrase.strip()]


def folded(text: str) -> str:
    """Lower case without accents, as people also type it."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text.lower()))
    return _STROKED.sub(lambda letter: _UNSTROKED[letter[0]], unicodedata.normalize("NFC", bare))


def spellings(word: str) -> set[str]:
    """Without its accents, a short word is too often another word."""
    return {word, folded(word) if len(word.lstrip("*")) > 4 else word}


def everyday_words() -> list[tuple[str, str]]:
    """Each spelling in `everyday.toml`, with its country."""
    listed = ((word, country) for country, words in table("everyday").items() for word in words.split())
    return [(form, country) for word, country in listed for form in spellings(word)]


def is_ordinary(word: str) -> bool:
    return word.lower() in word_list("ordinary_words")


def lists_holding(word: str) -> int:
    """The bits of `Listed`."""
    return _word_lists().holding(word)


_word_lists = cache(WordLists)


def is_distinctive(value: str) -> bool:
    """False for `Will`, `admin` and `1234`, which mean something else in most places."""
    if not any(map(str.isalpha, value)):
        return sum(map(str.isdigit, value)) >= 7 and len(set(value)) > 3
    lists = ("ordinary_words", "technical_words", "generic_users")
    if lists_holding(value) & (Listed.FREQUENT | Listed.SOFTWARE) or any(
        value.lower() in word_list(name) for name in lists
    ):
        return False
    return len(value) >= (3 if value >= FIRST_CJK else 4)
