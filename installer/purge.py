"""Erases what pii has stored: the key, the data folder and the models."""

import contextlib
import shutil
from pathlib import Path

from pii.core import paths
from pii.core.models.catalog import BUILT_FILES, MODELS
from pii.core.store.keys import delete_key


def purge() -> None:
    delete_key()
    if paths.data_dir().exists():
        shutil.rmtree(paths.data_dir().resolve())
    _remove_models(paths.model_dir())


def _remove_models(folder: Path) -> None:
    """PII_MODEL_DIR can name a folder that holds other things, so only files that we make are removed."""
    work = folder / ".downloads"
    for model in MODELS:
        if (folder / model.name).is_symlink():
            continue
        _remove(folder / model.name, *BUILT_FILES, "manifest.json")
        shutil.rmtree(work / model.name, ignore_errors=True)
    _remove(work, "lock")


def _remove(folder: Path, *names: str) -> None:
    for name in names:
        (folder / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        folder.rmdir()
