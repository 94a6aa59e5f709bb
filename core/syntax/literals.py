"""Finds the string literals and comments of a piece of code, and escapes a value to stand in one."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass

from pii.core.placeholders import PLACEHOLDER


def _escaped(quote: str) -> str:
    return rf"{quote}(?:(?!{quote})[^\\]|\\.)*+(?:{quote}|\\?\Z)"


def _on_one_line(quote: str) -> str:
    return rf"{quote}(?:[^\\{quote}\n]|\\.)*+{quote}?"


def _doubled(quote: str) -> str:
    return rf"{quote}(?:[^{quote}]|{quote}{quote})*+{quote}?"


def _language(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.DOTALL)


_HASH_COMMENT, _SLASH_COMMENT = r"#[^\n]*", r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_SQL_COMMENT = r"--[^\n]*|/\*.*?(?:\*/|\Z)"
_REGEX = r"(?:(?<=[(,=:!&|?{;~\[])|(?<=[(,=:!&|?{;~\[] )|\A)/(?:[^\\/\n]|\\.)++/"
_QUOTED = (_on_one_line('"'), _on_one_line("'"))
_TRIPLE_QUOTED = (_escaped('"""'), _escaped("'''"))
# An apostrophe inside a word of prose opens nothing.
_WORD_START = r"(?<!\w)"

JSON = _language(_on_one_line('"'))
PYTHON = _language(_HASH_COMMENT, *_TRIPLE_QUOTED, *_QUOTED)
JAVASCRIPT = _language(_SLASH_COMMENT, _REGEX, _escaped("`"), *_QUOTED)
C_LIKE = _language(_SLASH_COMMENT, _escaped('"""'), "`[^`]*`", r"'\\?.'", _on_one_line('"'))
SCRIPT = _language(r"(?<![$\w])" + _HASH_COMMENT, _REGEX, _escaped('"'), _escaped("'"))
AWK = _language(_HASH_COMMENT, _REGEX, _on_one_line('"'))
JQ = _language(_HASH_COMMENT, _escaped('"'))
SQL = _language(
    _SQL_COMMENT,
    r"(?<=\W[Ee])" + _escaped("'"),
    r"\$(?P<tag>\w*)\$.*?(?:\$(?P=tag)\$|\Z)",
    r"(?:(?<![^\n])[ \t]*\.|\\)[a-z!][^\n]*",
    *map(_doubled, "'\"`"),
)
MYSQL = _language(_SQL_COMMENT, _HASH_COMMENT, _escaped("'"), _escaped('"'), _doubled("`"), r"\\[^\n]*")
CSV = _language(_doubled('"'))
CONFIG = _language(
    r"(?<!\S)" + _HASH_COMMENT,
    *_TRIPLE_QUOTED,
    _WORD_START + _on_one_line('"'),
    _WORD_START + r"'(?:[^'\n]|'')*+'?",
)
SHELL = _language(r"\\.", r"(?<!\S)" + _HASH_COMMENT, _escaped('"'), "'[^']*'?")


@dataclass(frozen=True, repr=False)
class Literal:
    opener: str = ""
    """Its first character: a quote, `/`, or that of a comment. Empty for a spot in the code itself."""
    prefix: str = ""
    """The letters before the quote, in lower case, as in Python's `rb""`."""
    text: str = ""


class Literals:
    def __init__(self, code: str, language: re.Pattern[str]) -> None:
        self._code = code
        self.matches = list(language.finditer(code))
        self._starts = [match.start() for match in self.matches]

    def at(self, position: int) -> Literal:
        index = bisect_right(self._starts, position) - 1
        if index < 0 or (match := self.matches[index]).end() <= position:
            return Literal()
        prefix = re.search(r"(?<!\w)[A-Za-z]{1,2}\Z", self._code[max(match.start() - 3, 0) : match.start()])
        opener = "#" if match[0].startswith(("//", "/*", "--")) else match[0][0]
        return Literal(opener, prefix[0].lower() if prefix else "", match[0])


def is_json(text: str) -> bool:
    """Whether it is an object or an array, with any placeholder or unknown variable taken for a number."""
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(re.sub(rf"{PLACEHOLDER.pattern}|\$\{{\w+\}}", "1", text))
    except ValueError:
        return False
    except RecursionError:
        # Only brackets nest that deep.
        return True
    return True


def backslashed(value: str, special: str = '"') -> str:
    """For JSON, and for the many languages whose strings escape like it."""
    inner = json.dumps(value, ensure_ascii=False)[1:-1].replace('\\"', '"')
    return "".join(f"\\{character}" if character in special else character for character in inner)


def regex_literal(value: str) -> str:
    """Brackets mean the same in basic, extended and Perl patterns, where a backslash does not."""
    return re.sub(
        r"[.*\[\\^$]|([+?(){|])", lambda found: f"[{found[0]}]" if found[1] else f"\\{found[0]}", value
    )


def glob_literal(value: str) -> str:
    return re.sub(r"[*?\[\]{}\\]", r"\\\g<0>", value)


def after_backslash(text: str, position: int) -> bool:
    """Whether an escape is open at the position, and would swallow a value's first character."""
    start = position
    while start and text[start - 1] == "\\":
        start -= 1
    return (position - start) % 2 == 1
