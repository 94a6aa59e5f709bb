"""What a name says about the value it is given: `DB_PASSWORD` and `apiKey` much, `secret_name` nothing."""

import re
import tomllib
from enum import Enum, auto
from functools import cache, lru_cache

from pii.core.detect.vocabulary import DATA

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


class Kind(Enum):
    PASSWORD = auto()
    """Chosen by a person, so it can be any text."""
    TOKEN = auto()
    """Surely a credential, but code uses the same names for other things."""
    HINT = auto()
    """A credential only if the value is long and random."""
    PUBLIC = auto()
    """No credential, however random the value is."""


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads((DATA / "secret_labels.toml").read_text(encoding="utf-8"))


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


@cache
def _endings(name: str) -> tuple[str, ...]:
    return tuple(_words(name))


def words_of(label: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(label)]


@lru_cache(maxsize=8192)
def kind_of(label: str) -> Kind | None:
    words = words_of(label)
    while len(words) > 1 and words[-1] in _words("qualifiers"):
        words.pop()
    if not words:
        return None
    last, joined = words[-1], "".join(words)
    before = words[-2] if len(words) > 1 else ""
    if joined.endswith(_endings("password_endings")) or last in _words("password_words"):
        return (
            None
            if before in _words("about_passwords") or joined in _words("not_passwords")
            else Kind.PASSWORD
        )
    if {last, before + last, "".join(words[-3:])} & _words("public_phrases"):
        return Kind.PUBLIC
    if joined.endswith(_endings("token_endings")) or last in _words("token_words"):
        return Kind.TOKEN
    if last in _words("public_words"):
        return Kind.HINT if before + last in _words("hints") else Kind.PUBLIC
    return Kind.HINT if mentions_secret(words) else None


def mentions_secret(words: list[str]) -> bool:
    endings = (*_endings("token_endings"), *_endings("password_endings"), "key")
    return any(
        word in _words("hints") or word in _words("token_words") or word.endswith(endings) for word in words
    )


def mentions_password(text: str) -> bool:
    joined = "".join(words_of(text))
    return any(word in joined for word in _endings("password_endings"))


def mentions_vendor(words: list[str]) -> bool:
    joined = map(str.__add__, words, words[1:])
    return not _words("vendors").isdisjoint((*words, *joined))


def says_nothing(value: str) -> bool:
    return value.lower() in _words("empty_values")


def is_public(word: str) -> bool:
    return word in _words("public_words") or word in _words("public_phrases")
