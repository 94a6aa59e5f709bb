"""Format 1 kept conversations in the cache. Their items move over under the same keys."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from pii.core.errors import PiiError
from pii.core.store.database import delete_database
from pii.core.store.stores import Stores


def move_out_of_cache(path: Path, stores: Stores) -> None:
    """Only the service may call this: an earlier service could still be writing to the file."""
    if not path.exists():
        return
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as cache:
        if cache.execute("PRAGMA user_version").fetchone() != (1,):
            return
        for digest, sealed in cache.execute("SELECT digest, sealed FROM items"):
            _move(digest, sealed, stores)
    delete_database(path)


def _move(digest: bytes, sealed: bytes, stores: Stores) -> None:
    """A key is a hash, so only its shape tells what an item is."""
    try:
        item = json.loads(stores.cipher.open(sealed, digest))
    except PiiError:
        return
    match item:
        case [str(first), *_] if first.startswith("PII_"):
            stores.conversations.put({digest: item}, overwrite=False, for_good=True)
        case [str(name), written, given, str(refusal)]:
            key, call = stores.conversations.call_item(name, written, given, refusal)
            stores.conversations.put({digest: key, **call}, overwrite=False)
        case [[int(), int(), str(), str(), float()], *_]:
            pass  # A detector's result, which no later release reads.
        case _:
            stores.conversations.put({digest: item}, overwrite=False)
