"""Erases what pii has stored: the key, and the data folder."""

import shutil
from contextlib import suppress

from pii.core.store.keys import delete_key
from pii.core.system import paths
from pii.core.system.files import delete


def purge() -> None:
    delete_key()
    folder = paths.data_dir()
    for entry in list(folder.iterdir()) if folder.exists() else ():
        # On macOS and Windows, the config and the data share one folder.
        if paths.config_file().is_relative_to(entry):
            continue
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            delete(entry)
    with suppress(OSError):
        folder.resolve().rmdir()


def erase_downloaded_models() -> int:
    """Returns the size of those that an earlier release left. A link leads to a folder of the user's."""
    folder = paths.data_dir() / "models"
    if folder.is_symlink() or not folder.is_dir():
        return 0
    size = sum(file.lstat().st_size for file in folder.rglob("*"))
    shutil.rmtree(folder)
    return size
