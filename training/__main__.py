"""Builds the tagger. Run it again after an interruption: each step that has finished is kept in WORK."""

import argparse
import subprocess
import sys
from functools import partial
from pathlib import Path

import torch

from pii.core.detect.tagger import networks
from pii.core.detect.tagger.pieces import Cutter
from training import calibration, export, fitting, vocabulary
from training.mixture import Mixture
from training.network import GateNetwork

_FIRST_GATE_ROUNDS, _GATE_ROUNDS = 3, 14


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with labelled/, unlabelled/ and values/")
    parser.add_argument("work", type=Path, help="the folder for checkpoints; the result is its model/")
    parser.add_argument("--rounds", type=int, default=21, help="each is a million pieces")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    data, work = options.data, options.work
    clean, model = work / "clean", work / "model"
    model.mkdir(parents=True, exist_ok=True)
    if not (clean / "test").exists():
        subprocess.run([sys.executable, "-m", "training.clean_text", clean, "--pack", data], check=True)
    if not (model / networks.VECTORS).exists():
        vocabulary.build(data, clean, model)
    table, mixture = networks.Vectors(model), Mixture(data, clean, Cutter(model), options.seed)

    def gate(name: str, rounds: int, clean_times: int = 1) -> GateNetwork:
        network, file = GateNetwork(), work / f"{name}.pt"
        if not file.exists():
            torch.manual_seed(options.seed)
            drawn = (mixture.draw(f"{name} {at}", clean_times=clean_times) for at in range(rounds))
            torch.save(fitting.fit_gate(rounds, drawn, table).state_dict(), file)
        network.load_state_dict(torch.load(file))
        return network

    # A briefly trained gate errs often, and so picks many hard examples for the tagger.
    suspicion = partial(fitting.suspicion, gate("first_gate", _FIRST_GATE_ROUNDS), table)
    training = fitting.TaggerTraining(work / "tagger.pt", table)
    while training.rounds_done < options.rounds:
        training.run_round(mixture.draw(f"tagger {training.rounds_done}", suspicion), options.rounds)
    export.write(training.average.module, model / networks.TAGGER, eight_bit=True)
    export.write(gate("gate", _GATE_ROUNDS, clean_times=4), model / networks.GATE, eight_bit=False)
    calibration.write(data, model)


if __name__ == "__main__":
    main()
