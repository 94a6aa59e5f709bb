"""Tells text that a machine drew at random from names that a person wrote.

Entropy cannot: at 20 characters `getElementsByTagName` has as much as a key. Being made of words can.
"""

import re
from functools import cache, lru_cache

from pii.core.detect.vocabulary import is_ordinary, word_list

_CHUNK = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FILLER = re.compile(r"(?i)x{6}|\*{4}|\.{3}|your[_-]|example|placeholder|redacted|changeme|replace[_-]?me")
ALPHABETS = re.compile(r"(?i)abcdefgh|12345678|0a1b2c3d")
UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_KINDS = ("[a-z]", "[A-Z]", r"\d", r"\w[!#$&@^]|^(?!.*(?i:xxx))[A-Za-z\d]*[a-z]\d[A-Za-z][A-Za-z\d]*$")
_OWN_DIGITS = re.compile(r"(?<![\d.*xX:])(?!12|01|(\d)\1\1|256|512|64|32)\d{2,6}[A-Za-z!]{0,2}$")
_SAMPLE = 200


@cache
def _known_triples() -> frozenset[str]:
    words = (f" {word} " for name in ("ordinary_words", "secret_jargon") for word in word_list(name))
    return frozenset(word[at : at + 3] for word in words for at in range(len(word) - 2))


@lru_cache(maxsize=4096)
def _is_wordlike(chunk: str) -> bool:
    if chunk in word_list("secret_jargon"):
        return True
    if len(chunk) < 4:
        return len(chunk) == 3 and chunk in word_list("ordinary_words")
    padded = f" {chunk} "
    known = sum(padded[at : at + 3] in _known_triples() for at in range(len(chunk)))
    return known >= 0.75 * len(chunk)


def wordiness(value: str) -> float:
    """The share of its letters and digits that stand in words. Keys score about 0.1, names about 0.9."""
    chunks = _CHUNK.findall(value[:_SAMPLE])
    in_words = sum(len(chunk) for chunk in chunks if _is_wordlike(chunk.lower()))
    return in_words / max(sum(map(len, chunks)), 1)


def is_known_word(word: str) -> bool:
    return is_ordinary(word) or word in word_list("secret_jargon") or word in word_list("technical_words")


def is_filler(value: str) -> bool:
    """A stand-in from documentation, such as `sk-xxxxxxxx` or `your-token-here`."""
    if filler := _FILLER.search(value):
        # A real key or password can hold such letters by chance, or beside them.
        is_mixed = all(re.search(kind, value[:_SAMPLE]) for kind in _KINDS) and "EXAMPLE" not in value
        if is_mixed or _OWN_DIGITS.search(value, filler.end()):
            return False
        rest = re.sub(r"(?i)x{3,}", "", value)
        return len(rest) < 24 or wordiness(rest) > 0.4 or value.endswith(("EXAMPLE", "EXAMPLEKEY"))
    return len(value) >= 8 and len(set(value[len(value) // 3 :])) <= 2


def is_generated(value: str) -> bool:
    """For a value that already has a vendor's form. Only a run of real words speaks against it."""
    words = [it for it in _CHUNK.findall(value[-24:]) if len(it) > 2 and is_known_word(it.lower())]
    return not is_filler(value) and (len(words) < 2 or sum(map(len, words)) < 0.55 * min(len(value), 24))


def is_random(value: str) -> bool:
    """For a value that only its context calls a secret."""
    ending = _CHUNK.findall(value[-30:])[-2:]
    # `MLKEM768X25519PublicKey` gives itself away only at its end.
    if is_filler(value) or all(len(chunk) > 2 and is_ordinary(chunk) for chunk in ending):
        return False
    longest = max(re.split(r"[-_.:/]", value), key=len)
    return wordiness(value) < 0.5 or (len(longest) >= 16 and wordiness(longest) < 0.4)


def is_scrambled(value: str) -> bool:
    """What a password manager makes, whose punctuation can imitate any code or template."""
    letters = [chunk for chunk in _CHUNK.findall(value[:_SAMPLE]) if chunk.isalpha()]
    changes_case = len(letters) >= 4 and not value.islower() and not value.isupper()
    is_choppy = sum(map(len, letters)) < 2.8 * len(letters) and wordiness(value) < 0.3
    return len(value) >= 10 and changes_case and is_choppy and not re.search(r"\s|^\$[({]|\{\{|\.{3}", value)


def is_well_mixed(value: str) -> bool:
    """For a value with no context: it keeps switching between cases, or between letters and digits."""
    chunks = _CHUNK.findall(value)
    is_mixed = len(value) < 4.5 * len(chunks) and len(set(value)) > min(len(value) / 2.2, 25)
    is_mixed = is_mixed and sum(map(value.count, "_-./")) <= len(value) / 7 + 0.5
    return len(value) >= 16 and is_mixed and wordiness(value) < 0.4 and not ALPHABETS.search(value)
