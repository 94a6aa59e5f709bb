"""Fits the map from the tagger's odds to its scores, on rows that training has not seen."""

import json
import math
from pathlib import Path

import torch
from torch.nn import functional

from pii.core.detect.tagger.detector import CALIBRATION, Tagger
from training import corpora

_LEAK_COST = 3
"""In false alarms. The default threshold, 0.5, then masks what is a person one time in four."""
_ROWS_A_CORPUS = 250
# The corpora label people throughout, and the other kinds only here and there.
_CALIBRATED = ("person", "username")
_NOISY = ("europeana", "weibo", "stackoverflow")


def write(data: Path, model: Path) -> None:
    (model / CALIBRATION).write_text("{}")
    tagger, odds, right = Tagger(model), [], []
    for name in sorted({*corpora.corpus_names(data)} - {*_NOISY}):
        for row in corpora.tuning_rows(data, name)[:_ROWS_A_CORPUS]:
            people = [label for label in row.labels if label.kind in _CALIBRATED]
            for span in tagger.find(tagger.begin(row.text), ["person"]):
                odds.append(span.score)
                right.append(any(label.start < span.end and span.start < label.end for label in people))
    slope, shift = _fitted(torch.tensor(odds).logit(0.001), torch.tensor(right).float())
    shift += math.log(_LEAK_COST)
    (model / CALIBRATION).write_text(json.dumps({"slope": round(slope, 3), "shift": round(shift, 3)}) + "\n")


def _fitted(logits: torch.Tensor, right: torch.Tensor) -> list[float]:
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimizer = torch.optim.Adam([line], 0.02)
    for _ in range(1000):
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(line[0] * logits + line[1], right).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    return line.tolist()
