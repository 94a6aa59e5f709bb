"""Headers for a result that has none: a query's columns, a `jq` filter's paths, or one seen before."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle

from pii.core.detect.vocabulary import is_ordinary
from pii.core.mask.evidence.table import SEPARATORS, Table, distinct, is_header, is_telling, split
from pii.core.mask.strength import is_code

_QUERY = re.compile(r"(?i)\b(?:select|returning)\s+(?:distinct(?: on ?\([^()]*\))?\s+|top \d+\s+)?")
_IN_QUERY = re.compile(r"""(?i)[(),;]|\bfrom\s+[\\"`\[]*([\w.]*)|["'](?=\s*(?:$|[|>]\s)|\s-)|\Z""")
_LONGEST_QUERY = 4000
_NAME = re.compile(r"[^\W\d]\w*+(?![.(])")
_FILTER = re.compile(
    r"""\b(?:[jy]q|--jq)\s(?:[^'"|\n]*?(?:'([^']*)'|"((?:[^"\\]|\\.)*)")|(?:-\S+ )*(\.\S+))"""
)
_NOT_PRINTED = re.compile(r"\b(?:select|\w+_by)\((?:[^()]|\([^()]*\))*\)")
_PATH = re.compile(r"""(?:\.(?:[^\W\d]\w*|\[?"[^"\n]+"\]?)(?:\[\d*\]|\?)*)+""")
_TUPLE = re.compile(r"""[(\[]((?:'[^'\n]*'|"[^"\n]*"|[^()\[\]'"\n])+?),?[)\]](?=[,\]]|$)""")
_FRAME = re.compile(r"[\W_]*|\(?\d+ rows?\b.*|[A-Z][A-Za-z ]*:(?: .*)?|[A-Z]+ [\d ]+|\(.*\)|<.*>")
_JSON_KEY = re.compile(r'"[\w -]+": ?')
_HEADER_LINES = 12
_GUTTER = re.compile(r"^ *\d+(?:[\t→:]|\| ) ?")


def in_call(call: str) -> list[list[str]]:
    headers = [
        *(_columns(call[query.end() :][:_LONGEST_QUERY]) for query in _QUERY.finditer(call)),
        *_paths(call),
    ]
    return [header for header in headers if any(map(is_telling, header))]


def _columns(query: str) -> list[str]:
    """Queries come in every dialect and inside other languages' strings, where no SQL parser finds them."""
    columns, depth, start = [], 0, 0
    for mark in _IN_QUERY.finditer(query):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if not mark[0] or depth < 0 or (depth == 0 and mark[0] != ")"):
            columns.append(query[start : mark.start()])
            start = mark.end()
            if mark[0] != ",":
                break
    return [_label(column, (mark[1] or "").rpartition(".")[2]) for column in columns]


def _label(column: str, table: str) -> str:
    """What a column is made of says more than its alias, unless it is only counted."""
    names = [] if re.match(r"(?i)\s*(?:count|length|sum|avg)\(", column) else _NAME.findall(column)
    name = next(filter(is_telling, names), "column")
    return (
        owned if name.lower() == "name" and is_telling(owned := f"{table.removesuffix('s')}_name") else name
    )


def _paths(call: str) -> Iterator[list[str]]:
    for match in _FILTER.finditer(call):
        stages = _NOT_PRINTED.sub("", match[match.lastindex or 0]).split("|")
        paths = next(filter(None, map(_PATH.findall, reversed(stages))), [])
        keys = [re.findall(r"[^\W\d][\w -]*", path)[-2:] for path in paths]
        yield [" ".join(last) if is_telling(" ".join(last)) else "".join(last[-1:]) for last in keys]


def in_text(text: str) -> list[list[str]]:
    """Each header near its start, with its separator in front."""
    lines = (_GUTTER.sub("", line) for line in text[:4000].splitlines()[:_HEADER_LINES])
    rows = ([each, *split(line, each)] for line in lines for each in SEPARATORS if line.count(each) > 1)
    return [row for row in rows if is_header(row[1:]) and not re.search(r"[({]|, ", row[0].join(row[1:]))]


def by_query(result: str, header: Sequence[str]) -> Table:
    """Rows in any client's layout. Where no line is a row, each may be one cell."""
    result = _JSON_KEY.sub("", re.sub(r"(?m)^\{(.+)\}$", r"[\1]", result))
    lines = [line.strip(" |│\r").replace("│", "|") for line in result.split("\n")]
    tuples = (row for line in lines if line.startswith(("(", "[")) for row in _TUPLE.findall(line))
    rows = [split(row, ",", "'" if "'" in row else '"') for row in tuples if not re.match(r"\d+ rows?$", row)]
    lines = [line for line in lines if not _FRAME.fullmatch(line) and not _is_sentence(line)]
    if len(header) > 1:
        by_separator = ([split(line, each) for line in lines] for each in (*SEPARATORS, " ", ":"))
        rows += max(by_separator, key=lambda rows: sum(len(row) == len(header) for row in rows))
    table = _table([row for row in rows if len(row) == len(header)], header)
    if not table.columns and len(lines) % len(header) == 0:
        cells = zip(cycle(distinct(header)), (line.removesuffix(",").strip('"') for line in lines))
        table.add(cell for cell in cells if not _is_name_of(*cell))
    return table


def by_shape(result: str, separator: str, header: Sequence[str]) -> Table:
    lines = (line for line in result.split("\n") if line.count(separator) >= len(header) - 1)
    lines = (line for line in lines if separator in "|\t" or f"{separator} " not in re.sub('".*?"', "", line))
    rows = [row for line in lines if len(row := split(line, separator)) == len(header) and not is_code(line)]
    return _table([] if any(map(is_header, rows)) else rows, header)


def _table(rows: list[list[str]], header: Sequence[str]) -> Table:
    table, names = Table(), distinct(header)
    for row in rows:
        if not any(map(_is_name_of, names, row)):
            table.add(zip(names, row, strict=True))
    return table


def _is_name_of(label: str, cell: str) -> bool:
    return label.lower().split("_")[-1].strip() in re.split("[_ ]", cell.lower()) and is_telling(cell)


def _is_sentence(line: str) -> bool:
    """A message from the program or the host."""
    words = line.split(" ")
    plain = sum(word.islower() and is_ordinary(word) for word in words)
    return line[:1].isupper() and 2 * plain >= len(words)
