"""Runs openai/privacy-filter, which knows private values in many languages and layouts."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pii.core.detect.models.catalog import ATTENTION_BLOCK, PRIVACY
from pii.core.detect.models.runtime import HIDDEN, Network, Tagging, Window, windows

_REACH = 128
_CALL_TOKENS = 1536


class PrivacyTagger:
    """Label 0 is outside. Each kind then has four: begin, inside, end and single."""

    kinds = ("account", "address", "date", "email", "person", "phone", "url", "secret")
    openers = (True, False, False, True)

    def __init__(self, folder: Path) -> None:
        self._network = Network(PRIVACY, folder, prepack=False)
        self._cosines, self._sines = _rotations(_CALL_TOKENS)

    def tag(self, texts: Sequence[str]) -> list[Tagging]:
        """No text may be empty or hold a lone surrogate."""
        encoded = [self._network.encode(text) for text in texts]
        pieces = (
            window
            for at, tokens in enumerate(encoded)
            for window in windows(at, tokens, _CALL_TOKENS, _REACH)
        )
        parts: list[list[NDArray[np.float32]]] = [[] for _ in texts]
        for call in _calls(pieces):
            for window, rows in zip(call, self._run([window.tokens for window in call]), strict=True):
                parts[window.text].append(rows[window.kept])
        return [
            Tagging(*self._places(text, tokens), np.concatenate(rows))
            for text, tokens, rows in zip(texts, encoded, parts, strict=True)
        ]

    def _places(self, text: str, tokens: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Tokens are spelt with a character per byte. One that holds part of a character covers it all."""
        sizes = np.array([len(spelling) for spelling in self._network.tokenizer.decode_tokens(tokens)])
        encoded = np.frombuffer(text.encode(), np.uint8)
        ends = sizes.cumsum()
        if ends[-1] != len(encoded):
            raise ValueError("The tokens do not cover the text.")
        character_of_byte = np.cumsum(encoded & 0xC0 != 0x80) - 1
        return character_of_byte[ends - sizes], character_of_byte[ends - 1] + 1

    def _run(self, texts: Sequence[list[int]]) -> list[NDArray[np.float32]]:
        """Packs the texts end to end. The mask keeps them from seeing each other."""
        lengths = [len(tokens) for tokens in texts]
        padding = (0, -sum(lengths) % ATTENTION_BLOCK)
        tokens = np.pad(np.concatenate(texts), padding)
        positions = np.pad(np.concatenate([np.arange(length) for length in lengths]), padding)
        owners = np.pad(np.repeat(np.arange(len(texts)), lengths), padding, constant_values=-1)
        keys, mask = _attention_windows(owners, min(_REACH, max(lengths) - 1))
        rotations = {"positions": positions[None], "cosines": self._cosines, "sines": self._sines}
        rows = self._network.probabilities({"tokens": tokens, "keys": keys, "mask": mask, **rotations})
        return np.split(rows, np.cumsum(lengths))[:-1]


def _calls(pieces: Iterator[Window]) -> Iterator[list[Window]]:
    call: list[Window] = []
    size = 0
    for window in pieces:
        if size + len(window.tokens) > _CALL_TOKENS:
            yield call
            call, size = [], 0
        call.append(window)
        size += len(window.tokens)
    if call:
        yield call


def _attention_windows(
    owners: NDArray[np.int64], reach: int
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """For each block of queries, the rows of its keys with the sink last, and which each query sees."""
    queries = np.arange(len(owners)).reshape(-1, ATTENTION_BLOCK)
    wanted = queries[:, :1] + np.arange(-reach, ATTENTION_BLOCK + reach)
    keys = wanted.clip(0, len(owners) - 1)
    visible = (
        (wanted == keys)[:, None]
        & (abs(queries[..., None] - wanted[:, None]) <= _REACH)
        & (owners[queries][..., None] == owners[keys][:, None])
    )
    mask = np.pad(np.where(visible, np.float32(0), HIDDEN), ((0, 0), (0, 0), (0, 1)))
    return np.pad(keys, ((0, 0), (0, 1)), constant_values=len(owners)), mask[:, None]


def _rotations(positions: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The rotary tables, stretched by YaRN as the model's config.json sets out."""
    head, base, factor, trained_length, fast_turns, slow_turns = 64, 150_000.0, 32, 4096, 32, 1
    low, high = (
        head * math.log(trained_length / (turns * 2 * math.pi)) / (2 * math.log(base))
        for turns in (fast_turns, slow_turns)
    )
    stretched = np.clip((np.arange(head // 2) - low) / (high - low), 0, 1)
    frequencies = base ** -(np.arange(0, head, 2) / head) * (stretched / factor + 1 - stretched)
    angles = np.arange(positions)[:, None] * frequencies
    gain = 0.1 * math.log(factor) + 1
    return (np.cos(angles) * gain).astype(np.float32), (np.sin(angles) * gain).astype(np.float32)
