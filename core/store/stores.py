"""Opens the vault, the conversations, the log and the journal under one key."""

import os
from dataclasses import dataclass

from pii.core.store.cipher import Cipher
from pii.core.store.conversations import Conversations, erase_conversations
from pii.core.store.database import delete_database
from pii.core.store.journal import Journal
from pii.core.store.keys import KEY_BYTES, delete_key, load_key
from pii.core.store.log import DecisionLog
from pii.core.store.vault import Vault
from pii.core.system import paths


@dataclass(frozen=True)
class Stores:
    cipher: Cipher
    vault: Vault
    conversations: Conversations
    log: DecisionLog
    journal: Journal

    def close(self) -> None:
        self.vault.close()
        self.conversations.database.close()
        self.log.database.close()


def open_stores(on_disk: bool) -> Stores:
    cipher = Cipher(load_key() if on_disk else os.urandom(KEY_BYTES))
    files = paths.vault_file(), paths.conversations_file(), paths.log_file()
    values, conversations, log = files if on_disk else (None,) * 3
    vault, decisions = Vault(values, cipher), DecisionLog(log, cipher)
    return Stores(
        cipher,
        vault,
        Conversations(conversations, cipher, vault.today),
        decisions,
        Journal(decisions.database, cipher, vault.today),
    )


def erase_stores() -> None:
    """Needs neither the key nor readable files. The service must be stopped."""
    if paths.conversations_file().exists():
        erase_conversations(paths.conversations_file())
    for path in (paths.vault_file(), paths.cache_file(), paths.log_file(), paths.corrections_file()):
        delete_database(path)
    paths.rules_file().unlink(missing_ok=True)
    delete_key()
