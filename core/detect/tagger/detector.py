"""Finds what only spelling and the words around it give away: names, addresses and some numbers."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pii.core.detect.overlaps import coverage
from pii.core.detect.tagger.networks import CLASSES, GATE_LEVEL, Networks
from pii.core.detect.tagger.pieces import Cutter
from pii.core.detect.tagger.spans import spans
from pii.core.spans import Span

CALIBRATION = "calibration.json"


class Calibration(NamedTuple):
    """Maps a span's odds to the share of such spans that were right in held-out text."""

    slope: float = 1.0
    shift: float = 0.0

    def applied(self, span: Span) -> Span:
        odds = min(max(span.score, 0.0001), 0.9999)
        score = 1 / (1 + math.exp(-self.slope * math.log(odds / (1 - odds)) - self.shift))
        return span._replace(score=round(score, 3))


class Tagger:
    """Threads can share one. A `gate_level` of 0 has the tagger read everything."""

    def __init__(self, folder: Path, gate_level: float = GATE_LEVEL) -> None:
        self._cutter, self._networks = Cutter(folder), Networks(folder)
        self._calibration = Calibration(**json.loads((folder / CALIBRATION).read_bytes()))
        self._gate_level = gate_level

    def find(self, text: str, categories: Sequence[str], settled: Sequence[Span] = ()) -> list[Span]:
        """What is `settled` is masked already, and so gives no reason to read."""
        wanted, pieces = [CLASSES.index(category) for category in categories], self._cutter.cut(text)
        if not len(pieces.ids):
            return []
        covered = np.frombuffer(coverage(len(text), settled), np.bool_)
        is_settled = covered[pieces.starts] & covered[pieces.ends - 1]
        flagged = (self._networks.gate_odds(pieces)[:, wanted].sum(1) >= self._gate_level) & ~is_settled
        if not flagged.any():
            return []
        odds = self._networks.odds(pieces, flagged)[:, wanted]
        return list(map(self._calibration.applied, spans(text, pieces, odds, categories, is_settled)))
