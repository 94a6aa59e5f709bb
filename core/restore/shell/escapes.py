"""An escape turns a value into the text that one reader takes for that value, or raises `NotInert`."""

import re
from collections.abc import Callable

from pii.core.restore.refusal import NotInert
from pii.core.syntax.literals import regex_literal

Escape = Callable[[str], str]
MARKER = re.compile(r"PII_SPOT_\d{8}")


def marker(index: int) -> str:
    return f"PII_SPOT_{index:08}"


def only(shape: str, where: str) -> Escape:
    """For a spot that has no quoting, where a value of this shape needs none."""

    def check(value: str) -> str:
        if not re.fullmatch(shape, value, re.DOTALL):
            raise NotInert(where)
        return value

    return check


def never(where: str) -> Escape:
    return only("(?!)", where)


def fixed(text: str) -> Escape:
    return lambda _: text


def slashing(special: str) -> Escape:
    """Puts a backslash before each match."""
    return lambda value: re.sub(special, r"\\\g<0>", value)


def doubling(special: str) -> Escape:
    return lambda value: re.sub(special, r"\g<0>\g<0>", value)


def then(*steps: Escape) -> Escape:
    def apply(value: str) -> str:
        for step in steps:
            value = step(value)
        return value

    return apply


def unchanged(value: str) -> str:
    return value


IN_ESCAPE = never("after a backslash")
AS_NAME = never("as a name. Write the placeholder without a `$`")
no_nul = only("[^\0]*", "in a command, which cannot hold a NUL")
one_line = only(r"[^\n\r]*", "on one line")
number = only("[0-9]+", "outside a quoted string, where it would be read as code")
plain = only(r"(?!-)[\w@.+:/=-]+", "in text that is evaluated again")
plain_words = only(r"(?!-)[\w@.+:/=, -]+", "in a string that the script may evaluate")
unsplit = only(r"(?!-)[^\s*?\[(]*", "in a variable or substitution that is not in double quotes")
pattern = then(one_line, regex_literal)
