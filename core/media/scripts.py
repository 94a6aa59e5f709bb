"""Tells what each step along a line holds: nothing or an icon, text that OCR reads, or another script.

The recogniser skips a script that it does not know, or reads it as look-alikes with full confidence. Its
inner layers still show the difference, and a small network over them (`training/scripts`) picks it up.
"""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

NOTHING, READABLE, FOREIGN = range(3)
WEIGHTS = files("pii.core.media") / "data" / "scripts.npz"


def kinds_of(features: NDArray[Any]) -> NDArray[Any]:
    """For each step, the likelihood of each of the three kinds."""
    layers = _layers()
    for number, (kernel, bias) in enumerate(zip(layers[::2], layers[1::2], strict=True)):
        reach = kernel.shape[2] // 2
        padded = np.pad(features.clip(0) if number else features, ((reach, reach), (0, 0)))
        windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape[2], axis=0)
        # Not `@`, whose library would start threads of its own.
        features = (
            np.einsum("si,oi->so", windows.reshape(len(windows), -1), kernel.reshape(len(bias), -1)) + bias
        )
    odds = np.exp(features - features.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@cache
def _layers() -> list[NDArray[Any]]:
    with WEIGHTS.open("rb") as file:
        return [array.astype(np.float32) for array in np.load(file).values()]
