"""Finds the string literals and comments of a piece of code, and escapes a value to stand in one."""

import json
import re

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

PYTHON = _language(_HASH_COMMENT, *_TRIPLE_QUOTED, *_QUOTED)
JAVASCRIPT = _language(_SLASH_COMMENT, _REGEX, _escaped("`"), *_QUOTED)
SCRIPT = _language(r"(?<![$\w])" + _HASH_COMMENT, _REGEX, _escaped('"'), _escaped("'"))
SQL = _language(
    _SQL_COMMENT,
    r"(?<=\W[Ee])" + _escaped("'"),
    r"\$(?P<tag>\w*)\$.*?(?:\$(?P=tag)\$|\Z)",
    r"(?:(?<![^\n])[ \t]*\.|\\)[a-z!][^\n]*",
    *map(_doubled, "'\"`"),
)
MYSQL = _language(_SQL_COMMENT, _HASH_COMMENT, _escaped("'"), _escaped('"'), _doubled("`"), r"\\[^\n]*")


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
