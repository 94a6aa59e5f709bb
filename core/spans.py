"""Spans are the only currency between finding a value and replacing it."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """Code points `start` up to `end` of a text. A tuple, since large exports yield millions."""

    start: int
    end: int
    category: str
    rule: str
    score: float = 1.0


def replaced(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    """Takes each start, end and new text, in order."""
    pieces: list[str] = []
    position = 0
    for start, end, new in replacements:
        pieces += text[position:start], new
        position = end
    return "".join(pieces) + text[position:]


def with_category_marks(text: str, spans: Iterable[Span]) -> str:
    """For previews, which must issue no placeholder."""
    return replaced(text, ((span.start, span.end, f"[{span.category}]") for span in spans))
