"""Searches a file for the pieces of a result, so that only the rows behind that result need be parsed."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

_PIECE = re.compile(r"""[^\s,;|│"'`()\[\]{}<>=:\\\ufffd]+""")
# For values that a command joined with another sign: words, what stands between such signs, and dates.
_INSIDE = [re.compile(it) for it in (r"[^\W\d_]{3,}", r"[^/~#+*_]{4,}", r"\d\d?/\d\d?/\d{4}")]
# A lone email is searched for whole, since its domain stands in most rows.
_ONE_EMAIL = re.compile(r"[^@/~#*]+@[^@/~#+*]+")
_WIDEST_GAP, _REACH, _SMALL_AUTOMATON = 3, 500, 3000
# A piece is given up after this many hits of one sort, or of any sort.
_ENOUGH, _TOO_MANY = 2, 300
_LONG_ENOUGH_TO_BE_CUT = 6
_CELL_BORDERS = b',;|\t\r\n"=:'


class Hit(NamedTuple):
    chunk: bytes
    start: int
    piece: str


def pieces_by_line(result: str) -> dict[str, set[str]]:
    return {line: _pieces(line) for line in set(map(str.strip, result.split("\n")))}


def _pieces(line: str) -> set[str]:
    """Its words, and pairs of them: `Karen` and `Junctions` stand in many rows, and the two in few."""
    found = list(_PIECE.finditer(line))
    near = (pair for pair in pairwise(found) if pair[1].start() - pair[0].end() <= _WIDEST_GAP)
    pieces = [piece[0] for piece in found] + [line[first.start() : second.end()] for first, second in near]
    joined = (piece[0] for piece in found if not _ONE_EMAIL.fullmatch(piece[0]))
    pieces += (it for piece in joined for kind in _INSIDE for it in kind.findall(piece))
    return {piece.rstrip(".…") for piece in pieces if 1 < len(piece) < 300} - {""}


def _spellings(piece: str, encoding: str) -> set[bytes]:
    """How it may stand in a file, with its ASCII letters in lower case."""
    forms = (
        [piece]
        if piece.isascii()
        else [piece, piece.title(), json.dumps(piece)[1:-1], json.dumps(piece.title())[1:-1]]
    )
    return {form.encode(encoding, "replace").lower() for form in forms}


def line_at(chunk: bytes, position: int) -> bytes:
    before, after = chunk[max(position - _REACH, 0) : position], chunk[position : position + _REACH]
    return before.rpartition(b"\n")[2] + after.partition(b"\n")[0]


def hits(chunks: Iterable[bytes], pieces: dict[str, set[str]], encoding: str) -> Iterator[Hit]:
    """A few places for each piece. A row that the result holds whole needs no more than one."""
    taken: Counter[tuple[bytes, bool]] = Counter()
    seen: Counter[bytes] = Counter()
    open_lines, needles = dict(pieces), {}
    automaton, wasted = None, 0
    for chunk in chunks:
        if automaton is None or wasted > len(needles):
            spelled = (
                (it, piece)
                for piece in set().union(*open_lines.values())
                for it in _spellings(piece, encoding)
            )
            needles = {
                it: piece for it, piece in spelled if taken[it, True] < _ENOUGH and seen[it] < _TOO_MANY
            }
            if not (wanted := list(needles)):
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
                    open_lines.pop(line_at(chunk, start).decode(encoding, "replace").strip(), None)
