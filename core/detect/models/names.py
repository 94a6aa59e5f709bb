"""Runs dslim/distilbert-NER, which knows people, organisations and places in English prose."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pii.core.detect.models.catalog import NAMES
from pii.core.detect.models.runtime import HIDDEN, Network, Tagging, Window, windows

_UNKNOWN, _START, _END = 100, 101, 102
_WINDOW_TOKENS = 254
_MARGIN = 32
_CALL_TOKENS = 512
_PADDING_TOKENS = 16
_WORD = re.compile(r"[^\W_]+|\S")


class NameTagger:
    """Label 0 is outside. Each kind then has two: begin and inside. A word has its first token's label."""

    kinds = ("person", "organization", "place", "other")
    openers = (True, False)

    def __init__(self, folder: Path) -> None:
        self._network = Network(NAMES, folder, prepack=True)
        self._spell = lru_cache(1 << 15)(lambda word: self._network.encode(word) or [_UNKNOWN])

    def tag(self, texts: Sequence[str]) -> list[Tagging]:
        """No text may be blank or hold a lone surrogate."""
        words = [list(_WORD.finditer(text)) for text in texts]
        spellings = [[self._spell(word[0]) for word in found] for found in words]
        pieces = [
            window
            for at, spelt in enumerate(spellings)
            for window in windows(at, [token for word in spelt for token in word], _WINDOW_TOKENS, _MARGIN)
        ]
        answers: dict[int, NDArray[np.float32]] = {}
        for call in _calls(pieces):
            answers.update(zip(call, self._run([pieces[at].tokens for at in call]), strict=True))
        parts: list[list[NDArray[np.float32]]] = [[] for _ in texts]
        for at, window in enumerate(pieces):
            parts[window.text].append(answers[at][window.kept])
        return [_by_word(*each) for each in zip(words, spellings, parts, strict=True)]

    def _run(self, texts: Sequence[list[int]]) -> list[NDArray[np.float32]]:
        tokens = np.zeros((len(texts), max(map(len, texts)) + 2), np.int64)
        for row, text in zip(tokens, texts, strict=True):
            row[: len(text) + 2] = [_START, *text, _END]
        mask = np.where(tokens == 0, HIDDEN, np.float32(0))[:, None, None]
        inputs = {"tokens": tokens, "positions": np.arange(tokens.shape[1]), "mask": mask}
        rows = self._network.probabilities(inputs)
        return [row[1 : len(text) + 1] for row, text in zip(rows, texts, strict=True)]


def _calls(pieces: Sequence[Window]) -> Iterator[list[int]]:
    """Indices of windows of about one length, since each is padded to the longest in its call."""
    call: list[int] = []
    padding = 0
    for at in sorted(range(len(pieces)), key=lambda at: -len(pieces[at].tokens)):
        width = len(pieces[call[0] if call else at].tokens)
        padding += width - len(pieces[at].tokens)
        if padding > _PADDING_TOKENS or (len(call) + 1) * width > _CALL_TOKENS:
            yield call
            call, padding = [], 0
        call.append(at)
    if call:
        yield call


def _by_word(
    words: Sequence[re.Match[str]], spellings: Sequence[list[int]], parts: Sequence[NDArray[np.float32]]
) -> Tagging:
    starts, ends = np.array([word.span() for word in words]).T
    first_tokens = np.cumsum([0, *map(len, spellings[:-1])])
    return Tagging(starts, ends, np.concatenate(parts)[first_tokens])
