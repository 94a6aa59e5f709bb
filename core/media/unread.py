"""Finds the parts of a line that OCR did not really read. No detector has checked them."""

import re
from collections.abc import Iterator

import numpy as np

from pii.core.media.networks import Pixels, Reading
from pii.core.media.pieces import UNREADABLE, Piece
from pii.core.media.scripts import FOREIGN, NOTHING, READABLE

LEGIBLE = 0.75
# Likelihoods. A part needs a core of this much in all, and reaches as far as a doubt remains.
CORE, DOUBT = 3.2, 0.15
# In line heights.
CHARACTER_REACH, SHORTEST_ILLEGIBLE_LINE, MARGIN = 0.8, 2.5, 0.25

_WORD = re.compile(r"[0-9A-Za-zÀ-ώḀ-ỿ_@.+/-]+|\S")
_GREEK = re.compile("[Ά-ώ]")
# A Cyrillic or Greek word of these letters has the very same pixels as a Latin one.
_LOOK_ALIKES = re.compile(r"[ABCEHIKMOPTXY]{3,}|[ABCEHIKMOPTXY3]?[aceopxyrëBHKMT]{2,}[à-ž]?")


def unread_parts(reading: Reading) -> tuple[list[tuple[float, float]], list[int]]:
    """Where each starts and ends along the box, and the indices of the characters outside them."""
    box, likelihood = reading.box, _likelihood(reading)
    step = box.width / len(likelihood)
    unread, read = np.zeros((2, len(likelihood)), bool)
    for start, end in _runs(likelihood > DOUBT):
        part = likelihood[start:end]
        unread[start:end] = part[part > 0.5].sum() >= CORE
    # Words go or stay whole, since half of a key or an address would no longer be found.
    words = [range(*word.span()) for word in _WORD.finditer(reading.text)]
    for _ in range(2):  # A word that goes can take the one before it along.
        words = [word for word in words if not _mark_if_foreign(reading, word, likelihood, unread)]
    for word in words:
        whole = _around(reading, word, 1)
        read[whole] = likelihood[whole] < 0.5
    kept = [index for word in words for index in word]
    writing = (reading.kinds[:, NOTHING] < 0.5) & ~unread
    is_long = writing.sum() * step > SHORTEST_ILLEGIBLE_LINE * box.height
    if kept and is_long and np.take(reading.confidences, kept).mean() < LEGIBLE:
        return [(0, box.width)], []
    return list(_widened(unread & ~read, read, step, MARGIN * box.height)), kept


def without_look_alikes(pieces: list[Piece]) -> list[Piece]:
    """A cell that could be Cyrillic or Latin goes with the unread cells above or below it."""
    unread = [
        piece.box for piece in pieces if piece.text == UNREADABLE and piece.box.width > 2 * piece.box.height
    ]

    def is_doubtful(piece: Piece) -> bool:
        offsets = ((box.origin - piece.box.origin) / piece.box.direction / piece.box.height for box in unread)
        is_alike = all(map(_LOOK_ALIKES.fullmatch, piece.text.split()))
        return is_alike and any(abs(offset.real) < 1 and abs(offset.imag) < 5 for offset in offsets)

    return [Piece(UNREADABLE, piece.box) if is_doubtful(piece) else piece for piece in pieces]


def _likelihood(reading: Reading) -> Pixels:
    """For each step, that it holds another script, or writing for which no character came out."""
    skipped, reach = np.ones(len(reading.kinds), bool), CHARACTER_REACH * reading.box.height
    for letter, centre in zip(reading.text, reading.centres, strict=True):
        if not letter.isspace():
            skipped[reading.step_at(max(centre - reach, 0)) : reading.step_at(centre + reach) + 1] = False
    return np.asarray(reading.kinds[:, FOREIGN] + reading.kinds[:, READABLE] * skipped)


def _mark_if_foreign(reading: Reading, word: range, likelihood: Pixels, unread: Pixels) -> bool:
    text, steps = reading.text[word.start : word.stop], [reading.step_at(reading.centres[at]) for at in word]
    is_beside = unread[_around(reading, word, 6)].any()
    if _LOOK_ALIKES.fullmatch(text):
        is_foreign = is_beside or (len(text) > 4 and likelihood[_around(reading, word, 3)].max() > 0.5)
    else:
        is_foreign = (
            (unread[steps].mean() >= 0.5 and likelihood[steps].mean() > 0.4)
            or (text.isalpha() and (likelihood * unread)[steps].max() > 0.7)
            or (text.isalpha() and len(text) > 3 and _GREEK.search(text))
            or (is_beside and len(text) < 8 and min(reading.confidences[at] for at in word) < LEGIBLE)
        )
    unread[_around(reading, word, 1)] |= bool(is_foreign)
    return bool(is_foreign)


def _around(reading: Reading, word: range, reach: int) -> slice:
    """The word's steps, and some more on each side."""
    first, last = (reading.step_at(reading.centres[index]) for index in (word[0], word[-1]))
    return slice(max(first - reach, 0), last + reach + 1)


def _widened(unread: Pixels, read: Pixels, step: float, margin: float) -> Iterator[tuple[float, float]]:
    """One part for all that is unread between two words that were read."""
    for start, end in _runs(~read):
        if len(steps := start + np.flatnonzero(unread[start:end])) > 1:
            left, right = float(steps[0] * step - margin), float((steps[-1] + 1) * step + margin)
            yield max(left, start * step), min(right, end * step)


def _runs(flags: Pixels) -> Iterator[tuple[int, int]]:
    return (run.span() for run in re.finditer(b"\1+", flags.tobytes()))
