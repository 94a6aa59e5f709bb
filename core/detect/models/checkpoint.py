"""Reads published weights one tensor at a time, so that a build needs little memory."""

from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 that the privacy filter is published in.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from pii.core.detect.models.graph import Floats


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._file: Any = safe_open(path, framework="numpy")

    def stored(self, name: str) -> NDArray[Any]:
        return np.asarray(self._file.get_tensor(name))

    def floats(self, name: str) -> Floats:
        return self.stored(name).astype(np.float32)

    def part(self, name: str, index: int) -> Floats:
        return np.asarray(self._file.get_slice(name)[index], np.float32)

    def dense(self, layer: str) -> tuple[Floats, Floats]:
        """A linear layer's matrix, inputs by outputs, and its bias."""
        return self.floats(f"{layer}.weight").T, self.floats(f"{layer}.bias")

    def joined(self, scales: dict[str, float]) -> tuple[Floats, Floats]:
        """Linear layers that share an input, as one layer, each multiplied by its scale."""
        matrices, biases = zip(
            *([part * scale for part in self.dense(layer)] for layer, scale in scales.items()), strict=True
        )
        return np.concatenate(matrices, axis=1), np.concatenate(biases)
