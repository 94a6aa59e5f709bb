"""Finds what only spelling and the words around it give away: names, addresses and some numbers."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pii.core.detect.tagger.networks import CLASSES, CONTEXT, GATE_LEVEL, Flags, Networks, Odds, widened
from pii.core.detect.tagger.pieces import GAPS, SHAPES, Cutter, Pieces, Shape
from pii.core.detect.tagger.spans import spans
from pii.core.spans import Span

CALIBRATION = "calibration.json"
_SAMPLES, _SHORT_TEXT = 2, 250
_FAINT_DOUBT, _DOUBT, _LIKELY = 0.03, 0.1, 0.5


class Calibration(NamedTuple):
    """Maps a span's odds to its score. It is fitted on held-out text."""

    slope: float = 1.0
    shift: float = 0.0

    def applied(self, span: Span) -> Span:
        odds = min(max(span.score, 0.0001), 0.9999)
        score = 1 / (1 + math.exp(-self.slope * math.log(odds / (1 - odds)) - self.shift))
        return span._replace(score=round(score, 3))


class Begun(NamedTuple):
    """A text that the gate is reading."""

    text: str
    pieces: Pieces
    gate_odds: Callable[[], Odds]


class Tagger:
    """Threads can share one."""

    def __init__(self, folder: Path) -> None:
        self._cutter, self._networks = Cutter(folder), Networks(folder)
        self._calibration = Calibration(**json.loads((folder / CALIBRATION).read_bytes()))

    def begin(self, text: str) -> Begun:
        pieces = self._cutter.cut(text)
        return Begun(text, pieces, self._networks.gate_odds(pieces))

    def find(self, begun: Begun, categories: Sequence[str], settled: bytes | bytearray = b"") -> list[Span]:
        """`settled` flags what a rule or a header has decided, which gives no reason to read."""
        text, pieces, gate_odds = begun
        if not len(pieces.ids):
            return []
        wanted = [CLASSES.index(category) for category in categories]
        covered = np.frombuffer(settled or bytes(len(text)), np.bool_)
        is_settled = covered[pieces.starts] & covered[pieces.ends - 1]
        suspicion = gate_odds()[:, wanted].sum(1)
        flagged = (suspicion >= GATE_LEVEL) & ~is_settled & (pieces.features[:, 1] != Shape.SIGN)
        if not flagged.any():
            return []
        # Tables and logs repeat themselves, so the most suspect of each kind stand for the rest.
        kinds = _kinds(pieces, is_settled)
        first = _most_suspect(kinds, suspicion, flagged)
        odds = self._odds(pieces, first, suspicion, wanted)
        unread = ~odds.any(1)
        rest = flagged & unread & np.isin(kinds, kinds[flagged & (odds.sum(1) >= _DOUBT)])
        if rest.any():
            odds[unread] = self._odds(pieces, rest, suspicion, wanted)[unread]
        return list(map(self._calibration.applied, spans(text, pieces, odds, categories, is_settled)))

    def _odds(self, pieces: Pieces, chosen: Flags, suspicion: Odds, wanted: list[int]) -> Odds:
        networks = self._networks
        # Most faint flags are nothing, which a few words show. Only in a long text is that worth the risk.
        is_faint = chosen & (suspicion < _DOUBT) & (len(chosen) > _SHORT_TEXT)
        odds = networks.odds(pieces, chosen, is_faint)[:, wanted]
        again = is_faint & ~widened(chosen & ~is_faint, CONTEXT // 2) & (odds.sum(1) >= _FAINT_DOUBT)
        if again.any():
            odds = _higher(odds, networks.odds(pieces, again, ~again)[:, wanted])
        # The tagger can overlook a name among code. If the gate disagrees, it reads that line alone.
        disputed = chosen & (suspicion >= _LIKELY) & (odds.sum(1) < _LIKELY)
        if disputed.any():
            odds = _higher(odds, (odds + networks.odds_in_line(pieces, disputed)[:, wanted]) / 2)
        return odds


def _higher(odds: Odds, other: Odds) -> Odds:
    return np.where((other.sum(1) > odds.sum(1))[:, None], other, odds)


def _kinds(pieces: Pieces, is_settled: Flags) -> NDArray[np.int64]:
    """Equal for the same piece between the same neighbours. Numbers of one length count as the same."""
    gaps, shapes, _ = pieces.features.T.astype(np.int64)
    own = (np.where(shapes >= Shape.DIGITS, 0, pieces.ids) * SHAPES + shapes) * GAPS + gaps
    beside = np.pad(np.where(is_settled, 0, own), 1)
    return np.asarray(own + (beside[:-2] << 19) + (beside[2:] << 38))


def _most_suspect(kinds: NDArray[np.int64], suspicion: Odds, flagged: Flags) -> Flags:
    order = np.flatnonzero(flagged)
    order = order[np.lexsort((-suspicion[order], kinds[order]))]
    ranks = np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order])
    chosen = np.zeros_like(flagged)
    chosen[order[ranks < _SAMPLES]] = True
    return chosen
