"""Draws lines, runs the recogniser over them, and fits the network of core/media/scripts.py.

python -m training.scripts FONTS WORK_FOLDER

It needs torch, fontconfig, and the translations in /usr/share/locale (Debian's iso-codes and libgtk-3-common
are enough). FONTS is a folder with the TrueType and OpenType files, without colour fonts, of Debian's fonts-
baekmuk, dejavu, font-awesome, inter, ipafont-gothic, jetbrains-mono, lato, liberation, nanum, noto-cjk,
material-design-icons-iconfont, noto-core, paratype, roboto-unhinted, unifont and wqy-microhei.
"""

import argparse
import os
import pickle
import random
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import torch
from torch import nn

from pii.core.media.networks import Networks, straightened
from pii.core.media.pieces import Box
from pii.core.media.scripts import WEIGHTS
from training.scripts.lines import Lines

# In thousands of lines.
PLAIN, HARD = 16, 5
ROUNDS, BATCH, NO_LABEL = 14, 32, -100
Example = tuple[np.ndarray, np.ndarray]


def examples(fonts: Path, seed: int, count: int) -> list[Example]:
    lines, networks, made = Lines(fonts, Path("/usr/share/locale"), seed, seed >= PLAIN), Networks(), []
    for _ in range(count):
        picture, kinds = lines.line()
        *_, features = networks.recognise(straightened(np.asarray(picture), Box(0, *picture.size)))
        columns = (np.arange(len(features)) + 0.5) * len(kinds) / len(features)
        made.append((features.astype(np.float16), kinds[columns.astype(int)]))
    return made


def fit(data: list[Example]) -> list[np.ndarray]:
    """The kernel and bias of each layer."""
    torch.manual_seed(0)
    sample = np.concatenate([features for features, _ in data[:1000]]).astype(np.float32)
    mean, spread = (torch.tensor(figure)[:, None] for figure in (sample.mean(0), sample.std(0) + 1e-3))
    layers = [nn.Conv1d(len(mean), 128, 1), nn.Conv1d(128, 48, 5, padding=2), nn.Conv1d(48, 3, 9, padding=4)]
    network = nn.Sequential(nn.Dropout(0.15), layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    data = sorted(data, key=lambda example: len(example[1]))
    batches = [data[start : start + BATCH] for start in range(0, len(data), BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=ROUNDS * len(batches))
    for number in range(ROUNDS):
        for batch in random.Random(number).sample(batches, len(batches)):
            features = nn.utils.rnn.pad_sequence([torch.tensor(each) for each, _ in batch], True)
            kinds = nn.utils.rnn.pad_sequence([torch.tensor(each) for _, each in batch], True, NO_LABEL)
            loss = nn.functional.cross_entropy(network((features.mT.float() - mean) / spread), kinds)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    with torch.no_grad():
        layers[0].weight /= spread
        layers[0].bias -= (layers[0].weight * mean).sum((1, 2))
    return [array.detach().numpy().astype(np.float16) for array in network.parameters()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("work", type=Path, help="keeps the drawn lines for the next run")
    options = parser.parse_args()
    torch.set_num_threads(1)
    options.work.mkdir(parents=True, exist_ok=True)
    data = []
    for seed in range(PLAIN + HARD):
        if not (kept := options.work / f"{seed}.pickle").exists():
            kept.write_bytes(pickle.dumps(examples(options.fonts, seed, 1000)))
        data += pickle.loads(kept.read_bytes())
    np.savez_compressed(str(WEIGHTS), *fit(data))


if __name__ == "__main__":
    main()
