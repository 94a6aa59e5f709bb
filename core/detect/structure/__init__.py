"""Readers that pair values with their labels. None needs a whole or valid document."""

from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter

from pii.core.detect.normalise import Normalised
from pii.core.detect.structure import aligned, markup, pairs, tables, tuples
from pii.core.detect.structure.field import Field

__all__ = ["Field", "read_fields"]

_READERS = (pairs.read, pairs.read_sql_lists, tables.read, aligned.read, tuples.read, markup.read)
_NAMING = frozenset(("name", "key", "field", "label", "param", "parameterkey", "attribute"))
_VALUES = frozenset(("value", "Value", "VALUE", "val", "ParameterValue"))


def read_fields(source: Normalised) -> list[Field]:
    fields = sorted((field for read in _READERS for field in read(source)), key=itemgetter(1))
    named = list(_named_by_neighbour(source.text, fields))
    return sorted(fields + named, key=itemgetter(1)) if named else fields


def _named_by_neighbour(text: str, fields: list[Field]) -> Iterator[Field]:
    """`name: DB_PASSWORD` followed by `value: x`."""
    for naming, field in pairwise(fields):
        if field.label in _VALUES and naming.label.lower() in _NAMING and naming.end - naming.start <= 80:
            yield field._replace(label=text[naming.start : naming.end])
