"""Turns a downloaded checkpoint into a graph. It runs in a child, so its memory goes back afterwards."""

import importlib
import shutil
from pathlib import Path

from pii.core.detect.models import manifest
from pii.core.detect.models.catalog import GRAPH, TOKENIZER, WEIGHTS, Model
from pii.core.detect.models.checkpoint import Checkpoint
from pii.core.detect.models.graph import Graph


class Builder:
    def build(self, model: Model, downloads: Path, home: Path) -> None:
        architecture = importlib.import_module(model.graph_module)
        home.mkdir(exist_ok=True)
        manifest.unseal(home)
        # A running service maps the old weights, and would crash if they were cut short in place.
        (home / WEIGHTS).unlink(missing_ok=True)
        with open(home / WEIGHTS, "wb") as weights:
            graph = Graph(weights)
            logits = architecture.logits(graph, Checkpoint(downloads / model.checkpoint.name))
        graph.save(home / GRAPH, architecture.INPUTS, logits)
        shutil.copyfile(downloads / model.tokenizer.name, home / TOKENIZER)
        manifest.seal(model, home)
