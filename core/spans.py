"""Spans are the only currency between finding a value and replacing it."""

from typing import NamedTuple


class Span(NamedTuple):
    """Code points `start` up to `end` of a text. A tuple, since large exports yield millions."""

    start: int
    end: int
    category: str
    rule: str
    score: float = 1.0
