"""Tables with no separator: one column alone, or several lined up as pandas and `column -t` print them."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from pii.core.detect.fields import labels
from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised

_HEADER = re.compile(
    r"^ *+(?:[^\W\d][\w.#/-]*+ (?! ))*+[\w#][\w.#/-]*+ {2,}+[^\W\d][\w .#/-]*+\\?$"
    r"|^ {2,}+[a-z]++_\w++(?: \w++)++ ?$",
    re.MULTILINE,
)
_CELL = re.compile(r"\S++(?: \S++)*+")
_WORD = re.compile(r"\S++")
_ROWS = re.compile(r"(?:\n[^\n]*?\S  [^\n]*+)++")
_LONE_LABEL = re.compile(r'^[ |]*+"?([^\W\d][\w -]{0,40}+)"?[ |]*+\n(?=([ |+:]*+---)?)', re.MULTILINE)
_LINES = re.compile(r"(?:.{1,80}+(?:\n|\Z))*+")
_LINES_OF_DATA = re.compile(r"(?:(?=.*\d)(?:[^\s:=]{4,80}+|[\d ()+-]++)(?:\n|\Z))*+")
_LONE_CELL = re.compile(r'^[ |"]*+(?!\(\d++ rows?\)|[-+=: |]*+$)([^\n|"]*[^\s|"])', re.MULTILINE)
_SERIES_BACKWARDS = re.compile(
    r"(?m):epytd (?:,\d+ :htgneL )?,(.{1,40}) :emaN((?:\n.*?\S  +\S++$|\n *\.{3} *$)++)"
)
_AFTER_GAP = re.compile(r"(?<=\S) {2,}+(\S++(?: \S++)*+)")
_TRANSPOSED = re.compile(
    r"(?m)^(?![A-Z][a-z])([\w.]++)(?: {2,}+(?=[A-Z][a-z]|\S*\d)\S++(?: \S++)*+){2,}+ *+$"
)


def read(source: Normalised) -> Iterator[Field]:
    if "\n" in source.text:
        for reader in (_with_headers, _single_columns, _without_headers):
            yield from reader(source.text)


def _single_columns(text: str) -> Iterator[Field]:
    """Below a ruler or at the start of the text, any short line is a cell. Elsewhere it takes a digit."""
    position = 0
    while header := _LONE_LABEL.search(text, position):
        position = header.end()
        lines = _LINES if header[2] or header.start() == 0 else _LINES_OF_DATA
        if labels.is_label(header[1]) and (rows := lines.match(text, position)):
            position = rows.end()
            yield from _column(header[1].strip(), list(_LONE_CELL.finditer(text, *rows.span())))


def _without_headers(text: str) -> Iterator[Field]:
    """A pandas Series has its label below it, and a transposed frame at the start of each row."""
    found = [(row[1], *row.span()) for row in _TRANSPOSED.finditer(text) if labels.kind_of(row[1])]
    for series in _SERIES_BACKWARDS.finditer(text[::-1]) if ", dtype:" in text else ():
        found.append((series[1][::-1], len(text) - series.end(2), len(text) - series.start(2)))
    for label, start, end in found:
        yield from _column(label, list(_AFTER_GAP.finditer(text, start, end)))


def _column(label: str, cells: list[re.Match[str]]) -> list[Field]:
    """Nothing if it is a list of labels."""
    is_list = cells and re.fullmatch("[a-z_]+", cells[0][1]) and labels.is_label(cells[0][1])
    return [] if is_list else [Field(label, *cell.span(1), False, True) for cell in cells]


def _with_headers(text: str) -> Iterator[Field]:
    position = 0
    while header := _HEADER.search(text, position):
        position = header.end()
        columns = _columns(header[0])
        if any(labels.kind_of(column[0]) for column in columns) and (rows := _ROWS.match(text, position)):
            is_transposed = _TRANSPOSED.match(header[0]) and labels.is_label(rows[0].split()[0])
            for row in rows[0].split("\n")[1:]:
                yield from () if is_transposed else _cells(row, position + 1, columns)
                position += len(row) + 1


def _columns(header: str) -> list[re.Match[str]]:
    """One space parts two columns only where each side is a label of its own, like `first_name last_name`."""
    cells = _CELL.finditer(header)
    return [
        it for cell in cells for it in (_WORD.finditer(header, *cell.span()) if "_" in cell[0] else [cell])
    ]


def _cells(row: str, offset: int, columns: list[re.Match[str]]) -> Iterator[Field]:
    starts = [column.start() for column in columns]
    for cell in _CELL.finditer(row):
        last = bisect_right(starts, cell.end() - 1)
        above = [column for column in columns[max(last - 3, 0) : last] if column.end() > cell.start()]
        parts = list(_WORD.finditer(row, *cell.span())) if len(above) > 1 else [cell]
        for column, part in zip(
            above, parts if len(parts) == len(above) else [cell] * len(above), strict=True
        ):
            if part[0].strip("-="):
                yield Field(column[0], offset + part.start(), offset + part.end(), False, True)
