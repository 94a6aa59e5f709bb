"""Runs the gate over all pieces, and the tagger around those that the gate flags."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pii.core.detect.tagger.pieces import Gap, Pieces

CLASSES = ("none", "person", "address", "organization", "date", "phone", "account", "place", "product")
VECTORS, GATE, TAGGER = "vectors.npy", "gate.onnx", "tagger.onnx"
WINDOW = 128
"""The most pieces that the tagger reads at once, with the one that starts a window."""
CONTEXT, _SHORT_CONTEXT = 16, 6
"""How many pieces it reads either side of a flagged one, and of one that the gate only faintly suspects."""
GATE_LEVEL = 0.01
"""The gate's odds from which the tagger reads a piece."""
_MOST_THREADS, _BATCH = 4, 32

Odds = NDArray[np.float32]
Flags = NDArray[np.bool_]


class _Network(NamedTuple):
    session: Any
    size: int
    """The most pieces of text in a window."""
    overlap: int
    """How many at either end are only context."""
    lead: int
    """How many stand before the text."""


class Vectors:
    """The table is mapped from its file, so only the rows in use take memory."""

    def __init__(self, folder: Path) -> None:
        self._table = np.asarray(np.load(folder / VECTORS, mmap_mode="r"))

    def of(self, ids: NDArray[Any]) -> NDArray[np.float32]:
        rows = self._table[ids]
        return rows["values"] * rows["scale"][..., None]  # type: ignore[no-any-return]


class Networks:
    """Threads can share one. Each window is a call of its own, so no text changes another's rounding."""

    def __init__(self, folder: Path) -> None:
        self._vectors = Vectors(folder)
        self._gate = _Network(_session(folder / GATE), size=2048, overlap=8, lead=0)
        self._tagger = _Network(_session(folder / TAGGER), size=WINDOW - 1, overlap=4, lead=1)
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        self._long_texts = ThreadPoolExecutor()

    def gate_odds(self, pieces: Pieces) -> Callable[[], Odds]:
        """Gives them for each piece and class. A long text is read while the caller goes on."""
        read = partial(self._read, self._gate, pieces, [[0, len(pieces.ids)]])
        return self._long_texts.submit(read).result if len(pieces.ids) > self._gate.size else read

    def odds(self, pieces: Pieces, flagged: Flags, is_faint: Flags) -> Odds:
        """For each piece and class. All are 0 in a context's outer half, which sees little of one side."""

        def around(share: int) -> Flags:
            far = widened(flagged & ~is_faint, CONTEXT // share)
            return far | widened(flagged, _SHORT_CONTEXT // share)

        odds = self._read(self._tagger, pieces, runs(around(1)))
        odds[~around(2)] = 0
        return odds

    def odds_in_line(self, pieces: Pieces, flagged: Flags) -> Odds:
        """The same, without the lines around. All are 0 where that would change nothing."""
        lines = np.isin(pieces.features[:, 0], (Gap.LINE, Gap.PARAGRAPH)).cumsum()
        places = np.flatnonzero(flagged)
        before, after = (lines[np.clip(places + step, 0, len(lines) - 1)] for step in (-CONTEXT, CONTEXT))
        flagged = np.zeros_like(flagged)
        flagged[places[before != after]] = True
        read = widened(flagged, CONTEXT) & np.isin(lines, lines[flagged])
        odds = self._read(self._tagger, pieces, runs(read))
        odds[~widened(flagged, _SHORT_CONTEXT // 2)] = 0
        return odds

    def _read(self, network: _Network, pieces: Pieces, stretches: list[list[int]]) -> Odds:
        session, size, overlap, lead = network
        odds = np.zeros((len(pieces.ids), len(CLASSES)), np.float32)
        rows = np.column_stack((pieces.ids, pieces.features))
        # Logs and tables repeat themselves.
        places: dict[bytes, list[tuple[int, int, int]]] = defaultdict(list)
        for since, until in stretches:
            for first, start, end, last in _windows(since, until, size, overlap):
                places[rows[first:last].tobytes()].append((start - first + lead, start, end))

        def read(window: bytes) -> None:
            # A row of zeros is the piece that starts a window.
            given = np.frombuffer(bytes(lead * rows[0].nbytes) + window, np.int32).reshape(-1, rows.shape[1])
            [answer] = session.run(None, {"vectors": self._vectors.of(given[:, 0]), "features": given[:, 1:]})
            for offset, start, end in places[window]:
                odds[start:end] = answer[offset : offset + end - start]

        # In small batches, so that a large text does not hold up another conversation.
        windows = list(places)
        for at in range(0, len(windows), _BATCH):
            list((self._threads.map if len(windows) > 1 else map)(read, windows[at : at + _BATCH]))
        return odds


def _session(file: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    # The fused kernel takes five times as long as the two steps that it replaces.
    return onnxruntime.InferenceSession(
        file, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _windows(start: int, end: int, size: int, overlap: int) -> Iterator[tuple[int, int, int, int]]:
    """Where each window starts, the part of it that counts, and where it ends. They are equally long."""
    count = max(1, math.ceil((end - start - 2 * overlap) / (size - 2 * overlap)))
    inner = [start + overlap + (end - start - 2 * overlap) * at // count for at in range(1, count)]
    for first, last in pairwise([start, *inner, end]):
        yield max(first - overlap, start), first, last, min(last + overlap, end)


def widened(flags: Flags, by: int) -> Flags:
    return np.convolve(flags, np.ones(2 * by + 1, np.float32))[by:-by] > 0


def runs(flags: Flags) -> list[list[int]]:
    """The start and end of each stretch of true flags."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
