"""Finds a part of a known secret, as `cut`, `fold`, `head -c` or `key[:12]` print it."""

import re
from collections.abc import Iterator
from os.path import commonprefix

from pii.core.detect.secrets.randomness import wordiness

# Any piece of 11 characters holds one window, and so do the first and the last 8.
WINDOW, _STRIDE = 8, 4
_SHORTEST_SECRET = 12
# `sk-ant-api03-` and `github_pat_` say only who issued a key.
_WORDY = 0.5
# People make passwords of these.
_WORD_OR_DATE = re.compile(r"[A-Z]?[a-z]{,9}\W?|[\d\W_]{,10}")


def windows(secret: str) -> Iterator[tuple[int, str]]:
    """Each with its offset. A passphrase has none, since its pieces are words."""
    if len(secret) >= _SHORTEST_SECRET and secret.isascii() and " " not in secret:
        last = len(secret) - WINDOW
        yield from ((at, secret[at : at + WINDOW]) for at in (*range(0, last, _STRIDE), last))


def piece_around(text: str, start: int, secret: str, offset: int) -> tuple[int, int]:
    """How far the text agrees with the secret, whose window at `offset` seems to stand at `start`."""
    before = commonprefix([text[max(start - offset, 0) : start][::-1], secret[:offset][::-1]])
    after = commonprefix([text[start : start + len(secret) - offset], secret[offset:]])
    return start - len(before), start + len(after)


def is_cut(text: str, start: int, end: int) -> bool:
    """Inside a longer word it is chance, or the header that a private key shares with its certificate."""
    piece = text[start:end]
    if len(piece) < WINDOW or text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
        return False
    return wordiness(piece) < _WORDY and not _WORD_OR_DATE.fullmatch(piece)
