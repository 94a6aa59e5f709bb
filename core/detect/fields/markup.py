"""XML elements, property lists and HTML tables. Attributes are pairs."""

import re
from collections.abc import Iterator

from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised

_TEXT = r"\s*+(?:<!\[CDATA\[)?((?:[^<\s\]]++|\s++(?!<)|\](?!\]>))++)"
_ELEMENT = re.compile(rf"<(?:\w++:)?([^\W\d][\w.-]*+)(\s[^<>]*+)?(?<!/)>{_TEXT}(?=\s*+(?:</|\]\]>|\Z))")
_NAMING_ATTRIBUTE = re.compile(r"""\b(?:name|key|class|itemprop|id|type)=["']([^"']++)""")
_NAMING_TAGS = {"key": ("string", "integer", "data"), "dt": ("dd",), "th": ("td",), "td": ("td",)}
_PLAIN_TAGS = re.compile(
    "entry|property|string|field|param|add|item|value|attribute|element|span|div|td|p|id"
)
_TABLE_PART = re.compile(
    rf"<(?:(table|tr)\b[^<>]*+>|t[hd]\b[^<>]*+>(?:\s*+<(?!/?t[dhr])[^<>]*+>)*+(?:{_TEXT})?)"
)


def read(source: Normalised) -> Iterator[Field]:
    text = source.text
    if "</" not in text:
        return
    previous = None
    for element in _ELEMENT.finditer(text):
        label = element[1]
        if previous and label in _NAMING_TAGS.get(previous[1], ()):
            label = previous[3]
        elif _PLAIN_TAGS.fullmatch(label) and (attribute := _NAMING_ATTRIBUTE.search(element[2] or "")):
            label = f"{attribute[1]} id" if label == "id" else attribute[1]
        yield Field(label[:80], *element.span(3), True)
        previous = element
    if "<tr" in text:
        yield from _table_cells(text)


def _table_cells(text: str) -> Iterator[Field]:
    names: list[str] = []
    row = column = 0
    for part in _TABLE_PART.finditer(text):
        if part[1]:
            names, row = ([], 0) if part[1] == "table" else (names, row + 1)
            column = 0
            continue
        if row <= 1:
            names.append((part[2] or "")[:80])
        elif part[2] and column < len(names):
            yield Field(names[column], *part.span(2), True, True)
        column += 1
