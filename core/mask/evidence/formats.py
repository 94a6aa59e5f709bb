"""Reads the labelled values at one place of a text file, and at its start, without parsing the rest."""

import json
import re
from collections import Counter
from contextlib import suppress

from pii.core.mask.evidence.table import SEPARATORS, distinct, is_header, is_telling, split

Cells = list[tuple[str | int, str]]

_HEAD_ROWS, _TITLE_ROWS, _LINES_IN_RECORD, _REACH = 40, 12, 6, 4000
_JSON_HEAD, _JSON_REACH = 6000, 1000
_SCALAR = re.compile(rb'"(?:[^"\\\n]|\\.)*+"(?!\s*:)|-?\d[\d.]*+|("(?:[^"\\\n]|\\.)*+")')
_STARTS_IN_CELL = re.compile(rb'(?:[^"]|"")*+(?<=[^,;|\t ])"')
_KEY = re.compile(rb':\s*"([^"\\\n]{1,80})"')
_BRACE_OR_KEY = re.compile(rb"[{}]|" + _KEY.pattern)


class Delimited:
    """Any separator, with or without a header, which may stand below a title."""

    def __init__(self, head: str, encoding: str) -> None:
        self._encoding = encoding
        lines = [line for line in head.splitlines()[:_HEAD_ROWS] if line.strip(SEPARATORS + " ")]
        self.fit, self._width, self._separator = max(_fit(lines, each) for each in SEPARATORS)
        if self._width == 1 and (spaced := _fit(lines, " "))[0] > 0.9 and is_header(split(lines[0], " ")):
            self.fit, self._width, self._separator = spaced
        rows = [split(line, self._separator) for line in lines]
        headers = [row for row in rows[:_TITLE_ROWS] if is_header(row) and 2 * len(row) > self._width]
        if self._separator in ",;" and not headers and _is_prose(lines, self._separator):
            self.fit = 0
        header = max(headers, key=lambda row: sum(map(is_telling, row)), default=[])
        if not header and rows and not re.search(r"\d\d|@", lines[0]) and len(rows[0]) == self._width:
            header = rows[0]
        self._header = header
        self._labels: list[str | int] = [*distinct(header)] or [*range(self._width)]
        below = rows[rows.index(header) + 1 :] if header else rows
        self.head = [cell for row in below if len(row) == self._width for cell in self._labelled(row)]

    def _labelled(self, row: list[str]) -> Cells:
        return [] if row == self._header else list(zip(self._labels, row, strict=False))

    def at(self, chunk: bytes, position: int) -> Cells:
        """A quoted cell can hold line breaks, so its record may start some lines above."""
        rows, start = [], position + 1
        for _ in range(_LINES_IN_RECORD):
            start = chunk.rfind(b"\n", max(position - _REACH, 0), max(start - 1, 0)) + 1
            end = chunk.find(b"\n", position, position + _REACH)
            is_whole = end > 0 and chunk.count(b'"', start, end) % 2 == 0
            record = chunk[max(start, position - _REACH) : end if is_whole else position + _REACH]
            rows.append(split(record.decode(self._encoding, "replace"), self._separator))
            is_found = len(rows) == 1 or "\n" in "".join(rows[-1])
            if len(rows[-1]) == self._width and is_found and not _STARTS_IN_CELL.match(record):
                return self._labelled(rows[-1])
        return self._labelled(rows[0])


def _is_prose(lines: list[str], separator: str) -> bool:
    """A few sentences can agree in their number of commas, and a clause is no cell."""
    text = "\n".join(lines)
    running = sum(word.isalpha() and word.islower() for word in text.split())
    return not re.search(rf"{separator}[^\s\d]", text) and 3 * running >= len(text.split()) + len(lines)


def _fit(lines: list[str], separator: str) -> tuple[float, int, str]:
    """The share of the lines that have the commonest number of cells, and that number."""
    widths = Counter(len(split(line, separator)) for line in lines)
    times, width = max(((times, width) for width, times in widths.items()), default=(0, 1))
    return (round(times / len(lines), 1), width, separator) if width > 1 else (0, 1, separator)


class Json:
    """Also JSON Lines, and JSON that has comments or is cut short."""

    def __init__(self, head: bytes, encoding: str) -> None:
        self._encoding = encoding
        values = (value for value in _SCALAR.finditer(head, 0, _JSON_HEAD) if not value[1])
        self.head = [cell for value in list(values)[:-1] for cell in self.at(head, value.start() + 1)]

    def at(self, chunk: bytes, position: int) -> Cells:
        backwards = chunk[max(position - _JSON_REACH, 0) : position][::-1]
        if not (key := _KEY.search(backwards)):
            return []
        values = _SCALAR.finditer(chunk, position - key.start(), position + _JSON_REACH)
        value = next((value for value in values if value.end() > position), None)
        if not value or value[1]:
            return []
        text = value[0].decode(self._encoding, "replace")
        with suppress(ValueError):
            text = json.loads(text) if text[0] == '"' else text
        name, parent = (
            name[::-1].decode(self._encoding, "replace") for name in (key[1], _parent(backwards, key))
        )
        # The parent keeps a product's name apart from a customer's, and says what `"phone": {"home": …}` is.
        label = f"{parent} {name}"
        if is_telling(name) and not is_telling(label) and name.lower() != "name":
            label = name
        return [(label if parent.replace("_", "").isalpha() else name, text)]


def _parent(backwards: bytes, key: re.Match[bytes]) -> bytes:
    """The key of the object that holds `key`, unless that object is one in a list."""
    depth = 0
    for mark in _BRACE_OR_KEY.finditer(backwards, key.end()):
        depth += (mark[0] == b"}") - (mark[0] == b"{")
        if depth < 0:
            parent = re.compile(rb"\s*" + _KEY.pattern).match(backwards, mark.end())
            return parent[1] if parent else b""
    return b""
