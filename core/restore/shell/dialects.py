"""Quoting for the languages that commands embed. Each reader gives the escape for a position in its text."""

import re
from collections.abc import Callable
from functools import partial

from pii.core.placeholders import Entry
from pii.core.restore.fitting import Fitter, Slot
from pii.core.restore.refusal import NotInert
from pii.core.restore.shell import escapes
from pii.core.restore.shell.escapes import Escape, slashing, then
from pii.core.syntax.formats import formats
from pii.core.syntax.literals import after_backslash
from pii.core.syntax.shell.code import Code
from pii.core.syntax.shell.sed import SedPart, SedScript
from pii.core.syntax.spots import CODE

Reader = Callable[[int], Escape]

_IN_REGEX = then(escapes.one_line, slashing(r"[!-/:-@\[-^`{-~]"))
_PERL_SUBSTITUTIONS = re.compile(
    r"(?:\s*s([/|#!,])(?:(?!\1)[^\\]|\\.)*+\1(?:(?!\1)[^\\]|\\.)*+\1[gimsr]*\s*;?)+"
)
_SQL_EVALUATES = re.compile(r"(?i)\b(?:program|execute|prepare)\b|\\g?exec")


def everywhere(escape: Escape) -> Reader:
    return lambda _: escape


def _in_format(name: str, text: str, limit: Escape = escapes.unchanged) -> Reader:
    """As in a file, but a word outside a string would run, and the quotes stay as the model wrote them."""
    fitter, format = Fitter(), formats()[name]

    def escape(position: int, value: str) -> str:
        end = position + len(escapes.marker(0))
        if fitter.spots(format, text).at(position, end).style is CODE:
            return escapes.number(value)
        [slot] = fitter.fit(format, text, [Slot.of(position, end, Entry("", "", value, value))])
        if (slot.start, slot.end) != (position, end):
            raise NotInert("between these quotes")
        return slot.text

    return lambda position: then(limit, partial(escape, position))


def json_text(text: str) -> Reader:
    """Also for a filter of jq, whose strings are JSON's."""
    return _in_format("jq", text)


def sql(text: str, program: str) -> Reader:
    has_backslashes = program.startswith(("mysql", "mycli", "clickhouse", "bq", "snowsql"))
    limit = escapes.plain if _SQL_EVALUATES.search(text) else escapes.unchanged
    return _in_format("mysql" if has_backslashes else "sql", text, limit)


def awk(text: str, runs_commands: bool) -> Reader:
    return _in_format("awk", text, escapes.plain if runs_commands else escapes.one_line)


def script(code: Code) -> Reader:
    if code.language == "perl" and _PERL_SUBSTITUTIONS.fullmatch(code.text):
        return lambda at: escapes.IN_ESCAPE if after_backslash(code.text, at) else _IN_REGEX
    limit = escapes.plain if any(code.launched()) else escapes.plain_words
    name = "php_code" if code.language == "php" and "<?" not in code.text else code.language
    return _in_format(name, code.text, limit if code.evaluates else escapes.unchanged)


def sed(text: str) -> Reader:
    """A script that runs commands takes plain values only."""
    parsed = SedScript(text)

    def read(position: int) -> Escape:
        if after_backslash(text, position):
            return escapes.IN_ESCAPE
        part = next((part for part in parsed.parts if position in part.where), None)
        escape = _in_sed(part, text) if part else escapes.number
        return then(escapes.plain, escape) if parsed.runs_commands else escape

    return read


def _in_sed(part: SedPart, text: str) -> Escape:
    where, kind, delimiter = part
    if kind == "other":
        return escapes.plain
    if kind == "text":
        return then(escapes.only(r"[^\s\\][^\n]*", "in sed's text"), slashing(r"\\"))
    is_pattern = kind == "pattern"
    in_brackets = is_pattern and re.search(r"(?<!\\)\[[^\]]*PII_", text[where.start : where.stop])
    escape = escapes.pattern if is_pattern else slashing(r"[\\&\n]")
    if delimiter not in "/#,@:!%~;=|" or in_brackets:
        return then(escapes.only(rf"[^\]\[{re.escape(delimiter)}]*", "with this sed delimiter"), escape)
    return escape if is_pattern and delimiter == "|" else then(escape, slashing(re.escape(delimiter)))
