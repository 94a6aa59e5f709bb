"""Tables with a separator: CSV of any kind, TSV, and those that psql, MySQL and Markdown draw."""

import re
from collections.abc import Iterator
from functools import cache

from pii.core.detect.fields import labels
from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised
from pii.core.detect.vocabulary import is_ordinary, lists_holding
from pii.core.detect.word_lists import Listed

_SEPARATORS = "\t|│┃;,"
_LABEL = r"""[ ]*+["'`*]*+(?:(?:[^\W\d]|[#$%(])[\w .#$%/'’°?()\[\]-]{0,59}+:?)?["'`*]*+[ ]*+"""
_CELLS = rf"{_LABEL}(?P<separator>[{_SEPARATORS}])(?:{_LABEL}(?P=separator))*+{_LABEL}$"
_HEADER = re.compile(_CELLS, re.MULTILINE)
# A header starts a line, or a JSON string that holds a whole table.
_BEFORE_HEADER = re.compile(rf'(?:\n|: ?")(?={_CELLS})', re.MULTILINE)
# With a column like `2026` or `a & b`, a header must also have a cell that is surely a label.
_LOOSE_HEADER = re.compile(rf"(?=\S)[^{_SEPARATORS}\n={{]*+(?P<separator>[{_SEPARATORS}])[^\n=@{{]*+$", re.M)
_END_OF_LABEL = re.compile(
    rf'(?:ame|AME|hone|HONE|irth|dob|DOB|ddress|ssn|SSN|assword)"?(?=[{_SEPARATORS}\n]).*+'
)
_COPY_HEADER = re.compile(r"^COPY \S+ \(([^()\n]++)\) FROM stdin;$", re.MULTILINE)
_SEGMENT = re.compile(r"""[\n~"']([A-Z][A-Z\d]\w?)([|*])(?:[^\n"'~]++|["'](?![,})\]]|$)|~(?!\w{2,3}\*))*+""")
_RULER = re.compile(r"[-+=|: ─-╿]++")
_LABEL_AND_VALUE = re.compile(
    r"""^[ |│]*+[*"]*+([^\W\d](?:[\w./'-]++| (?! ))*+):?[*"]*+(?: *+[|│\t]| {2,}+|[,;](?=\S))[ \t]*+"""
    r""""?((?:[^\n|│\t;" ,]++|, | (?![ |│]))++)"?[ |│]*+$""",
    re.MULTILINE,
)
# A table ends after this many lines in a row that are none of its rows. `head; tail` leaves a wider gap.
_STRAY_LINES, _GAP = 3, 12


def read(source: Normalised) -> Iterator[Field]:
    text = source.text
    yield from _with_headers(text) if "\n" in text else ()
    yield from _segments(text)
    for row in _LABEL_AND_VALUE.finditer(text):
        if labels.kind_of(row[1]) and not _is_header(row):
            yield Field(row[1].strip(), *row.span(2))


def _segments(text: str) -> Iterator[Field]:
    """In HL7 and X12, the first cell of a row says what the others are."""
    for segment in _SEGMENT.finditer(f"\n{text}"):
        start = segment.start()
        for number, cell in enumerate(segment[0][1:].split(segment[2])):
            if cell and (label := f"{segment[1]}-{number}").lower() in labels.kinds("places"):
                yield Field(label, start, start + len(cell), False, True)
            start += len(cell) + 1


def _is_header(row: re.Match[str]) -> bool:
    """`surname | plan` heads two columns, where `surname | Varga` is a label and its value."""
    second = row[2].strip("*").lower()
    is_name = row[2].istitle() and lists_holding(second) & (Listed.GIVEN_NAME | Listed.SURNAME)
    return bool(labels.kind_of(row[2])) or (all(map(is_ordinary, re.split("[ _]", second))) and not is_name)


