"""Readers that pair values with their labels. None needs a whole or valid document."""

from operator import itemgetter

from pii.core.detect.fields import aligned, literals, markup, pairs, tables, tuples
from pii.core.detect.fields.field import Field
from pii.core.detect.fields.relabel import relabelled
from pii.core.detect.text.normalise import Normalised

__all__ = ["Field", "read_fields"]

_READERS = (
    pairs.read,
    pairs.read_sql_lists,
    tables.read,
    aligned.read,
    tuples.read,
    markup.read,
    literals.read,
)


def read_fields(source: Normalised) -> list[Field]:
    fields = sorted((field for read in _READERS for field in read(source)), key=itemgetter(1))
    named = list(relabelled(source.text, fields))
    return sorted(fields + named, key=itemgetter(1)) if named else fields
