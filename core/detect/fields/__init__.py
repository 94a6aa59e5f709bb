"""Readers that pair values with their labels. None needs a whole or valid document."""

from operator import itemgetter

from pii.core.detect.fields import aligned, captions, literals, markup, pairs, relabel, tables, tuples
from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised

__all__ = ["Field", "read_fields"]

_READERS = (pairs.read, tables.read, aligned.read, tuples.read, markup.read, literals.read)


def read_fields(source: Normalised) -> list[Field]:
    text = source.text
    fields = sorted((field for read in _READERS for field in read(source)), key=itemgetter(1))
    fields = captions.without_captions(text, fields)
    named = [*relabel.by_neighbour(text, fields), *relabel.by_parent(text, fields)]
    return sorted(fields + named, key=itemgetter(1)) if named else fields
