"""Turns the tagger's odds for each piece into scored spans of whole words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pii.core.detect.tagger.networks import Flags, Odds, runs
from pii.core.detect.tagger.pieces import Gap, Pieces, Shape
from pii.core.detect.word_lists import Listed
from pii.core.spans import Span

RULE = "tagger"
_EDGE = 0.18
"""A span takes in the neighbouring words down to these odds, since half a name is a leak."""
_AGREEMENT = 2
_NUMBERS = ("phone", "account")
# Scripts print these beside names, and a masked one hides the script's answer.
_CONSTANT = re.compile(r"(?:True|False|None)\b")
# A span holds the value only, so it stops at whatever parts cells and strings.
_BETWEEN_DELIMITERS = re.compile(r"""(?:[^"`|;<>{}\[\]=\\\t\n,']|,(?= )|(?<=\w)'(?=\w))++""")


def spans(text: str, pieces: Pieces, odds: Odds, kinds: Sequence[str], settled: Flags) -> Iterator[Span]:
    """`odds` has a column for each of `kinds`. They add up: a value of doubtful kind is still a value.

    A span's score is its highest odds on a word that is not `settled`, so it must add something to count.
    """
    firsts = np.flatnonzero(pieces.features[:, 0] < Gap.NEXT_PART)
    bounds = np.append(firsts, len(odds))
    by_word = np.add.reduceat(odds, firsts) / np.diff(bounds)[:, None]
    starts, ends = pieces.starts[firsts], pieces.ends[bounds[1:] - 1]
    total = by_word.sum(1) * ~np.isin(starts, [found.start() for found in _CONSTANT.finditer(text)])
    is_settled = np.logical_and.reduceat(settled, firsts)
    scores = np.where(is_settled, 0, _agreed(total, pieces, firsts))
    has_digits = np.logical_or.reduceat(pieces.features[:, 1] >= Shape.DIGITS, firsts)
    # Its neighbours have a say in a word's kind, so that `de` does not split a name.
    around = np.pad(by_word, ((1, 1), (0, 0)))
    kind_of = (around[:-2] + 1.5 * by_word + around[2:]).argmax(1)
    for run in runs(total >= _EDGE):
        for kind, group in groupby(range(*run), kind_of.item):
            words = list(group)
            # A word beside a number that a rule has found is its label.
            is_labelled = kinds[kind] in _NUMBERS and is_settled[words].any()
            score = float((scores[words] * (has_digits[words] | (not is_labelled))).max())
            for part in _BETWEEN_DELIMITERS.finditer(text, starts[words[0]], ends[words[-1]]):
                start, end = _without_signs(text, *part.span())
                # One small letter, as in `e.g.`, names nobody.
                if score and end - start > text[start:end].islower():
                    yield Span(start, end, kinds[kind], RULE, score)


def _agreed(odds: Odds, pieces: Pieces, firsts: NDArray[np.intp]) -> Odds:
    """A rare word has one meaning in a text, so a doubtful guess yields to the word's other mentions."""
    spelling = np.add.reduceat(pieces.ids.astype(np.int64) ** 3, firsts)
    _, same, mentions = np.unique(spelling, return_inverse=True, return_counts=True)
    support = (
        np.minimum((np.bincount(same, odds) / mentions)[same] / np.maximum(odds, _EDGE), 1) ** _AGREEMENT
    )
    _, shapes, lists = pieces.features[firsts].T
    is_rare = (shapes >= Shape.LOWER) & (shapes <= Shape.UPPER) & (lists & Listed.ORDINARY == 0)
    weighed = odds * np.where(is_rare, support, 1)
    return weighed / (weighed + np.maximum(1 - odds, 1e-4))


def _without_signs(text: str, start: int, end: int) -> tuple[int, int]:
    """A phone keeps its `+`, and a bracket stays with its partner."""
    first, last = start, end
    while start < end and unicodedata.category(text[start])[0] not in "LMN":
        start += 1
    while start < end and unicodedata.category(text[end - 1])[0] not in "LMN":
        end -= 1
    unclosed = text.count("(", start, end) - text.count(")", start, end)
    start -= start > first and start < end and text[start - 1] == "+"
    start -= start > first and unclosed < 0 and text[start - 1] == "("
    return start, end + (end < last and unclosed > 0 and text[end] == ")")
