"""Word lists, and which values are unusual enough to be masked wherever they recur."""

from functools import cache

from pii.core.detect.rules import DATA
from pii.core.policy import CONTEXT_CATEGORIES


@cache
def word_list(name: str) -> frozenset[str]:
    lines = (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_ordinary(word: str) -> bool:
    return word.lower() in word_list("ordinary_words")


def is_distinctive(value: str, category: str) -> bool:
    """False for `Will`, `admin` and `1234`, which mean something else in most places."""
    if category == "custom":
        return True
    if category in CONTEXT_CATEGORIES and category != "organization":
        return False
    if not any(map(str.isalpha, value)):
        return sum(map(str.isdigit, value)) >= 7 and len(set(value)) > 3 and category != "birthdate"
    if is_ordinary(value):
        return False
    if value >= "\u2e80":
        return len(value) >= 3
    return len(value) >= (6 if category == "secret" else 4)
