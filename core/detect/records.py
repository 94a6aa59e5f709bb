"""A row without a header that holds a person is a record about them, so its other cells say more."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from pii.core.detect.document import Document
from pii.core.detect.personal import name_words, shapes
from pii.core.detect.secrets.randomness import wordiness
from pii.core.detect.vocabulary import folded, is_distinctive, lists_holding
from pii.core.detect.word_lists import Listed
from pii.core.spans import Span

_Row = list[tuple[int, int]]

_OF_A_PERSON = ("person", "email", "phone", "account")
_SEPARATOR = re.compile(r"""["']? ?([,;|│\t]| (?= ))""")
# A dump has many rows on one line.
_ROW = re.compile(r"(?:[^\n)\]]++|[)\]](?!, ?[(\[]))++")
_OPENING = re.compile(r"""[^,;|\t]*?(?:^| )[(\[]++(?!\d+\) ?\d)""")
_LONGEST_ROW, _ROWS_TO_AGREE = 1000, 3
_YEAR_OF_BIRTH = re.compile(r"19\d\d|200\d")
_ID = re.compile(r"\d{9}|\d{3}-\d\d-\d{4}|[A-Z]{1,3}\d{6,9}[A-Z]?|\d{14,19}")
_TIME_OR_AMOUNT = re.compile(r"1[2-9]\d{8}(?:\d{3})?|\d{1,3}(?:[ .]\d{3})+\.\d\d?|\d+\.\d+|20\d{10,}")
_PASSWORD = re.compile(r"[A-Z][a-z]{3,}\d{2,4}[!?.]?|(?=.*\d)(?=.*[a-z])[^\s/=(){}<>]*[!#$%&*^][^\s/={}<>]*")
_NO_PASSWORD = re.compile(r"[\da-fA-F-]+|[a-z]{2,8}[-_].*|.*(?:[ /=]|\w[.:]\w).*|[^a-z]*")
_EMPTY = re.compile(r"(?i)\W*|null|none|n/?a|\\N")


def other_cells(document: Document, spans: list[Span]) -> Iterator[Span]:
    text = document.text
    anchors = [span for span in spans if span.category in _OF_A_PERSON]
    labelled = {field.start for field in document.fields if field.cell} if anchors else set()
    separators = {
        found[1]
        for start, end, *_ in anchors
        if start not in labelled
        and (found := _SEPARATOR.match(text, end) or _SEPARATOR.match(text[max(start - 3, 0) : start][::-1]))
    }
    settled = {span[:2]: span.category for span in spans} if separators else {}
    for separator in sorted(separators):
        tables = defaultdict(list)
        for line in _ROW.finditer(text):
            if len(line[0]) <= _LONGEST_ROW and separator in line[0]:
                row = _cells(text, line, separator)
                if len(row) > 1 and not any(start in labelled for start, _ in row):
                    tables[len(row)].append(row)
        for rows in tables.values():
            yield from _in_table(text, rows, settled)


def _cells(text: str, line: re.Match[str], separator: str) -> _Row:
    start, end = line.span()
    if opening := _OPENING.match(line[0]):
        start, end = start + opening.end(), start + len(line[0].rstrip(")].,; "))
    return [cell.span(cell.lastindex or 0) for cell in _cell(separator).finditer(text, start, end) if cell[0]]


@cache
def _cell(separator: str) -> re.Pattern[str]:
    ends = r"  +|$" if separator == " " else rf" *(?:[{separator}]|$)"
    return re.compile(rf""" *+(?:"([^"]*+)"|'([^']*+)'|(.*?))(?:{ends})""")


def _in_table(text: str, rows: list[_Row], settled: dict[tuple[int, int], str]) -> Iterator[Span]:
    """Rows of one shape vouch for each other, and so do the cells of a column."""
    anchored = [row for row in rows if any(settled.get(cell) in _OF_A_PERSON for cell in row)]
    rows = rows if len(anchored) >= 2 and 3 * len(anchored) >= len(rows) else anchored
    guessed = [list(zip(row, _guesses(text, row, settled), strict=True)) for row in rows]
    of_people = [row for row in guessed if any(category in ("person", "email") for _, category in row)]
    for column in zip(*(guessed if 2 * len(of_people) >= len(rows) else of_people), strict=True):
        filled = [(cell, category) for cell, category in column if not _EMPTY.fullmatch(text, *cell)]
        votes = Counter(category for _, category in filled if category)
        leader, count = max(votes.items(), key=lambda vote: vote[1], default=("", 0))
        is_led = 2 * count >= len(filled)
        for (start, end), own in filled:
            category = leader if is_led and count >= _ROWS_TO_AGREE and leader != "email" else own
            if category and (start, end) not in settled and (is_led or own in ("phone", "account", "secret")):
                yield Span(start, end, category, f"{category}-in-row", 0.7)


def _guesses(text: str, row: _Row, settled: dict[tuple[int, int], str]) -> list[str]:
    mailboxes = " ".join(text[slice(*cell)].partition("@")[0] for cell in row if settled.get(cell) == "email")
    guesses = [settled.get(cell) or _looks_like(text[slice(*cell)], mailboxes.lower()) for cell in row]
    # A surname that no list holds, after its given name.
    if guesses.count("person") == 1 and (at := guesses.index("person")) + 1 < len(row):
        given, surname = (text[start:end] for start, end in row[at : at + 2])
        if (given + surname).isalpha() and surname.istitle() and not name_words.is_word(surname):
            guesses[at + 1] = guesses[at + 1] or "person"
    return ["", *guesses[1:]] if text[slice(*row[0])].isdigit() and len(row) > 2 else guesses


def _looks_like(cell: str, mailboxes: str) -> str:
    if shapes.DATE.fullmatch(cell):
        return "birthdate" if _YEAR_OF_BIRTH.search(cell) and not re.search(r"20[1-9]\d", cell) else ""
    if _TIME_OR_AMOUNT.fullmatch(cell) or not 2 < len(cell) <= 72:
        return ""
    if _ID.fullmatch(cell):
        return "account"
    if shapes.PHONE.fullmatch(cell) and shapes.is_phone(cell):
        return "phone" if shapes.digit_count(cell) >= 9 else ""
    if not any(map(str.isdigit, cell)) and name_words.likelihood(cell) and cell[0].isupper():
        is_spelled = any(len(word) > 2 and word in mailboxes for word in folded(cell).split())
        is_listed = all(name_words.is_listed(word) and not name_words.is_word(word) for word in cell.split())
        return "person" if is_spelled or is_listed or name_words.likelihood(cell) == 2 else ""
    if re.fullmatch(r"\d+\w?,? \D{5,}.*|\D{5,} \d[\w/-]*(?: \D+ \d+)?", cell) and not cell.islower():
        words = name_words.WORD.findall(cell)
        is_street = any(
            lists_holding(it) & Listed.STREET_WORD or (it.istitle() and is_distinctive(it)) for it in words
        )
        return "address" if is_street else ""
    is_random = (
        len(cell) >= 8 and not _NO_PASSWORD.fullmatch(cell) and wordiness(cell) < 0.5 and cell.isascii()
    )
    is_mixed = bool(re.search(r"\d[A-Za-z]|[A-Z]{2}|[a-z][A-Z].?[A-Z\d]", cell))
    return "secret" if (is_random and is_mixed) or (len(cell) >= 6 and _PASSWORD.fullmatch(cell)) else ""
