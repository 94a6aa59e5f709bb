"""The training loops."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from pii.core.detect.tagger.networks import Vectors
from training import examples, vocabulary
from training.examples import Example
from training.network import GateNetwork, TaggerNetwork

_WINDOWS_A_STEP, _GATE_WINDOWS_A_STEP = 12, 24
_BODY_RATE, _NEW_RATE, _GATE_RATE = 2.5e-4, 1e-3, 4e-3
_WARM_STEPS = 100
_DECAYING_SHARE = 0.7
_STEPS_BETWEEN_AVERAGES = 10


def _vectors(table: Vectors, ids: Tensor) -> Tensor:
    return torch.from_numpy(table.of(ids.numpy()))


def _step(network: nn.Module, optimizer: torch.optim.Optimizer, loss: Tensor) -> float:
    loss.backward()  # type: ignore[no-untyped-call]
    nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
    optimizer.step()
    optimizer.zero_grad()
    return loss.item()


def fit_gate(rounds: int, drawn: Iterable[Sequence[Example]], table: Vectors) -> GateNetwork:
    gate = GateNetwork()
    optimizer = torch.optim.AdamW(gate.parameters(), weight_decay=0.05, fused=True)
    for number, some in enumerate(drawn):
        parts = examples.packed(some, Random(number))[:3]
        batches = list(zip(*(part.split(_GATE_WINDOWS_A_STEP) for part in parts), strict=True))
        for at, (ids, features, accepted) in enumerate(batches):
            done = (number + at / len(batches)) / rounds
            optimizer.param_groups[0]["lr"] = _GATE_RATE * min(0.01 + 50 * done, 1 - done)
            with torch.autocast("cpu", torch.bfloat16):
                logits = gate(_vectors(table, ids), features)
            _step(gate, optimizer, examples.loss(logits, accepted))
    return gate.eval()


@torch.no_grad()
def suspicion(gate: GateNetwork, table: Vectors, some: Sequence[Example]) -> list[NDArray[np.float32]]:
    """For each piece of each example, the gate's odds that it belongs to a masked value."""
    ids = torch.tensor(np.concatenate([each.ids for each in some]))
    features = torch.tensor(np.concatenate([each.features for each in some]))
    with torch.autocast("cpu", torch.bfloat16):
        logits = gate(_vectors(table, ids[None]), features[None])[0]
    odds = logits.float().softmax(-1)[:, examples.MASKED].sum(-1).numpy()
    return np.split(odds, np.cumsum([len(each.ids) for each in some[:-1]], dtype=int))


class TaggerTraining:
    """Goes round by round, and resumes from the checkpoint that each round leaves."""

    def __init__(self, checkpoint: Path, table: Vectors) -> None:
        self._checkpoint, self._table = checkpoint, table
        self._network = network = TaggerNetwork()
        network.start_from(load_file(vocabulary.base_file("model.safetensors")))
        new = {*network.features.parameters(), *network.head.parameters()}
        groups = [
            {"params": [each for each in network.parameters() if each not in new], "peak": _BODY_RATE},
            {"params": [each for each in network.parameters() if each in new], "peak": _NEW_RATE},
        ]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.97))  # type: ignore[no-untyped-call]
        self._parts = {"network": network, "optimizer": self._optimizer, "average": self.average}
        self._compiled = torch.compile(network)
        self.rounds_done = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            self.rounds_done = saved["rounds"]
            for name, part in self._parts.items():
                part.load_state_dict(saved[name])  # type: ignore[attr-defined]

    def run_round(self, drawn: Sequence[Example], rounds: int) -> None:
        torch.manual_seed(self.rounds_done)
        parts = examples.packed(drawn, Random(self.rounds_done))
        # The last batch is short, and another shape would be compiled anew.
        batches = list(zip(*(part.split(_WINDOWS_A_STEP) for part in parts), strict=True))[:-1]
        started, total = time.monotonic(), 0.0
        for at, (ids, features, accepted, positions) in enumerate(batches):
            done = (self.rounds_done + at / len(batches)) / rounds
            warm = 1 if self.rounds_done else (at + 1) / _WARM_STEPS
            for group in self._optimizer.param_groups:
                group["lr"] = group["peak"] * min(1, warm, (1 - done) / _DECAYING_SHARE)
            with torch.autocast("cpu", torch.bfloat16):
                logits = self._compiled(
                    functional.dropout(_vectors(self._table, ids), 0.1), features, positions
                )
            total += _step(self._network, self._optimizer, examples.loss(logits, accepted))
            if at % _STEPS_BETWEEN_AVERAGES == 0:
                self.average.update_parameters(self._network)
        self.rounds_done += 1
        self._save()
        seconds = time.monotonic() - started
        print(
            f"Round {self.rounds_done} of {rounds}: loss {total / len(batches):.4f}, {seconds:.0f} s",
            flush=True,
        )

    def _save(self) -> None:
        saved = {name: part.state_dict() for name, part in self._parts.items()}  # type: ignore[attr-defined]
        unfinished = self._checkpoint.with_suffix(".part")
        torch.save({**saved, "rounds": self.rounds_done}, unfinished)
        unfinished.replace(self._checkpoint)
