"""Searches a file for the pieces of a result, so that only the rows behind that result need be parsed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

_PIECE = re.compile(r"""[^\s,;|│"'`()\[\]{}<>=:\\\ufffd]+""")
_WORD = re.compile(r"[^\W\d_]{3,}")
_WIDEST_GAP, _SMALL_AUTOMATON = 3, 3000
# A piece is given up after this many hits of one sort, or of any sort.
_ENOUGH, _TOO_MANY = 2, 300
_LONG_ENOUGH_TO_BE_CUT = 6
_CELL_BORDERS = b',;|\t\r\n"=:'


class Hit(NamedTuple):
    chunk: bytes
    start: int
    piece: str


def pieces_of(result: str) -> set[str]:
    """Its words, and pairs of them: `Karen` and `Junctions` stand in many rows, and the two in few."""
    pieces: set[str] = set()
    for line in set(result.split("\n")):
        found = list(_PIECE.finditer(line))
        pieces.update(piece[0].rstrip(".…") for piece in found)
        pieces.update(word for piece in found if "@" not in piece[0] for word in _WORD.findall(piece[0]))
        near = (pair for pair in pairwise(found) if pair[1].start() - pair[0].end() <= _WIDEST_GAP)
        pieces.update(line[first.start() : second.end()].rstrip(".…") for first, second in near)
    return {piece for piece in pieces if 1 < len(piece) < 300}


def hits(chunks: Iterable[bytes], needles: dict[bytes, str]) -> Iterator[Hit]:
    """A few places for each piece. `needles` gives the piece for each spelling, in ASCII lower case."""
    taken: Counter[tuple[bytes, bool]] = Counter()
    seen: Counter[bytes] = Counter()
    wanted, automaton, wasted = list(needles), None, 0
    for chunk in chunks:
        if automaton is None or wasted > len(wanted):
            wanted = [each for each in wanted if taken[each, True] < _ENOUGH and seen[each] < _TOO_MANY]
            if not wanted:
                return
            kind = Implementation.DFA if len(wanted) < _SMALL_AUTOMATON else Implementation.ContiguousNFA
            automaton, wasted = BytesAhoCorasick(wanted, implementation=kind), 0
        found = automaton.find_matches_as_indexes(chunk.lower(), overlapping=True)
        wasted += len(found)
        for index, start, end in found:
            seen[needle := wanted[index]] += 1
            before, after = chunk[start - 1 : start], chunk[end : end + 1]
            if before.isalnum() + after.isalnum() <= (end - start >= _LONG_ENOUGH_TO_BE_CUT):
                taken[sort := (needle, before in _CELL_BORDERS and after in _CELL_BORDERS)] += 1
                if taken[sort] <= _ENOUGH:
                    yield Hit(chunk, start, needles[needle])
