"""Spans are the only currency between finding a value and replacing it."""

from collections.abc import Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """Code points `start` up to `end` of a text. A tuple, since large exports yield millions."""

    start: int
    end: int
    category: str
    rule: str
    score: float = 1.0


def with_category_marks(text: str, spans: Sequence[Span]) -> str:
    """For previews, which must issue no placeholder."""
    for span in reversed(spans):
        text = f"{text[: span.start]}[{span.category}]{text[span.end :]}"
    return text
