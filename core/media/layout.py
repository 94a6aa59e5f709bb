"""Sets pieces as text, a row to a line with tabs between cells, so that tables and forms keep their shape."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from statistics import median

from pii.core.media.pieces import Piece, main_direction

PROSE_WORDS, MIN_PROSE_ROWS = 6, 5
MAX_COLUMNS = 40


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


@dataclass(frozen=True)
class Sheet:
    text: str = field(repr=False)
    rows: list[list[Placed]]

    @cached_property
    def cells(self) -> list[Placed]:
        return [placed for row in self.rows for placed in row]

    def touched(self, start: int, end: int) -> list[Placed]:
        first = bisect_right(self.cells, start, key=lambda placed: placed.end)
        return self.cells[first : bisect_left(self.cells, end, key=lambda placed: placed.start)]


def set_out(pieces: Sequence[Piece]) -> Sheet:
    parts: list[str] = []
    rows: list[list[Placed]] = []
    length = 0
    heading: list[Cell] = []
    for row in _column_by_column(rows_of(pieces)):
        columns = _columns(row, heading)
        if columns is None:
            heading, columns = row, list(range(len(row)))
        rows.append([])
        for cell, column, previous in zip(row, columns, [0, *columns], strict=False):
            parts += ["\t" * (column - previous), cell.text]
            rows[-1].append(Placed(length + column - previous, cell))
            length = rows[-1][-1].end
        parts.append("\t" * (len(heading) - 1 - columns[-1]) + "\n")
        length += len(parts[-1])
    return Sheet("".join(parts), rows)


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


def _columns(row: list[Cell], heading: list[Cell]) -> list[int] | None:
    """Where a table's row has empty cells, the column of each filled one."""
    if not 2 <= len(row) < len(heading) <= MAX_COLUMNS:
        return None
    columns = [max(range(len(heading)), key=lambda index: cell.overlap(heading[index])) for cell in row]
    aligned = all(cell.overlap(heading[column]) > 0 for cell, column in zip(row, columns, strict=True))
    return columns if aligned and columns == sorted(set(columns)) else None
