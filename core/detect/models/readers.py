"""The object that lives in the models' child process."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pii.core.detect.models.guesses import Guess, Reader
from pii.core.detect.models.names import NameTagger
from pii.core.detect.models.privacy import PrivacyTagger
from pii.core.detect.models.runtime import Tagging

_FLOOR = 0.02
# Beside a sure piece, one with less than this share of its probability is not part of the value.
_CORE = 0.25


class Readers:
    def __init__(self, folder: Path) -> None:
        with ThreadPoolExecutor(1) as beside:
            names, privacy = beside.submit(NameTagger, folder), PrivacyTagger(folder)
        self._taggers: dict[Reader, NameTagger | PrivacyTagger] = {
            "privacy": privacy,
            "names": names.result(),
        }

    def read(self, reader: Reader, texts: Sequence[str]) -> list[list[Guess]]:
        tagger = self._taggers[reader]
        return [decode(tagging, tagger.kinds, tagger.openers) for tagging in tagger.tag(texts)]


def decode(tagging: Tagging, kinds: Sequence[str], openers: Sequence[bool]) -> list[Guess]:
    """Runs of pieces that are probably a value. A run's score is that of its surest piece."""
    labels = tagging.probabilities[:, 1:].reshape(-1, len(kinds), len(openers))
    by_kind = labels.sum(axis=2)
    guesses = []
    for index in np.flatnonzero(by_kind.max(axis=0) >= _FLOOR).tolist():
        shares = by_kind[:, index]
        for first, after in _runs(shares >= _FLOOR):
            peak = shares[first:after].max()
            for start, end in _runs(shares[first:after] >= peak * _CORE):
                start, end = first + start, first + end
                place = int(tagging.starts[start]), int(tagging.ends[end - 1])
                guesses.append(Guess(*place, kinds[index], float(shares[start:end].max())))
    return guesses


def _runs(flags: NDArray[np.bool_]) -> list[list[int]]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
