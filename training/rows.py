"""A labelled text: what every source of training data yields."""

from typing import Literal, NamedTuple

Kind = Literal[
    "person", "username", "address", "organization", "date", "phone", "account", "place", "product", "other"
]
"""`other` is a name of unknown kind that is no person's."""


class Label(NamedTuple):
    """Code points `start` up to `end`."""

    start: int
    end: int
    kind: Kind


class Row(NamedTuple):
    text: str
    labels: tuple[Label, ...] = ()
    """Sorted, and not overlapping."""
    unlabelled: frozenset[Kind] = frozenset()
    """Kinds that may stand in the text without a label. The loss leaves them open."""
