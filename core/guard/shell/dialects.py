"""Quoting for the languages that commands embed. Each reader gives the escape for a position in its text."""

import re
from collections.abc import Callable
from functools import partial

from pii.core.guard import literals
from pii.core.guard.literals import Literal, Literals, after_backslash, backslashed
from pii.core.guard.shell import escapes
from pii.core.guard.shell.escapes import Escape, slashing, then
from pii.core.guard.shell.inline import Code

Reader = Callable[[int], Escape]

_IN_COMMENT = escapes.only(r"(?!.*(?:\*/|/\*|[*/\\]\Z))[^\n\r\u2028\u2029]*", "in a comment")
_IN_REGEX = then(escapes.one_line, slashing(r"[!-/:-@\[-^`{-~]"))
_SED_ADDRESS = re.compile(r"[\s;,!{}$\d~+IM]*")
_SED_TEXT = re.compile(r"(?:[^\\\n]|\\.)*+", re.DOTALL)
_PERL_SUBSTITUTIONS = re.compile(
    r"(?:\s*s([/|#!,])(?:(?!\1)[^\\]|\\.)*+\1(?:(?!\1)[^\\]|\\.)*+\1[gimsr]*\s*;?)+"
)
_SQL_EVALUATES = re.compile(r"(?i)\b(?:program|execute|prepare)\b|\\g?exec")
AWK_RUNS_COMMANDS = re.compile(r"\bsystem\s*\(|\|&?\s*(?:getline|\")|\bprintf?\b[^;}/]*(?<!\|)\|(?!\|)|/inet")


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


class SedScript:
    """The parts of a sed script that take text. One that runs commands takes plain values only."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._parts: list[tuple[range, Escape]] = []
        self.runs_commands = False
        self.written: list[str] = []
        self.inserted: list[str] = []
        position = 0
        while (position := self._skip(_SED_ADDRESS, position)) < len(text):
            position = self._command(position)

    def __call__(self, position: int) -> Escape:
        if after_backslash(self._text, position):
            return escapes.IN_ESCAPE
        escape = next((escape for part, escape in self._parts if position in part), escapes.number)
        return then(escapes.plain, escape) if self.runs_commands else escape

    def _skip(self, shape: re.Pattern[str], position: int) -> int:
        match = shape.match(self._text, position)
        return match.end() if match else position

    def _command(self, position: int) -> int:
        letter, delimiter = self._text[position], self._text[position + 1 : position + 2]
        if letter == "/":
            return self._field(position + 1, "/", is_pattern=True)
        if letter == "\\" and delimiter:
            return self._field(position + 2, delimiter, is_pattern=True)
        if letter in "sy" and delimiter:
            known = len(self._parts)
            end = self._field(self._field(position + 2, delimiter, letter == "s"), delimiter, False)
            self._parts = self._parts if letter == "s" else self._parts[:known]
            return self._skip(re.compile(r"[gpiImM\d]*"), end)
        if letter in ":btT":
            return self._skip(re.compile(r"[^;\n]*"), position)
        if letter not in "aicrRwWe#":
            return position + 1
        end = self._skip(_SED_TEXT, position)
        self.runs_commands |= letter == "e"
        self.written += [self._text[position + 1 : end].strip()] if letter in "wW" else []
        self.inserted += [self._text[position + 1 : end]] if letter in "aic" else []
        in_text = then(escapes.only(r"[^\s\\][^\n]*", "in sed's text"), slashing(r"\\"))
        self._parts.append((range(position + 1, end), in_text if letter in "aic" else escapes.plain))
        return end

    def _field(self, start: int, delimiter: str, is_pattern: bool) -> int:
        bracket = r"\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]|" if is_pattern else ""
        end = self._skip(re.compile(rf"(?:{bracket}\\.|[^\\{re.escape(delimiter)}])*+", re.DOTALL), start)
        in_brackets = is_pattern and re.search(r"(?<!\\)\[[^\]]*PII_", self._text[start:end])
        text = escapes.pattern if is_pattern else slashing(r"[\\&\n]")
        if delimiter not in "/#,@:!%~;=|" or in_brackets:
            text = then(escapes.only(rf"[^\]\[{re.escape(delimiter)}]*", "with this sed delimiter"), text)
        elif not (is_pattern and delimiter == "|"):
            text = then(text, slashing(re.escape(delimiter)))
        self._parts.append((range(start, end), text))
        self.inserted += [] if is_pattern else [re.sub(r"\\(\W)", r"\1", self._text[start:end])]
        return end + 1
