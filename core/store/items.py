"""JSON values under keyed hashes, encrypted. Each is erased some time after its last use."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database
from pii.core.store.vault import KEEP_DAYS

Key = tuple[str, ...] | bytes
"""The parts to hash, or their hash."""

SCHEMA = """
CREATE TABLE IF NOT EXISTS items (digest BLOB PRIMARY KEY, used_day INTEGER NOT NULL, sealed BLOB NOT NULL)
"""
_NEVER = 2**31


class Items:
    def __init__(self, database: Database, cipher: Cipher, today: Callable[[], int]) -> None:
        self.database = database
        self._cipher = cipher
        self._today = today

    def get(self, key: Key) -> Any:
        """None for a missing key."""
        digest, day = self._digest(key), self._today()
        with self.database.transaction() as connection:
            row = connection.execute(
                "SELECT sealed, used_day FROM items WHERE digest = ?", (digest,)
            ).fetchone()
            if row and row[1] < day:
                connection.execute("UPDATE items SET used_day = ? WHERE digest = ?", (day, digest))
        return row and json.loads(self._cipher.open(row[0], digest).decode())

    def get_all(self, keys: Iterable[Key]) -> list[Any]:
        return list(map(self.get, keys))

    def put(self, items: Mapping[Key, Any], overwrite: bool = True, for_good: bool = False) -> None:
        day = _NEVER if for_good else self._today()
        rows = [
            (digest, day, self._cipher.seal(json.dumps(value).encode(), digest))
            for digest, value in zip(map(self._digest, items), items.values(), strict=True)
        ]
        with self.database.transaction() as connection:
            connection.executemany(
                f"INSERT OR {'REPLACE' if overwrite else 'IGNORE'} INTO items VALUES (?, ?, ?)", rows
            )

    def expire(self) -> None:
        last_kept = self._today() - KEEP_DAYS
        with self.database.transaction() as connection:
            connection.execute("DELETE FROM items WHERE used_day < ?", (last_kept,))
        self.database.scrub()

    def _digest(self, key: Key) -> bytes:
        return key if isinstance(key, bytes) else self._cipher.digest(*key)
