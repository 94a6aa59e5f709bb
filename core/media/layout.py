"""Sets pieces as text, a row to a line with tabs between cells, so that tables and forms keep their shape."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from io import StringIO
from itertools import groupby
from statistics import median

from pii.core.media.pieces import Piece, main_direction

PROSE_WORDS, MIN_PROSE_ROWS = 6, 5
MAX_COLUMNS = 40
# Enough lines to end a table for the detector. Whether one goes on is told by its columns, in tables.py.
PAGE_BREAK = "\n* * *\n" * 4

_LABEL = re.compile(r"[^\W\d_][^\d:=@.,;(){}<>]{0,31}[.*]?")


@dataclass(frozen=True)
class Cell:
    """A piece, with its place on the page once that is turned level."""

    piece: Piece
    left: float
    right: float
    middle: float
    slope: float

    @property
    def text(self) -> str:
        return self.piece.text

    @property
    def height(self) -> float:
        return self.piece.box.height

    def overlap(self, other: "Cell") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def drop_to(self, other: "Cell") -> float:
        """How far `other` lies below this cell's line. In a photo each line has a slope of its own."""
        weights = self.right - self.left, other.right - other.left
        slope = (self.slope * weights[0] + other.slope * weights[1]) / (sum(weights) + 4 * self.height)
        run = (other.left + other.right - self.left - self.right) / 2
        return other.middle - self.middle - slope * run


@dataclass(frozen=True, repr=False)
class Placed:
    """A cell, and where its text starts in the sheet."""

    start: int
    cell: Cell

    @property
    def end(self) -> int:
        return self.start + len(self.cell.text)

    @property
    def could_be_label(self) -> bool:
        return _LABEL.fullmatch(self.cell.text) is not None and self.cell.text.count(" ") < 4


Row = list[Placed]


@dataclass(frozen=True)
class Sheet:
    """The text of a whole file."""

    text: str = field(repr=False)
    pages: list[list[Row]]
    breaks: list[tuple[int, int]]
    """Where each `PAGE_BREAK` starts and ends."""

    @cached_property
    def cells(self) -> list[Placed]:
        return [placed for page in self.pages for row in page for placed in row]

    def touched(self, start: int, end: int) -> list[Placed]:
        first = bisect_right(self.cells, start, key=lambda placed: placed.end)
        return self.cells[first : bisect_left(self.cells, end, key=lambda placed: placed.start)]


def set_out(pages: Sequence[Sequence[Piece]]) -> Sheet:
    text, breaks = StringIO(), []
    rows: list[list[Row]] = []
    for pieces in pages:
        if rows:
            breaks.append((text.tell(), text.tell() + text.write(PAGE_BREAK)))
        rows.append(list(_written(pieces, text)))
    return Sheet(text.getvalue(), rows, breaks)


def _written(pieces: Sequence[Piece], text: StringIO) -> Iterator[Row]:
    heading: list[Cell] = []
    for cells in _column_by_column(rows_of(pieces)):
        columns = columns_of(cells, heading) if len(cells) < len(heading) else None
        if columns is None:
            heading, columns = cells, list(range(len(cells)))
        row = []
        for cell, column, previous in zip(cells, columns, [0, *columns], strict=False):
            text.write("\t" * (column - previous))
            row.append(Placed(text.tell(), cell))
            text.write(cell.text)
        text.write("\t" * (len(heading) - 1 - columns[-1]) + "\n")
        yield row


def _level(pieces: Sequence[Piece]) -> Iterator[Cell]:
    direction = main_direction(piece.box for piece in pieces)
    for piece in pieces:
        centre, along = piece.box.centre / direction, piece.box.along / direction
        reach = max(abs(along.real), piece.box.height / 2) / 2
        slope = along.imag / along.real if along.real > 4 * abs(along.imag) else 0
        yield Cell(piece, centre.real - reach, centre.real + reach, centre.imag, slope)


def rows_of(pieces: Sequence[Piece]) -> list[list[Cell]]:
    """Grows each row from left to right, so that it can follow a line that bends."""
    rows: list[list[Cell]] = []
    for cell in sorted(_level(pieces), key=lambda cell: cell.left):
        place = bisect_left(rows, cell.middle, key=lambda row: row[-1].middle)
        nearby = range(max(place - 2, 0), min(place + 2, len(rows)))
        fitting = [index for index in nearby if _continues(rows[index][-1], cell)]
        row = []
        if fitting:
            row = rows.pop(min(fitting, key=lambda index: abs(rows[index][-1].drop_to(cell))))
        row.append(cell)
        rows.insert(bisect_left(rows, cell.middle, key=lambda row: row[-1].middle), row)
    return sorted(rows, key=lambda row: row[0].middle)


def _continues(last: Cell, cell: Cell) -> bool:
    height = min(last.height, cell.height)
    return abs(last.drop_to(cell)) < 0.55 * height and last.overlap(cell) < 2 * height


def _column_by_column(rows: list[list[Cell]]) -> Iterator[list[Cell]]:
    """Where two columns of prose stand side by side, a row is two unrelated halves."""
    pairs = list(filter(_is_prose, rows))
    if len(pairs) < MIN_PROSE_ROWS:
        yield from rows
        return
    gutter = median((first.right + second.left) / 2 for first, second in pairs)
    for spans_both, run in groupby(rows, lambda row: any(cell.left < gutter < cell.right for cell in row)):
        block = list(run)
        if spans_both or sum(map(_is_prose, block)) < MIN_PROSE_ROWS:
            yield from block
            continue
        yield from filter(None, ([cell for cell in row if cell.left < gutter] for row in block))
        yield from filter(None, ([cell for cell in row if cell.left >= gutter] for row in block))


def _is_prose(row: list[Cell]) -> bool:
    return len(row) == 2 and all(len(cell.text.split()) >= PROSE_WORDS for cell in row)


def columns_of(row: list[Cell], heading: list[Cell]) -> list[int] | None:
    """The column of each cell, if the row fits under the heading."""
    if not 2 <= len(row) <= len(heading) <= MAX_COLUMNS:
        return None
    columns = [max(range(len(heading)), key=lambda index: cell.overlap(heading[index])) for cell in row]
    aligned = all(cell.overlap(heading[column]) > 0 for cell, column in zip(row, columns, strict=True))
    return columns if aligned and columns == sorted(set(columns)) else None
