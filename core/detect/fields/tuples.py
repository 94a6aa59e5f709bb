"""Rows in brackets: the values of an SQL INSERT, and lists of lists under a list of column names."""

import re
from collections.abc import Iterator
from itertools import cycle, zip_longest

from pii.core.detect.fields import labels
from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised

_TABLE = r"""(?:[\w"`\[\]]++\.)*+["`\[]?(\w++)["`\]]?"""
_INSERT = re.compile(rf"(?:INTO|into) {_TABLE}\s*+(?:\(([^()]++)\)\s*+)?(?i:values)")
_CREATE = re.compile(rf"(?i:create table (?:if not exists )?){_TABLE}\s*+\(((?:[^();]++|\([^()]*+\))++)\)")
# The slots of a prepared statement, up to the values that code or a log gives for them.
_SLOTS = re.compile(
    r"""\s*+\((?:[\s,]*+(?:\?|%s|\$\d++))++\s*+\)[\w ;]{0,40}+["'`\],\s]++(?:\[parameters: )?"""
)
# PostgreSQL's quote of a key that broke a constraint, and `surname IN ('a', 'b')`.
_IN_ERROR = re.compile(r"Key \(([\w, ]++)\)=\(([^()\n]++)\)")
_IN_LIST = re.compile(r" IN ?\(((?:\s*+(?:'[^'\n]*+'|\d++)\s*+,?)++)")
_COLUMN_BEFORE = re.compile(r"""(\w++)["`]?(?i: NOT)?\Z""")
_ITEM = re.compile(r"'([^'\n]++)'|([^,\s][^,]*+)")
_CONSTRAINT = re.compile(r"(?i)(?:primary|foreign|unique|constraint|key|index|check)\b")
_NAMES = re.compile(r"""[\[(]((?:\s*+(?:"[^"\n]{1,60}+"|'[^'\n]{1,60}+')\s*+,?){2,}+)[\])]""")
_ROW_START = re.compile(r"""[\s,]*+(?:["']\w++["']:\s*+)?(?:\[\s*+(?=[\[(]))?[\[(]""")
_VALUE = re.compile(
    r"""\s*+(?:[NEbu]?'(.*?)(?:'(?:::[\w ]++)?|$)|"(.*?)(?:"|$)|((?:[^,()\[\]'"\s]++|\([^()]*+\))++))"""
    r"\s*+(?:(,)(?!\s*+[)\]])|,?\s*+[)\]]|\Z)"
)


def read(source: Normalised) -> Iterator[Field]:
    text = source.text
    if "INTO " in text or "into " in text:
        yield from _inserted(text)
    yield from _in_conditions(text)
    position = 0
    while header := _NAMES.search(text, position):
        position = header.end()
        names = [name.strip().strip("\"'") for name in header[1].split(",")]
        if not _is_label_and_value(names) and any(map(labels.is_label, names)):
            fields = list(_rows(text, position, len(text), names))
            position = fields[-1].end if fields else position
            yield from fields


def _is_label_and_value(names: list[str]) -> bool:
    """`["last_name", "Winter"]` heads no rows, but `["id", "lastName"]` and `["id", "DOB"]` do."""
    return len(names) == 2 and names[0].islower() and names[1][:1].isupper() and not labels.is_label(names[1])


def _inserted(text: str) -> Iterator[Field]:
    inserts = list(_INSERT.finditer(text))
    created = {create[1]: _columns(create[2]) for create in _CREATE.finditer(text)} if inserts else {}
    for insert, following in zip_longest(inserts, inserts[1:]):
        names = _columns(insert[2]) if insert[2] else created.get(insert[1], [])
        start = (_SLOTS.match(text, insert.end()) or insert).end()
        yield from _rows(text, start, following.start() if following else len(text), names)


def _in_conditions(text: str) -> Iterator[Field]:
    lists = [(key[1].split(", "), key.span(2)) for key in _IN_ERROR.finditer(text)]
    for listed in _IN_LIST.finditer(text):
        if column := _COLUMN_BEFORE.search(text, max(listed.start() - 60, 0), listed.start()):
            lists.append(([column[1]], listed.span(1)))
    for names, place in lists:
        for name, value in zip(cycle(names), _ITEM.finditer(text, *place)):
            yield Field(name, *value.span(value.lastindex or 0), bool(value[1]), True)


def _columns(definitions: str) -> list[str]:
    parts = (part.split() for part in re.sub(r"\([^()]*\)", "", definitions).split(","))
    return [words[0].strip("\"'`[]") for words in parts if words and not _CONSTRAINT.match(words[0])]


def _rows(text: str, position: int, end: int, names: list[str]) -> Iterator[Field]:
    while names and (row := _ROW_START.match(text, position, end)):
        position = row.end()
        for name in names:
            value = _VALUE.match(text, position, end)
            if not value:
                return
            group = 1 if value[1] is not None else 2 if value[2] is not None else 3
            if value[group] and (group < 3 or value[3].lstrip("-")[:1].isdigit()):
                yield Field(name, *value.span(group), group < 3, True)
            position = value.end()
            if not value[4]:
                break
