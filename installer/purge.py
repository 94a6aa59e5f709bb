"""Erases what pii has stored: the key, and the data folder with the models in it."""

import shutil

from pii.core import paths
from pii.core.store.keys import delete_key


def purge() -> None:
    """Models in a folder that PII_MODEL_DIR names stay, since other installations may run on them."""
    delete_key()
    if paths.data_dir().exists():
        shutil.rmtree(paths.data_dir().resolve())
