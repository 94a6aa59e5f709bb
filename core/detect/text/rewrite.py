"""One pass of edits over a text, with the way back to the offsets before it."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise

Edit = tuple[int, int, str]
"""Start, end and replacement."""


class Rewrite:
    """`edits` are in order. Any that follow the end of the text append a copy of an earlier part."""

    def __init__(self, source: str, edits: Iterable[Edit], appended: Iterable[Edit] = ()) -> None:
        self._new_starts: list[int] = []
        self._origins: list[tuple[int, int, bool]] = []
        self._parts: list[str] = []
        self._length = 0
        copied_to = 0
        for start, end, replacement in edits:
            self._add(source[copied_to:start], copied_to, start)
            self._add(replacement, start, end)
            copied_to = end
        self._add(source[copied_to:], copied_to, len(source))
        for start, end, replacement in appended:
            self._add(replacement, start, end)
        self.text = "".join(self._parts)
        self._parts.clear()

    def _add(self, part: str, start: int, end: int) -> None:
        if part:
            self._new_starts.append(self._length)
            self._origins.append((start, end, len(part) == end - start))
            self._parts.append(part)
            self._length += len(part)

    def carried(self, flags: bytearray) -> bytearray:
        """Takes a flag for each character of the source, and gives one for each of the new text."""
        sizes = (end - start for start, end in pairwise([*self._new_starts, self._length]))
        return bytearray().join(
            flags[start:end] if in_step else bytes([all(flags[start:end])]) * size
            for (start, end, in_step), size in zip(self._origins, sizes, strict=True)
        )

    def start_before(self, start: int) -> int:
        index = bisect_right(self._new_starts, start) - 1
        origin, _, in_step = self._origins[index]
        return origin + start - self._new_starts[index] if in_step else origin

    def end_before(self, end: int) -> int:
        index = bisect_right(self._new_starts, end - 1) - 1
        origin, origin_end, in_step = self._origins[index]
        return origin + end - self._new_starts[index] if in_step else origin_end


def removed_at(edits: Iterable[Edit]) -> list[int]:
    """The positions in the new text at which something was taken out with nothing in its place."""
    positions, shrunk = [], 0
    for start, end, replacement in edits:
        if not replacement:
            positions.append(start - shrunk)
        shrunk += end - start - len(replacement)
    return positions
