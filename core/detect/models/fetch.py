"""Fills the model folder: download, verify, build, and keep only the built files."""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from pii.core.detect.models import manifest
from pii.core.detect.models.catalog import MODELS, Model
from pii.core.errors import PiiError
from pii.core.system.files import locked

DOWNLOAD_BYTES = sum(model.download_bytes for model in MODELS)

_WORK = ".downloads"
_BUILD_SECONDS = 1800
# The part of a model's progress that its download fills; the build is the rest.
_DOWNLOAD_SHARE = 0.97


def is_ready(folder: Path) -> bool:
    """Looks at sizes only. `check` reads every byte."""
    return all(manifest.is_complete(model, folder / model.name) for model in MODELS)


def check(folder: Path) -> None:
    for model in MODELS:
        check_model(model, folder)


def check_model(model: Model, folder: Path) -> None:
    home = folder / model.name
    if not manifest.is_intact(model, home):
        fault = "is damaged or out of date" if home.exists() else "has not been downloaded"
        raise PiiError(f"The model {model.name} in {folder} {fault}.", "Run `pii model fetch`.")


def wanted(folder: Path) -> list[Model]:
    """The models that are missing or damaged."""
    return [model for model in MODELS if not manifest.is_intact(model, folder / model.name)]


def ensure(folder: Path, progress: Callable[[float], None]) -> None:
    """A filled folder is only read. Callers that arrive together wait for the first."""
    if wanted(folder):
        _require_writable(folder)
        with locked(folder / _WORK / "lock"):
            _fetch_all(wanted(folder), folder, progress)
    progress(1.0)


def _fetch_all(models: Sequence[Model], folder: Path, progress: Callable[[float], None]) -> None:
    _require_space(models, folder)
    total, done = sum(model.download_bytes for model in models), 0

    def report(count: int) -> None:
        progress((done + count * _DOWNLOAD_SHARE) / total)

    for model in models:
        _fetch(model, folder, report)
        done += model.download_bytes


def _fetch(model: Model, folder: Path, progress: Callable[[int], None]) -> None:
    from pii.core.detect.models.download import download
    from pii.core.system.worker import Worker

    downloads = folder / _WORK / model.name
    downloads.mkdir(exist_ok=True)
    download(model, model.tokenizer, downloads / model.tokenizer.name, progress)
    download(
        model,
        model.checkpoint,
        downloads / model.checkpoint.name,
        lambda count: progress(model.tokenizer.size + count),
    )
    with closing(Worker("building the models", "pii.core.detect.models.build:Builder")) as builder:
        builder.call("build", model, downloads, folder / model.name, seconds=_BUILD_SECONDS)
    shutil.rmtree(downloads)


def _require_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise PiiError(
            f"The models are missing or damaged, and {folder} is not a folder that pii can write to.",
            "Set PII_MODEL_DIR to a filled or writable folder, then run `pii model fetch`.",
        )


def _require_space(models: Sequence[Model], folder: Path) -> None:
    homes = [parent / model.name for model in models for parent in (folder, folder / _WORK)]
    reusable = sum(path.stat().st_size for home in homes for path in home.glob("*"))
    needed = sum(model.download_bytes + model.built_bytes for model in models) - reusable
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise PiiError(
            f"Building the models needs {needed / 1e9:.1f} GB in {folder}, and {free / 1e9:.1f} GB is free.",
            "Free some space or set PII_MODEL_DIR to another disk, then run `pii model fetch`.",
        )
