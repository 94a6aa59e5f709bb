"""Tables whose columns are lined up with spaces, as pandas, sqlite and `column -t` print them."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from pii.core.detect.fields import labels
from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised

_HEADER = re.compile(
    r"^ *+(?:[^\W\d][\w.#/-]*+ (?! ))*+[\w#][\w.#/-]*+ {2,}+[^\W\d][\w .#/-]*+$"
    r"|^ {2,}+[a-z]++_\w++(?: \w++)++ ?$",
    re.MULTILINE,
)
_CELL = re.compile(r"\S++(?: \S++)*+")
_WORD = re.compile(r"\S++")
_ROWS = re.compile(r"(?:\n[^\n]*?\S  [^\n]*+)++")


def read(source: Normalised) -> Iterator[Field]:
    text = source.text
    position = 0
    while "\n" in text and (header := _HEADER.search(text, position)):
        position = header.end()
        columns = _columns(header[0])
        if any(labels.is_known(column[0]) for column in columns) and (rows := _ROWS.match(text, position)):
            for row in rows[0].split("\n")[1:]:
                yield from _cells(row, position + 1, columns)
                position += len(row) + 1


def _columns(header: str) -> list[re.Match[str]]:
    """One space parts two columns only where each side is a label of its own, like `first_name last_name`."""
    return [
        column
        for cell in _CELL.finditer(header)
        for column in (_WORD.finditer(header, *cell.span()) if "_" in cell[0] else [cell])
    ]


def _cells(row: str, offset: int, columns: list[re.Match[str]]) -> Iterator[Field]:
    starts = [column.start() for column in columns]
    for cell in _CELL.finditer(row):
        last = bisect_right(starts, cell.end() - 1)
        above = [column for column in columns[max(last - 3, 0) : last] if column.end() > cell.start()]
        parts = list(_WORD.finditer(row, *cell.span())) if len(above) > 1 else [cell]
        pairs = (
            zip(above, parts, strict=True) if len(parts) == len(above) else ((each, cell) for each in above)
        )
        for column, part in pairs:
            if part[0].strip("-="):
                yield Field(column[0], offset + part.start(), offset + part.end(), False, True)
