"""Which lists hold a word. The tagger takes that as one hint among others."""

import mmap
from bisect import bisect_left
from enum import IntEnum
from pathlib import Path
from zlib import crc32

DATA = Path(__file__).parent / "tagger" / "data"
"""The lists are built with the tagger, and lie beside it."""
FILE = "word_lists.bin"


class Listed(IntEnum):
    """One bit each. An `IntFlag` would make every test of a bit ten times slower."""

    GIVEN_NAME = 1
    SURNAME = 2
    SOFTWARE = 4
    COMPANY = 8
    STREET_WORD = 16
    ORDINARY = 32
    """Mostly written in lower case, in some language."""
    FREQUENT = 64


BITS = len(Listed)


def key(word: str) -> int:
    """The word's hash, with the low bits left free for its lists."""
    return crc32(word.lower().encode(errors="replace")) << BITS


class WordLists:
    """The file holds sorted 64-bit entries, and ends with one above every key."""

    def __init__(self, folder: Path = DATA) -> None:
        with (folder / FILE).open("rb") as file:
            self._entries = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)).cast("q")

    def holding(self, word: str) -> int:
        """The bits of `Listed`."""
        wanted = key(word)
        bits = self._entries[bisect_left(self._entries, wanted)] - wanted
        return bits if bits < 1 << BITS else 0
