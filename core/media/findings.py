"""Finds the values on a sheet, also those that only its layout or OCR's mistakes would hide."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

from pii.core.detect.secrets.values import is_token
from pii.core.media.layout import PAGE_BREAK, Placed, Row, Sheet
from pii.core.media.pieces import MARKS
from pii.core.media.tables import broken_tables
from pii.core.spans import Span

Find = Callable[[str], list[Span]]

MIN_DIGITS = 9
FULL_LINE = 60

# With the letters that OCR takes for digits, and the country code of an IBAN.
_DIGIT_RUN = re.compile(r"(?<![\w.])(?:[A-Z]{1,4}|\+)?\d(?:[ -]?[\dOlI](?![a-km-z]))++(?!\w|\.\d)")
_NEXT_WORD = re.compile(r" ([\w+/-]++=*+)(?!\S)")
_DATE = re.compile(
    r"(?<!\d)(?:19|20)\d\d-[01]\d-[0-3]\d(?:\d\d(?=:)|(?!\d))|(?<!\d)[0-3]\d-[0-3]\d-(?:19|20)\d\d(?!\d)"
)


def values_on(sheet: Sheet, find: Find, digits: bool) -> list[Span]:
    """In order and apart, each within one cell."""
    # The whole text comes last, when `find` may know the values that only the layout gave away.
    spans = [_with_rest_of_key(sheet, span) for span in (*_rearranged(sheet, find), *find(sheet.text))]
    if digits:
        spans += (span for placed in sheet.cells if placed.cell.piece.edges for span in _digit_runs(placed))
    within_cells = (
        span._replace(start=max(span.start, placed.start), end=min(span.end, placed.end))
        for span in spans
        for placed in sheet.touched(span.start, span.end)
        if placed.cell.text not in MARKS
    )
    return _merged(within_cells)


def _with_rest_of_key(sheet: Sheet, span: Span) -> Span:
    """OCR can read a space into a key, or for one of its underscores."""
    rest = _NEXT_WORD.match(sheet.text, span.end) if span.category == "secret" else None
    return span._replace(end=rest.end()) if rest and is_token(rest[1]) else span


def _rearranged(sheet: Sheet, find: Find) -> Iterator[Span]:
    """Searches again, with each label before its value, and with wrapped lines and broken tables whole."""
    pairs = [(label, ": ", value) for page in sheet.pages for label, value in _labelled(page)]
    pairs += [(line, "", rest) for page in sheet.pages for line, rest in _wrapped(page)]
    yield from _search(
        [part for first, joint, second in pairs for part in (first, joint, second, "\n\n")], find
    )
    yield from _search([part for table in broken_tables(sheet) for part in (*table, PAGE_BREAK)], find)


def _search(parts: list[Placed | str], find: Find) -> Iterator[Span]:
    """Joins cells and what stands between them, and gives the spans their places in the sheet."""
    texts = [part if isinstance(part, str) else part.cell.text for part in parts]
    starts = [0, *accumulate(map(len, texts))]
    for span in find("".join(texts)) if parts else ():
        for index in range(bisect_right(starts, span.start) - 1, bisect_right(starts, span.end - 1)):
            if isinstance(placed := parts[index], Placed):
                shift = placed.start - starts[index]
                yield span._replace(
                    start=max(span.start + shift, placed.start), end=min(span.end + shift, placed.end)
                )


def _labelled(rows: list[Row]) -> Iterator[tuple[Placed, Placed]]:
    """Printed forms put a label beside its value, web forms above it, and neither needs a colon."""
    for row in rows:
        is_heading = len(row) > 2 and all(placed.could_be_label for placed in row)
        yield from (pair for pair in pairwise(row) if pair[0].could_be_label and not is_heading)
    for upper, lower in pairwise(rows):
        for label in (placed for placed in upper if placed.could_be_label):
            height = label.cell.height
            index = bisect_right(lower, label.cell.left - height, key=lambda placed: placed.cell.left)
            for value in lower[index : index + 1]:
                is_below = value.cell.left - label.cell.left < 2 * height
                if is_below and label.cell.drop_to(value.cell) < 3 * height and not _heads_row(value, lower):
                    yield label, value


def _heads_row(placed: Placed, row: Row) -> bool:
    """The next label down a column of labels is no value."""
    return placed.cell.text.endswith(":") or (len(row) == 2 and placed is row[0] and placed.could_be_label)


def _wrapped(rows: list[Row]) -> Iterator[tuple[Placed, Placed]]:
    """A terminal breaks a long line anywhere, in the middle of a key too."""
    margin = max((row[-1].cell.right for row in rows), default=0)
    for upper, lower in pairwise(rows):
        last = upper[-1]
        is_full = last.end - upper[0].start >= FULL_LINE and margin - last.cell.right < last.cell.height
        word = last.cell.text.rpartition(" ")[2] + lower[0].cell.text.partition(" ")[0]
        if is_full and re.search(r"[\d@_]", word):
            yield last, lower[0]


def _digit_runs(placed: Placed) -> Iterator[Span]:
    """One misread digit breaks a checksum, so length alone must do."""
    without_dates = _DATE.sub(lambda date: "_" * len(date[0]), placed.cell.text)
    for run in _DIGIT_RUN.finditer(without_dates):
        if sum(map(str.isdigit, run[0])) >= MIN_DIGITS:
            yield Span(placed.start + run.start(), placed.start + run.end(), "account", "ocr-digits", 0.5)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.score, -span.end)):
        if merged and span.start < merged[-1].end:
            surest = max(merged[-1], span, key=lambda rival: rival.score)
            span = surest._replace(start=merged[-1].start, end=max(merged.pop().end, span.end))
        merged.append(span)
    return merged
