"""A value and the label that a structure gives it."""

from typing import NamedTuple


class Field(NamedTuple):
    """A tuple, since large exports yield millions."""

    label: str
    """As written. In running text it is the last few words before the colon."""
    start: int
    end: int
    quoted: bool = False
    cell: bool = False
    """The label is the header of a column."""
