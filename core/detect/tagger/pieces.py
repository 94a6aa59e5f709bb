"""Cuts text into the pieces that the networks read. Training uses the same code.

A word's pieces do not depend on what stands around it. Spacing and letter case are given apart, as features.
"""

import re
import unicodedata
from array import array
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from pii.core.detect.word_lists import WordLists

FILE = "pieces.model"
FIRST, UNKNOWN, RANDOM = "<s>", "\ufffd", "<mask>"
"""The pieces for the start of a window, a character that has none, and a hash or the like."""
_UNKNOWN_ID, _RANDOM_ID = 1, 2
WORD_START = "▁"


class Gap(IntEnum):
    """What lies before a piece. The last two continue a word."""

    NONE, SPACE, WIDE, LINE, PARAGRAPH, NEXT_PART, SAME_PART = range(7)


class Shape(IntEnum):
    """Numbers take the values from `DIGITS` up, by their length."""

    SIGN, LOWER, TITLE, UPPER, CASELESS, DIGITS = range(6)


_MOST_DIGITS, _MOST_PIECES = 15, 8
_REMEMBERED = 20_000
GAPS, SHAPES = len(Gap), Shape.DIGITS + _MOST_DIGITS

_CHUNK = re.compile(r"\s*+(?:[^\s!-/:-@\[-`{-~]{1,64}|-+|=+|\*+|#+|\.+|/+|`+|\S)")
# These run over a chunk's kinds of character: see `_kind`.
_PART = re.compile(r"(?P<random>(?=[Aa]*0+[Aa]+0+[Aa]+0)[Aa0]{12,})|A+(?!a)|A?a+|0+|x+|(?P<run>[hk]+)|\.")
_SPACELESS = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)


class Pieces(NamedTuple):
    ids: NDArray[np.int32]
    features: NDArray[np.int32]
    """For each piece its gap, its shape and the lists that hold its word."""
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


class Cutter:
    """Threads can share one."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = SentencePieceProcessor(model_proto=(folder / FILE).read_bytes())
        self._word_start = self._tokenizer.piece_to_id(WORD_START)
        self._id_of = lru_cache(_REMEMBERED)(self._tokenizer.piece_to_id)
        self._rows = lru_cache(_REMEMBERED)(self._rows_of_chunk)
        self._spelled = lru_cache(_REMEMBERED)(self._best_spelling)
        self._word = lru_cache(_REMEMBERED)(self._pieces_of_word)
        self._holding = lru_cache(_REMEMBERED)(WordLists(folder).holding)

    def cut(self, text: str) -> Pieces:
        packed = b"".join(map(self._rows, _CHUNK.findall(text.rstrip())))
        rows = np.frombuffer(packed, np.int32).reshape(-1, 6)
        ends = rows[:, 4].cumsum()
        features = rows[:, 1:4].copy()
        features[:1, 0] = Gap.LINE
        return Pieces(rows[:, 0], features, ends - rows[:, 5], ends)

    def _rows_of_chunk(self, spaced: str) -> bytes:
        """Six numbers a piece: its id, its three features, how far it moves on, and the size of its part."""
        chunk = spaced.lstrip()
        space = spaced[: len(spaced) - len(chunk)]
        rows, gap, skipped, joins = array("i"), _gap(space), len(space), False
        for part, ids, shape, is_word in self._parts(chunk):
            lists = self._holding(part) if Shape.SIGN < shape < Shape.DIGITS else 0
            gap = Gap.NEXT_PART if joins and is_word else gap
            rows.extend((ids[0], gap, shape, lists, skipped + len(part), len(part)))
            for each in ids[1:_MOST_PIECES]:
                rows.extend((each, Gap.SAME_PART, shape, lists, 0, len(part)))
            gap, skipped, joins = Gap.NONE, 0, is_word
        return rows.tobytes()

    def _parts(self, chunk: str) -> Iterator[tuple[str, list[int], int, bool]]:
        """`userId7` has three. Each comes with its pieces, its shape, and whether it joins into a word."""
        if chunk.isascii() and not chunk[0].isalnum():
            yield chunk, self._encode(chunk[0]), Shape.SIGN, False
            return
        for match in _PART.finditer("".join(map(_kind, chunk))):
            part, kinds = chunk[match.start() : match.end()], match[0]
            if match["random"]:
                yield part, [_RANDOM_ID], Shape.SIGN, True
            elif match["run"]:
                yield from self._run(part, WORD_START * (kinds[0] == "k" and not match.start()))
            elif kinds[0] == "0":
                ids = self._word(part)
                ids = ids if len(ids) == 1 else self._word(part[:2])
                yield part, ids[:1], Shape.DIGITS + min(len(part), _MOST_DIGITS) - 1, True
            elif kinds == ".":
                yield part, self._encode(unicodedata.normalize("NFKC", part))[:1], Shape.SIGN, False
            else:
                yield part, self._spelled(part), _letter_case(kinds), True

    def _run(self, run: str, prefix: str) -> Iterator[tuple[str, list[int], int, bool]]:
        """Where no space ends a word, each piece stands for itself."""
        known = "".join(UNKNOWN if self._id_of(each) == _UNKNOWN_ID else each for each in run)
        start = 0
        # The tokenizer would give one piece for several unknown characters.
        for each in chain.from_iterable(
            map(self._encode, re.findall(f"{UNKNOWN}|[^{UNKNOWN}]+", prefix + known))
        ):
            if size := len(self._tokenizer.id_to_piece(each).lstrip(WORD_START)):
                yield run[start : start + size], [each], Shape.CASELESS, False
                start += size

    def _best_spelling(self, word: str) -> list[int]:
        """The spelling with the fewest pieces is the one that the pretrained vectors know best."""
        if len(ids := self._pieces_of_word(word)) == 1:
            return ids
        others = (form for form in dict.fromkeys((word.title(), word.lower())) if form != word)
        return min([ids, *map(self._pieces_of_word, others)], key=len)

    def _pieces_of_word(self, word: str) -> list[int]:
        ids = self._encode(WORD_START + unicodedata.normalize("NFKC", word))
        return ids[1:] if ids[0] == self._word_start and ids[1:] else ids

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text.encode(errors="replace"))
        return ids


@cache
def _kind(character: str) -> str:
    """`A`, `a`, `0`; `x` without case; `k` Korean; `h` a script without spaces; `.` a sign."""
    category = unicodedata.category(character)
    if category == "Nd":
        return "0"
    if category[0] not in "LM" or "\ufe00" <= character <= "\ufe0f":
        return "."
    if "가" <= character <= "힣":
        return "k"
    if _SPACELESS.match(character):
        return "h"
    return "A" if character.isupper() else "a" if character.islower() or character < "\u0370" else "x"


def _letter_case(kinds: str) -> Shape:
    if kinds[0] == "A":
        return Shape.UPPER if kinds.startswith("AA") else Shape.TITLE
    return Shape.LOWER if kinds[0] == "a" else Shape.CASELESS


def _gap(space: str) -> Gap:
    if lines := space.count("\n"):
        return Gap.LINE if lines == 1 else Gap.PARAGRAPH
    return Gap.NONE if not space else Gap.SPACE if len(space) == 1 and space != "\t" else Gap.WIDE
