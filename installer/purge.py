"""Erases what pii has stored: the key, and the data folder with the models in it."""

import shutil
from contextlib import suppress

from pii.core.store.keys import delete_key
from pii.core.system import paths


def purge() -> None:
    """Models in a folder that PII_MODEL_DIR names stay, since other installations may run on them."""
    delete_key()
    folder = paths.data_dir()
    for entry in list(folder.iterdir()) if folder.exists() else ():
        # On macOS, the config and the data share one folder.
        if paths.config_file().is_relative_to(entry):
            continue
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink(missing_ok=True)
    with suppress(OSError):
        folder.resolve().rmdir()
