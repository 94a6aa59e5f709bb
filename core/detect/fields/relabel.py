"""Values whose own label says nothing, and that another field names."""

import re
from collections.abc import Iterator

from pii.core.detect.fields.field import Field
from pii.core.detect.vocabulary import phrases

_NAMING = frozenset(phrases("name, key, field, label, param, parameterkey, attribute, system, type"))
_VALUES = frozenset(phrases("value, Value, VALUE, val, ParameterValue"))
# How DynamoDB, Firestore, OpenTelemetry and MongoDB state a value's type.
_WRAPPERS = _VALUES | set(phrases("S, N, stringValue, integerValue, intValue, $date, $numberLong"))
_LONGEST_LABEL = 80
_FIELDS_BACK = 3
_NEXT_RECORD = re.compile(r"\}|<(?!/|[vV]alue>)|- |\n\n")
_PARENT = re.compile(r"([\w.-]++):\n ++value: [\"']?\Z")


def relabelled(text: str, fields: list[Field]) -> Iterator[Field]:
    for index, field in enumerate(fields):
        if field.label not in _WRAPPERS:
            continue
        if index and text[fields[index - 1].start] == "{" and text[field.start] != "{":
            index -= 1
            field = field._replace(label=fields[index].label)
            yield field
        if field.label in _VALUES:
            names = _names_around(
                text, field, fields[max(index - _FIELDS_BACK, 0) : index], fields[index + 1 : index + 2]
            )
            yield from (field._replace(label=name) for name in names)


def _names_around(text: str, field: Field, before: list[Field], after: list[Field]) -> Iterator[str]:
    """`name: DB_PASSWORD` in the same record as `value: x`, or the key that it stands under."""
    if parent := _PARENT.search(text[max(field.start - _LONGEST_LABEL, 0) : field.start]):
        yield parent[1]
    yield from list(_names_among(text, field, before)) or _names_among(text, field, after)


def _names_among(text: str, field: Field, others: list[Field]) -> Iterator[str]:
    for naming in others:
        if naming.label.lower() in _NAMING and naming.end - naming.start <= _LONGEST_LABEL:
            between = min(naming.end, field.end), max(naming.start, field.start)
            if not _NEXT_RECORD.search(text, *between):
                yield text[naming.start : naming.end]
