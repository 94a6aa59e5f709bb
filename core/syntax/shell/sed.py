"""Reads a sed script."""

import re
from typing import Literal, NamedTuple

_SED_ADDRESS = re.compile(r"[\s;,!{}$\d~+IM]*")
_SED_TEXT = re.compile(r"(?:[^\\\n]|\\.)*+", re.DOTALL)


class SedPart(NamedTuple):
    where: range
    kind: Literal["pattern", "replacement", "text", "other"]
    delimiter: str = ""


class SedScript:
    """The parts of a sed script that take text, and what it writes and runs."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.parts: list[SedPart] = []
        self.runs_commands = False
        self.written: list[str] = []
        self.inserted: list[str] = []
        position = 0
        while (position := self._skip(_SED_ADDRESS, position)) < len(text):
            position = self._command(position)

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
            known = len(self.parts)
            end = self._field(self._field(position + 2, delimiter, letter == "s"), delimiter, False)
            self.parts = self.parts if letter == "s" else self.parts[:known]
            return self._skip(re.compile(r"[gpiImM\d]*"), end)
        if letter in ":btT":
            return self._skip(re.compile(r"[^;\n]*"), position)
        if letter not in "aicrRwWe#":
            return position + 1
        end = self._skip(_SED_TEXT, position)
        self.runs_commands |= letter == "e"
        self.written += [self._text[position + 1 : end].strip()] if letter in "wW" else []
        self.inserted += [self._text[position + 1 : end]] if letter in "aic" else []
        self.parts.append(SedPart(range(position + 1, end), "text" if letter in "aic" else "other"))
        return end

    def _field(self, start: int, delimiter: str, is_pattern: bool) -> int:
        bracket = r"\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]|" if is_pattern else ""
        end = self._skip(re.compile(rf"(?:{bracket}\\.|[^\\{re.escape(delimiter)}])*+", re.DOTALL), start)
        self.parts.append(SedPart(range(start, end), "pattern" if is_pattern else "replacement", delimiter))
        self.inserted += [] if is_pattern else [re.sub(r"\\(\W)", r"\1", self._text[start:end])]
        return end + 1
