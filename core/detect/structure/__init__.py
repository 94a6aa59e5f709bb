"""Readers that pair values with their labels. None needs a whole or valid document."""

from operator import itemgetter

from pii.core.detect.normalise import Normalised
from pii.core.detect.structure import pairs
from pii.core.detect.structure.field import Field

__all__ = ["Field", "read_fields"]

_READERS = (pairs.read,)


def read_fields(source: Normalised) -> list[Field]:
    return sorted((field for read in _READERS for field in read(source)), key=itemgetter(1))
