"""Where in a table or a line a cue stands, in a form that is equal for the same place in other rows."""

import re
from bisect import bisect_right
from collections.abc import Hashable
from operator import itemgetter

from pii.core.detect.document import Document
from pii.core.detect.fields import labels
from pii.core.detect.models.lexicon import Grade, grade

_TOKEN = re.compile(r"[^\W\d]+|\d+|[^\w\s]+")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_REACH = 30
# A field this many times as long as the value in it is free text.
_FREE_TEXT = 3


def slot(document: Document, start: int, end: int) -> Hashable:
    return _column(document, start, end) or neighbours(document.text, start, end)


def shape(text: str, start: int, end: int) -> Hashable:
    return text[start:end].translate(_DIGITS_TO_ZERO), neighbours(text, start, end)


def neighbours(text: str, start: int, end: int) -> tuple[str, ...]:
    """Two tokens before and one after, on the same line."""
    before = _TOKEN.findall(text[max(start - _REACH, 0) : start].rpartition("\n")[2])[-2:]
    after = _TOKEN.findall(text[end : end + _REACH].partition("\n")[0])[:1]
    return (*map(_kind_of_token, before), "", *map(_kind_of_token, after))


def is_company_field(document: Document, start: int, end: int) -> bool:
    return labels.kind_of(_column(document, start, end)) == "organization"


def _kind_of_token(token: str) -> str:
    """Numbers and other names change from line to line."""
    return "0" if token.isdigit() else "A" if grade(token) >= Grade.RARE else token


def _column(document: Document, start: int, end: int) -> str:
    if not (after := bisect_right(document.fields, start, key=itemgetter(1))):
        return ""
    field = document.fields[after - 1]
    return field.label if end <= field.end and field.end - field.start <= _FREE_TEXT * (end - start) else ""
