"""JSON values under keyed hashes, encrypted. Each is erased some time after its last use, or for room."""

import json
from collections.abc import Callable, Iterable, Mapping
from sqlite3 import Connection
from typing import Any

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database
from pii.core.store.vault import KEEP_DAYS

Key = tuple[str, ...] | bytes
"""The parts to hash, or their hash."""

SCHEMA = """
CREATE TABLE IF NOT EXISTS items (digest BLOB PRIMARY KEY, used_day INTEGER NOT NULL, sealed BLOB NOT NULL)
"""
MOST_BYTES = 256 << 20
_NEVER = 2**31
_CHECKS_UNTIL_FULL, _ROW_BYTES = 256, 64
_USED = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST = f"""
DELETE FROM items WHERE rowid IN (SELECT id FROM (
    SELECT rowid AS id,
    sum(length(sealed) + {_ROW_BYTES}) OVER (ORDER BY used_day, rowid) - length(sealed) AS before
    FROM items WHERE used_day < {_NEVER}
) WHERE before < ?)
"""


class Items:
    def __init__(
        self, database: Database, cipher: Cipher, today: Callable[[], int], most_bytes: int = MOST_BYTES
    ) -> None:
        self.database = database
        self._cipher = cipher
        self._today = today
        self._most_bytes = self._unchecked = most_bytes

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
            self._make_room(connection, sum(len(row[2]) + _ROW_BYTES for row in rows))
            connection.executemany(
                f"INSERT OR {'REPLACE' if overwrite else 'IGNORE'} INTO items VALUES (?, ?, ?)", rows
            )

    def _make_room(self, connection: Connection, coming: int) -> None:
        """A tenth more goes than must, so that it seldom happens."""
        self._unchecked += coming
        if self._unchecked >= self._most_bytes // _CHECKS_UNTIL_FULL:
            self._unchecked = 0
            if (surplus := used_bytes(connection) + coming - self._most_bytes) > 0:
                connection.execute(_DROP_OLDEST, (surplus + self._most_bytes // 10,))

    def expire(self) -> None:
        last_kept = self._today() - KEEP_DAYS
        with self.database.transaction() as connection:
            connection.execute("DELETE FROM items WHERE used_day < ?", (last_kept,))
        self.database.scrub()

    def _digest(self, key: Key) -> bytes:
        return key if isinstance(key, bytes) else self._cipher.digest(*key)


def used_bytes(connection: Connection) -> int:
    return int(connection.execute(_USED).fetchone()[0])
