"""Finds the values on a sheet, also those that only its layout or OCR's mistakes would hide."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from pii.core.detect.secrets.values import is_token
from pii.core.media.layout import Placed, Sheet
from pii.core.media.pieces import UNREADABLE
from pii.core.spans import Span

Find = Callable[[str], list[Span]]

MIN_DIGITS = 9
FULL_LINE = 60

_LABEL = re.compile(r"[^\W\d_][^\d:=@.,;(){}<>]{0,31}[.*]?")
# With the letters that OCR takes for digits, and the country code of an IBAN.
_DIGIT_RUN = re.compile(r"(?<![\w.])(?:[A-Z]{1,4}|\+)?\d(?:[ -]?[\dOlI](?![a-km-z]))++(?!\w|\.\d)")
_NEXT_WORD = re.compile(r" ([\w+/-]++=*+)(?!\S)")
_DATE = re.compile(
    r"(?<!\d)(?:19|20)\d\d-[01]\d-[0-3]\d(?:\d\d(?=:)|(?!\d))|(?<!\d)[0-3]\d-[0-3]\d-(?:19|20)\d\d(?!\d)"
)


def values_on(sheet: Sheet, find: Find, digits: bool) -> list[Span]:
    """In order and apart, each within one cell."""
    spans = [_with_rest_of_key(sheet, span) for span in (*find(sheet.text), *_joined(sheet, find))]
    if digits:
        spans += (span for placed in sheet.cells if placed.cell.piece.edges for span in _digit_runs(placed))
    within_cells = (
        span._replace(start=max(span.start, placed.start), end=min(span.end, placed.end))
        for span in spans
        for placed in sheet.touched(span.start, span.end)
        if placed.cell.text != UNREADABLE
    )
    return _merged(within_cells)


def _with_rest_of_key(sheet: Sheet, span: Span) -> Span:
    """OCR can read a space into a key, or for one of its underscores."""
    rest = _NEXT_WORD.match(sheet.text, span.end) if span.category == "secret" else None
    return span._replace(end=rest.end()) if rest and is_token(rest[1]) else span


def _joined(sheet: Sheet, find: Find) -> Iterator[Span]:
    """Searches a second text, in which each label stands before its value and wrapped lines are whole."""
    pairs = [(label, ": ", value) for label, value in _labelled(sheet)]
    pairs += [(line, "", rest) for line, rest in _wrapped(sheet)]
    parts: list[str] = []
    starts: list[int] = []
    cells: list[Placed] = []
    length = 0
    for first, joint, second in pairs:
        for placed, ending in ((first, joint), (second, "\n\n")):
            starts.append(length)
            cells.append(placed)
            parts.append(placed.cell.text + ending)
            length += len(parts[-1])
    for span in find("".join(parts)) if parts else ():
        for index in range(bisect_right(starts, span.start) - 1, bisect_right(starts, span.end - 1)):
            shift = cells[index].start - starts[index]
            start, end = max(span.start + shift, cells[index].start), min(span.end + shift, cells[index].end)
            if start < end:
                yield span._replace(start=start, end=end)


def _labelled(sheet: Sheet) -> Iterator[tuple[Placed, Placed]]:
    """Printed forms put a label beside its value, web forms above it, and neither needs a colon."""
    for row in sheet.rows:
        is_heading = len(row) > 2 and all(map(_is_label, row))
        yield from (pair for pair in pairwise(row) if _is_label(pair[0]) and not is_heading)
    for upper, lower in pairwise(sheet.rows):
        for label in filter(_is_label, upper):
            height = label.cell.height
            index = bisect_right(lower, label.cell.left - height, key=lambda placed: placed.cell.left)
            for value in lower[index : index + 1]:
                is_below = value.cell.left - label.cell.left < 2 * height
                if is_below and label.cell.drop_to(value.cell) < 3 * height and not _heads_row(value, lower):
                    yield label, value


def _is_label(placed: Placed) -> bool:
    return _LABEL.fullmatch(placed.cell.text) is not None and placed.cell.text.count(" ") < 4


def _heads_row(placed: Placed, row: list[Placed]) -> bool:
    """The next label down a column of labels is no value."""
    return placed.cell.text.endswith(":") or (len(row) == 2 and placed is row[0] and _is_label(placed))


def _wrapped(sheet: Sheet) -> Iterator[tuple[Placed, Placed]]:
    """A terminal breaks a long line anywhere, in the middle of a key too."""
    margin = max((row[-1].cell.right for row in sheet.rows), default=0)
    for upper, lower in pairwise(sheet.rows):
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
