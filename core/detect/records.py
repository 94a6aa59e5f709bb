"""A row without a header that holds a person is a record about them, so its other cells say more."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from pii.core.detect.document import Document
from pii.core.detect.personal import name_words
from pii.core.detect.personal.shapes import DATE
from pii.core.detect.vocabulary import folded
from pii.core.spans import Span

_CELL = re.compile(r"""(?:^|(?<=[,;|\t(\[]))[ "']*+([^\W_][^,;|\t"\n()\[\]]{1,60}?)[ "']*+(?=[,;|\t)\]]|$)""")
_REACH = 160
_OF_A_PERSON = ("person", "email", "phone", "account")
_YEAR_OF_BIRTH = re.compile(r"19\d\d|200\d")


def other_cells(document: Document, spans: list[Span]) -> Iterator[Span]:
    """`spans` are sorted."""
    text = document.text
    anchors = [span for span in spans if span.category in _OF_A_PERSON]
    labelled = {field.start for field in document.fields if field.cell} if anchors else set()
    read_to = 0
    for at, anchor in enumerate(anchors):
        if anchor.start >= read_to and anchor.start not in labelled:
            start = max(
                anchor.start - _REACH, text.rfind("\n", max(anchor.start - _REACH, 0), anchor.start) + 1, 0
            )
            read_to = anchor.end + len(text[anchor.end : anchor.end + _REACH].partition("\n")[0])
            in_row = anchors[at : bisect_left(anchors, (read_to,), at)]
            yield from _in_row(text[start:read_to], start, in_row)


def _in_row(row: str, offset: int, anchors: list[Span]) -> Iterator[Span]:
    cells = {(offset + cell.start(1), offset + cell.end(1)): cell[1] for cell in _CELL.finditer(row)}
    found = {anchor.category for anchor in anchors if anchor[:2] in cells or anchor.category == "person"}
    mailboxes = " ".join(
        cells.get(each[:2], "").partition("@")[0] for each in anchors if each.category == "email"
    )
    names = [
        place for place, cell in cells.items() if found - {"person"} and _is_name(cell, mailboxes.lower())
    ]
    yield from (Span(*place, "person", "name-in-row", 0.8) for place in names)
    for place, cell in cells.items() if names or "person" in found else ():
        if DATE.fullmatch(cell) and _YEAR_OF_BIRTH.search(cell):
            yield Span(*place, "birthdate", "birthdate-in-row", 0.6)


def _is_name(cell: str, mailboxes: str) -> bool:
    is_spelled = any(len(word) > 2 and word in mailboxes for word in folded(cell).split())
    return name_words.likelihood(cell) >= (1 if is_spelled else 2)
