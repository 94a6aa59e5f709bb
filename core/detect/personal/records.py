"""Names that a neighbouring value gives away: before an email address, or in a row that has no header."""

import re
from collections.abc import Iterator

from pii.core.detect.document import Document
from pii.core.detect.personal import name_words
from pii.core.detect.personal.name_words import NAME, WORD
from pii.core.detect.personal.shapes import DATE, is_technical
from pii.core.detect.vocabulary import folded
from pii.core.spans import Span

_BEFORE_EMAIL = re.compile(rf"""(?<![\w'’-])({NAME.pattern})["']? ?[<(]\Z""")
_CELL = re.compile(r"""(?:^|(?<=[,;|\t(\[]))[ "']*+([^\W_][^,;|\t"\n()\[\]]{1,60}?)[ "']*+(?=[,;|\t)\]]|$)""")
_REACH = 160
_LAST_YEAR_OF_BIRTH = "2009"


def find(document: Document, by_shape: list[Span]) -> Iterator[Span]:
    text = document.text
    anchors = sorted(span for span in by_shape if span.category in ("email", "phone", "account"))
    cells = {field.start for field in document.fields if field.cell} if anchors else set()
    named: set[tuple[int, int]] = set()
    read_to = 0
    for anchor in anchors:
        if anchor.category == "email" and text[anchor.start - 1 : anchor.start] in ("<", "("):
            yield from _display_name(text, anchor)
        elif anchor.start >= read_to and anchor.start not in cells:
            start = max(
                anchor.start - _REACH, text.rfind("\n", max(anchor.start - _REACH, 0), anchor.start) + 1
            )
            read_to = anchor.end + len(text[anchor.end : anchor.end + _REACH].partition("\n")[0])
            yield from _in_row(text[start:read_to], start, text[anchor.start : anchor.end], named)


def _display_name(text: str, email: Span) -> Iterator[Span]:
    name = _BEFORE_EMAIL.search(text, max(email.start - 80, 0), email.start)
    words = list(WORD.finditer(text, *name.span(1))) if name else []
    mailbox = folded(text[email.start : email.end].partition("@")[0])
    for index, word in enumerate(words):
        if name_words.can_be_part(word[0]) or (len(word[0]) > 2 and folded(word[0]) in mailbox):
            rest = [each[0] for each in words[index:]]
            if not name_words.is_thing(rest) and (len(rest) > 1 or name_words.is_known(word[0])):
                yield Span(word.start(), words[-1].end(), "person", "name-before-email")
            return


def _in_row(row: str, offset: int, anchor: str, named: set[tuple[int, int]]) -> Iterator[Span]:
    """`named` holds the length of each earlier row, with the place of a name in it."""
    cells = list(_CELL.finditer(row))
    if len(cells) < 2 or not any(cell[1] == anchor for cell in cells):
        return
    mailbox = folded(anchor.partition("@")[0])
    likely = [name_words.likelihood(cell[1]) for cell in cells]
    sure = [
        likelihood == 2 or (likelihood == 1 and (name_words.is_known(cell[1]) or _spells(cell[1], mailbox)))
        for cell, likelihood in zip(cells, likely, strict=True)
    ]
    for index, cell in enumerate(cells):
        span = offset + cell.start(1), offset + cell.end(1)
        is_beside = " " not in cell[1] and any(sure[max(index - 1, 0) : index + 2])
        is_under = (len(cells), index) in named and cell[1].istitle() and name_words.is_name_shaped(cell[1])
        if sure[index] or is_under or (is_beside and (likely[index] or _is_other_half(cells, sure, index))):
            named.add((len(cells), index))
            yield Span(*span, "person", "name-in-row", 0.8)
        elif any(sure) and DATE.fullmatch(cell[1]) and _is_long_ago(cell[1]):
            yield Span(*span, "birthdate", "birthdate-in-row", 0.6)


def _is_other_half(cells: list[re.Match[str]], sure: list[bool], index: int) -> bool:
    """A name that is one word has its other half in the next cell, ordinary word or not."""
    halves = [cell[1] for cell, is_sure in zip(cells, sure, strict=True) if is_sure]
    word = cells[index][1]
    if len(halves) > 1 or " " in halves[0] or not (word.isalpha() and word.istitle()) or is_technical(word):
        return False
    return name_words.is_surname(halves[0]) if sure[index + 1 : index + 2] == [True] else True


def _spells(name: str, mailbox: str) -> bool:
    return any(len(word) > 2 and word in mailbox for word in WORD.findall(folded(name)))


def _is_long_ago(date: str) -> bool:
    return any(year <= _LAST_YEAR_OF_BIRTH for year in re.findall(r"(?:19|20)\d\d", date))
