"""Puts a table together again where page breaks, titles or wrapped cells cut its rows off from its header."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from pii.core.media.layout import Placed, Row, Sheet, columns_of

# In rows: room for the foot of one page and the head of the next.
LONGEST_BREAK = 16
# In characters. A longer line is prose, and ends a table of one column.
LONGEST_CELL = 40
# In line heights.
WIDEST_PITCH = 3.5


@dataclass
class _Table:
    full_row: Row
    """The latest row with a cell in every column."""
    last_number: int
    is_broken: bool = False
    parts: list[Placed | str] = field(default_factory=list)

    def add(self, row: Row, columns: list[int], number: int) -> None:
        for placed, column, previous in zip(row, columns, [0, *columns], strict=False):
            self.parts += "\t" * (column - previous), placed
        self.parts.append("\t" * (len(self.full_row) - 1 - columns[-1]) + "\n")
        self.is_broken |= number > self.last_number + 1
        self.last_number = number
        if len(row) == len(self.full_row):
            self.full_row = row


def broken_tables(sheet: Sheet) -> Iterator[list[Placed | str]]:
    """Each as its cells, with the tabs and line breaks between them."""
    tables: list[_Table] = []
    recent: list[_Table] = []
    rows = [row for page in sheet.pages for row in ([], *page, [])]
    if sheet.breaks and all(len(row) < 2 for row in rows) and _is_wordy(sheet.cells[:1]):
        column = takewhile(lambda placed: len(placed.cell.text) <= LONGEST_CELL, sheet.cells)
        yield [part for placed in column for part in (placed, "\n")]
    for number, (above, row, below) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        if len(row) < 2:
            continue
        recent = [table for table in recent if number - table.last_number <= LONGEST_BREAK]
        table, columns = _place(row, recent)
        if table:
            is_full, has_next = len(row) == len(table.full_row), _is_above(row, below)
            if not has_next and not _is_above(above, row) and 2 * len(row) <= len(table.full_row):
                continue  # The running head or foot of the page.
            follows_break = number > table.last_number + 1
            if is_full and follows_break and has_next and _is_wordy(row) and not _is_wordy(table.full_row):
                table = None  # Another table, or the same header again.
        if table is None:
            tables.append(table := _Table(row, number))
            recent.insert(0, table)
        table.add(row, columns, number)
    yield from (table.parts for table in tables if table.is_broken)


def _place(row: Row, tables: list[_Table]) -> tuple[_Table | None, list[int]]:
    """The table that the row belongs to, and the column of each of its cells."""
    for table in tables:
        if columns := columns_of([each.cell for each in row], [each.cell for each in table.full_row]):
            return table, columns
    # Margins and widths can change from page to page, and figures need not stand right under their label.
    alike = (table for table in tables if len(table.full_row) == len(row) and not _is_wordy(row))
    return next(alike, None), list(range(len(row)))


def _is_above(upper: Row, lower: Row) -> bool:
    return (
        bool(upper and lower) and upper[0].cell.drop_to(lower[0].cell) < WIDEST_PITCH * upper[0].cell.height
    )


def _is_wordy(row: Row) -> bool:
    return all(placed.could_be_label for placed in row)
