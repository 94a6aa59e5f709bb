"""Quoting for the languages that commands embed. Each reader gives the escape for a position in its text."""

import re
from collections.abc import Callable
from functools import partial

from pii.core.restore.shell import escapes
from pii.core.restore.shell.escapes import Escape, slashing, then
from pii.core.syntax import literals
from pii.core.syntax.literals import Literal, Literals, after_backslash, backslashed
from pii.core.syntax.shell.inline import Code
from pii.core.syntax.shell.programs import AWK_RUNS_COMMANDS
from pii.core.syntax.shell.sed import SedPart, SedScript

Reader = Callable[[int], Escape]

_IN_COMMENT = escapes.only(r"(?!.*(?:\*/|/\*|[*/\\]\Z))[^\n\r\u2028\u2029]*", "in a comment")
_IN_REGEX = then(escapes.one_line, slashing(r"[!-/:-@\[-^`{-~]"))
_PERL_SUBSTITUTIONS = re.compile(
    r"(?:\s*s([/|#!,])(?:(?!\1)[^\\]|\\.)*+\1(?:(?!\1)[^\\]|\\.)*+\1[gimsr]*\s*;?)+"
)
_SQL_EVALUATES = re.compile(r"(?i)\b(?:program|execute|prepare)\b|\\g?exec")


def everywhere(escape: Escape) -> Reader:
    return lambda _: escape


def _by_literal(text: str, language: re.Pattern[str], inside: Callable[[Literal], Escape]) -> Reader:
    found = Literals(text, language)

    def read(position: int) -> Escape:
        literal = found.at(position)
        if after_backslash(text, position):
            return escapes.IN_ESCAPE
        return _IN_COMMENT if literal.opener == "#" else inside(literal) if literal.opener else escapes.number

    return read


def json_text(text: str) -> Reader:
    return _by_literal(text, literals.JSON, lambda _: backslashed)


def jq(text: str) -> Reader:
    return _by_literal(text, literals.JQ, lambda found: escapes.plain if "\\(" in found.text else backslashed)


def sql(text: str, program: str) -> Reader:
    backslashes = program.startswith(("mysql", "mycli", "clickhouse", "bq", "snowsql"))
    evaluates = _SQL_EVALUATES.search(text)

    def inside(literal: Literal) -> Escape:
        if evaluates or literal.opener not in ("'", '"'):
            return escapes.plain
        special = rf"[\\{literal.opener}]" if backslashes or literal.prefix == "e" else literal.opener
        return partial(re.sub, special, r"\g<0>\g<0>")

    return _by_literal(text, literals.MYSQL if backslashes else literals.SQL, inside)


def awk(text: str) -> Reader:
    def inside(literal: Literal) -> Escape:
        if AWK_RUNS_COMMANDS.search(text):
            return escapes.plain
        return then(escapes.pattern, slashing("/")) if literal.opener == "/" else slashing(r'[\\"]')

    return _by_literal(text, literals.AWK, lambda literal: then(escapes.one_line, inside(literal)))


def script(code: Code, program: str) -> Reader:
    if program == "perl" and _PERL_SUBSTITUTIONS.fullmatch(code.text):
        return lambda at: escapes.IN_ESCAPE if after_backslash(code.text, at) else _IN_REGEX
    if code.evaluates:
        limit = escapes.plain if any(code.launched()) else escapes.plain_words
        return _by_literal(
            code.text, code.language, lambda found: then(limit, _in_string(found, code, program))
        )
    return _by_literal(code.text, code.language, lambda literal: _in_string(literal, code, program))


def _in_string(literal: Literal, code: Code, program: str) -> Escape:
    if code.language is literals.PYTHON:
        return _in_python(literal)
    if literal.opener == "/":
        return _IN_REGEX
    if code.language is literals.JAVASCRIPT:
        nests = literal.opener == "`" and (literal.prefix or re.search(r"\$\{[^}]*PII_", literal.text))
        return escapes.plain if nests else partial(backslashed, special="'\"`${")
    if literal.opener == "'":
        return slashing(r"[\\']")
    if re.search(r"[#$@]\{[^}]*PII_", literal.text):
        return escapes.plain
    return slashing(r'[\\"$]' if program == "php" else r'[\\"$@#]')


def _in_python(literal: Literal) -> Escape:
    if "f" in literal.prefix and re.search(r"(?<!\{)\{(?!\{)[^}]*PII_", literal.text):
        return escapes.plain_words
    if "r" in literal.prefix:
        return escapes.only(r"[^\\'\"{}\n\r]*", "in a raw string")
    steps: list[Escape] = [partial(backslashed, special="'\"")]
    if "b" in literal.prefix:
        steps.insert(0, escapes.only("[ -~]*", "in a bytes literal"))
    if "f" in literal.prefix:
        steps.append(lambda value: value.replace("{", "{{").replace("}", "}}"))
    return then(*steps)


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
