"""Opens the vault, the cache, the log and the corrections under one key."""

import os
from dataclasses import dataclass
from pathlib import Path

from pii.core.store.cache import Cache
from pii.core.store.cipher import Cipher
from pii.core.store.corrections import Corrections
from pii.core.store.database import delete_database
from pii.core.store.keys import KEY_BYTES, delete_key, load_key
from pii.core.store.log import DecisionLog
from pii.core.store.vault import Vault
from pii.core.system import paths


@dataclass(frozen=True)
class Stores:
    cipher: Cipher
    vault: Vault
    cache: Cache
    log: DecisionLog
    corrections: Corrections

    def close(self) -> None:
        self.vault.close()
        self.cache.close()
        self.log.database.close()
        self.corrections.close()


def open_stores(on_disk: bool) -> Stores:
    cipher = Cipher(load_key() if on_disk else os.urandom(KEY_BYTES))
    vault, cache, log, corrections = _files() if on_disk else (None,) * 4
    return Stores(
        cipher,
        Vault(vault, cipher),
        Cache(cache, cipher),
        DecisionLog(log, cipher),
        Corrections(corrections, cipher),
    )


def erase_stores() -> None:
    """Needs neither the key nor readable files. The service must be stopped."""
    for path in _files():
        delete_database(path)
    delete_key()


def _files() -> tuple[Path, ...]:
    return paths.vault_file(), paths.cache_file(), paths.log_file(), paths.corrections_file()
