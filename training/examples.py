"""Turns labelled text into what the networks train on."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pii.core.detect.tagger.networks import CLASSES, WINDOW
from pii.core.detect.tagger.pieces import Cutter, Shape
from pii.core.detect.word_lists import Listed
from training.rows import Kind, Row

MASKED = [CLASSES.index(name) for name in ("person", "address", "phone", "account")]
"""The classes that the default policy masks."""
_KINDS: tuple[Kind | None, ...] = (None, *CLASSES[1:], "username", "other")  # type: ignore[assignment]
_OPEN = 0.4
"""How well a kind that the source leaves unlabelled explains a piece. Under 1, so "none" wins in doubt."""
_NAME_LISTS = int(Listed.GIVEN_NAME | Listed.SURNAME | Listed.SOFTWARE | Listed.COMPANY)
_WITHOUT_LISTS = 0.2


class Example(NamedTuple):
    ids: NDArray[np.int32]
    features: NDArray[np.int32]
    accepted: NDArray[np.float16]
    """For each piece and class, how well the class agrees with the label."""

    def cut(self, start: int, end: int) -> "Example":
        return Example(*(each[start:end] for each in self))

    @property
    def has_values(self) -> bool:
        return bool((self.accepted[:, MASKED] == 1).any())


def example(row: Row, cutter: Cutter, rng: Random) -> Example:
    pieces = cutter.cut(row.text)
    kinds = np.zeros(len(pieces.ids), np.int8)
    for label in sorted(row.labels, key=lambda label: label.kind in ("person", "username")):
        kinds[(pieces.ends > label.start) & (pieces.starts < label.end)] = _KINDS.index(label.kind)
    accepted = _accepted(row.unlabelled)[kinds]
    # Only a number can be a phone or an account that nobody labelled.
    words = (pieces.features[:, 1] > Shape.SIGN) & (pieces.features[:, 1] < Shape.DIGITS) & (kinds == 0)
    accepted[words, CLASSES.index("phone") : CLASSES.index("account") + 1] = 0
    # Generated names come from the lists, and real ones often do not.
    if rng.random() < _WITHOUT_LISTS:
        pieces.features[:, 2] &= ~_NAME_LISTS
    return Example(pieces.ids, pieces.features, accepted)


@cache
def _accepted(unlabelled: frozenset[Kind]) -> NDArray[np.float16]:
    table = np.eye(len(_KINDS), len(CLASSES), dtype=np.float16)
    table[_KINDS.index("username"), CLASSES.index("person")] = 1
    for name in ("none", "organization", "place", "product"):
        table[_KINDS.index("other"), CLASSES.index(name)] = 1
    for kind in unlabelled & {*CLASSES} - {"address"}:
        table[0, CLASSES.index(kind)] = _OPEN
    if "account" in unlabelled:
        table[_KINDS.index("other"), CLASSES.index("account")] = _OPEN
    if "address" in unlabelled:
        table[CLASSES.index("place"), CLASSES.index("address")] = _OPEN / 2
    return table


def windows(whole: Example, rng: Random) -> Iterator[Example]:
    """Some start or end in mid-sentence, as those that the gate chooses do."""
    size = len(whole.ids)
    start = rng.randrange(size // 3) if size > 24 and rng.random() < 0.1 else 0
    while start < size:
        length = WINDOW - 1 if size - start < WINDOW or rng.random() < 0.2 else rng.randint(24, 80)
        yield whole.cut(start, start + length)
        start += length


def packed(examples: Sequence[Example], rng: Random) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Ids, features, accepted classes and positions, in full windows and in random order."""
    filled: list[list[Example]] = []
    with_room: list[list[int]] = [[] for _ in range(WINDOW + 1)]
    for each in rng.sample(examples, len(examples)):
        size = len(each.ids) + 1
        room = next((room for room in range(size, WINDOW) if with_room[room]), WINDOW)
        if room == WINDOW:
            with_room[room].append(len(filled))
            filled.append([])
        at = with_room[room].pop()
        filled[at].append(each)
        with_room[room - size].append(at)
    rng.shuffle(filled)
    ids, positions = np.zeros((2, len(filled), WINDOW), np.int64)
    features = np.zeros((len(filled), WINDOW, 3), np.int64)
    accepted = np.ones((len(filled), WINDOW, len(CLASSES)), np.float32)
    for at, window in enumerate(filled):
        end = 0
        for each in window:
            start, end = end + 1, end + 1 + len(each.ids)
            ids[at, start:end], features[at, start:end], accepted[at, start:end] = each
            positions[at, start:end] = range(1, end - start + 1)
    return torch.tensor(ids), torch.tensor(features), torch.tensor(accepted), torch.tensor(positions)


def loss(logits: Tensor, accepted: Tensor) -> Tensor:
    """The mean surprise at the accepted classes together."""
    return -(logits.float().log_softmax(-1) + accepted.log()).logsumexp(-1).mean()
