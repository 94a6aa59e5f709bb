"""What both models need at run time: a checked session, a tokenizer, and windows over long texts."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from pii.core.detect.models.catalog import GRAPH, TOKENIZER, Model
from pii.core.detect.models.fetch import check_model

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime  # noqa: E402

HIDDEN = np.float32(-1e9)
"""Added to an attention score, it hides that key."""
_MOST_THREADS = 4


class Tagging(NamedTuple):
    """For each piece of a text, its place in code points and the probability of each label."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    probabilities: NDArray[np.float32]


class Window(NamedTuple):
    """Tokens to run together. Those outside `kept` are context that another window answers for."""

    text: int
    tokens: list[int]
    kept: slice


class Network:
    def __init__(self, model: Model, folder: Path, *, prepack: bool) -> None:
        """Prepacked weights are faster, but are a private copy where the others stay mapped from the file."""
        home = folder / model.name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, _MOST_THREADS)
        options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.disable_prepacking", "0" if prepack else "1")
        check_model(model, folder)
        # In this order and on one thread, the session reuses the 100 MB that compiling leaves behind.
        self.tokenizer = Tokenizer.from_file(home / TOKENIZER).compile()
        self._session = onnxruntime.InferenceSession(home / GRAPH, options, ["CPUExecutionProvider"])

    def encode(self, text: str) -> list[int]:
        """Text that spells a special token is ordinary text, and nothing is ever cut off."""
        return self.tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        ).ids

    def probabilities(self, inputs: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        logits = self._session.run(None, inputs)[0]
        weights: NDArray[np.float32] = np.exp(logits - logits.max(axis=-1, keepdims=True))
        weights /= weights.sum(axis=-1, keepdims=True)
        return weights


def windows(text: int, tokens: list[int], longest: int, margin: int) -> Iterator[Window]:
    """Every token is kept by exactly one window, which gives it `margin` tokens of context each side."""
    step = longest if len(tokens) <= longest else longest - 2 * margin
    for start in range(0, len(tokens), step):
        first = max(start - margin, 0)
        yield Window(text, tokens[first : start + step + margin], slice(start - first, start - first + step))
