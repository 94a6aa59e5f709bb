"""The words of a name. Each is sent as a placeholder of its own, while the whole name stays the value."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pii.core.placeholders import Entry

_GAP = " \t,\xa0\u3000・"
# Those that are also given names or surnames count only in lower case.
_PARTICLE = (
    "(?i:van|von|vom|zur|de|den|der|del|della|dos|das|st\\.)"
    "|af|al|bin|bint|da|di|do|du|el|ibn|la|las|le|los|ten|ter|zu"
)
_WORD = re.compile(rf"(?:(?:{_PARTICLE}) )*[^{_GAP}]+")
_TITLE = re.compile(r"(?i)(?:mrs?|ms|mx|miss|dr|prof|rev|sir|herrn?|frau|mme|mlle|sra)\.?")
_SUFFIX = re.compile(r"(?:[JS]r|Ph\.?D|M\.?D|Esq)\.?|III?|IV")
_NO_NAME = re.compile(r"[\d@_/\\\n]")


class Word(NamedTuple):
    start: int
    end: int
    decoded: str


def words_of(exact: str, decoded: str, with_titles: bool = True) -> list[Word]:
    """Empty for a name that stays whole: one word, a user name, or one whose spaces are escaped."""
    found, meanings = list(_WORD.finditer(exact)), _WORD.findall(decoded)
    if len(found) < 2 or len(found) != len(meanings) or _NO_NAME.search(decoded):
        return []
    words = [Word(*match.span(), meaning) for match, meaning in zip(found, meanings, strict=True)]
    while not with_titles and len(words) > 1 and _TITLE.fullmatch(words[0].decoded):
        del words[0]
    while not with_titles and len(words) > 1 and _SUFFIX.fullmatch(words[-1].decoded):
        del words[-1]
    return words


def to_forget(entries: Iterable[Entry], wanted: Collection[str]) -> list[str]:
    """The placeholders of the `wanted` placeholders, values and categories, and of the names that hold them.

    A name takes its words along, but for those that another name needs.
    """
    held = {entry: _words_in(entry) for entry in entries}
    chosen = {it for it in held if any(key in wanted for key in (it.placeholder, it.exact, it.decoded))}
    chosen |= {it for it in held if it.category in wanted}
    values = {entry.decoded for entry in chosen}
    chosen |= {it for it, words in held.items() if it.decoded in values or words & values}
    needed = {word for it in held.keys() - chosen for word in held[it]}
    spare = {word for it in chosen if it.decoded in values for word in held[it]} - needed
    return [it.placeholder for it in held if it in chosen or it.decoded in spare]


def _words_in(entry: Entry) -> set[str]:
    words = words_of(entry.decoded, entry.decoded) if entry.category == "person" else ()
    return {word.decoded for word in words}