def _with_headers(text: str) -> Iterator[Field]:
    for copy in _COPY_HEADER.finditer(text) if "FROM stdin;" in text else ():
        yield from _rows(text, copy.end() + 1, [name.strip(' "') for name in copy[1].split(",")], "\t")
    position = 0
    for header in _headers(text):
        if header.start() < position:
            continue
        names = _names(text, header)
        if sum(map(bool, names)) > 1 and not _is_list_in_code(header[0], header["separator"]):
            fields = list(_rows(text, header.end() + 1, names, header["separator"]))
            position = fields[-1].end if fields else header.end()
            first_cells = (text[field.start : field.end] for field in fields[:10:2])
            if len(names) > 2 or not any(map(labels.is_label, first_cells)):
                yield from fields


def _headers(text: str) -> list[re.Match[str]]:
    starts = (0, *(before.end() for before in _BEFORE_HEADER.finditer(text)))
    lines = (text.rfind("\n", 0, label.start()) + 1 for label in _END_OF_LABEL.finditer(text))
    loose = filter(None, (_LOOSE_HEADER.match(text, start) for start in lines))
    strict = filter(None, (_HEADER.match(text, start) for start in starts))
    return sorted([*strict, *(line for line in loose if _telling_labels(text, line))], key=re.Match.start)


def _telling_labels(text: str, header: re.Match[str]) -> int:
    """Leaves out words like `customer` and `order`, which are as often values."""
    names = filter(labels.is_label, _names(text, header))
    return sum(labels.kind_of(name) not in ("role", "impersonal", "public") for name in names)


def _names(text: str, header: re.Match[str]) -> list[str]:
    cells, _ = _split_row(text, header.start(), header["separator"])
    return [text[start:end].strip("'`*:") for start, end, _ in cells]


def _is_list_in_code(line: str, separator: str) -> bool:
    is_spaced, is_indented = f"{separator} " in line, line[0] in " \t"
    is_continued = line.endswith(separator) and (is_spaced or is_indented)
    is_call = line.count("(") != line.count(")") or (is_spaced and re.search(r"\w\(", line) is not None)
    return separator in ",;" and (is_continued or is_call or line.endswith("."))


def _rows(text: str, position: int, names: list[str], separator: str) -> Iterator[Field]:
    strays = rows = 0
    fewest = max(len(names) // 2 + 1, 2)
    known = sum(bool(labels.kind_of(name)) for name in names)
    most_strays = _GAP if known > 1 else _STRAY_LINES
    while position < len(text) and strays < (most_strays if rows else _STRAY_LINES if known else 2):
        if header := _HEADER.match(text, position):
            goes_on = known and not strays and text[position - 2] != "\n"
            if _telling_labels(text, header) > (1 if goes_on else 0):
                return
        cells, after = _split_row(text, position, separator)
        may_differ = strays < _STRAY_LINES and (known > 1 or (known and rows))
        if fewest <= len(cells) and (len(cells) == len(names) or may_differ):
            if not _RULER.fullmatch(text, position, after - 1):
                rows, strays = rows + 1, 0
                for name, (start, end, quoted) in zip(names, cells, strict=False):
                    if name and start < end:
                        yield Field(name, start, end, quoted, True)
        elif after > position + 1 or not known:
            strays += 1
        position = after


def _split_row(text: str, start: int, separator: str) -> tuple[list[tuple[int, int, bool]], int]:
    """Each cell's range and whether it is quoted, and where the next row starts. `csv` gives no offsets."""
    cells = []
    while cell := _cell_pattern(separator).match(text, start):
        cells.append((*cell.span(cell.lastindex or 0), cell.lastindex != 3))
        start = cell.end() + 1
        if text[start - 1 : start] != separator:
            break
    return cells, start


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    ends = rf"(?= *+(?:[{separator}\n]|\Z))"
    quoted = rf""""((?:[^"]|""){{0,5000}}+)"{ends}|'([^'\n]*+)'{ends}"""
    return re.compile(rf" *+(?:{quoted}|((?:[^{separator}\n ]++| ++(?=[^{separator}\n]))*+)) *+")
