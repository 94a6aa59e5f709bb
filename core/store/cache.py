"""What keeps history stable across restarts: JSON values under keyed hashes, encrypted."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pii.core.store.cipher import Cipher
from pii.core.store.database import DamagedDatabase, Database, delete_database
from pii.core.store.vault import KEEP_DAYS, today

Key = tuple[str, ...]

_REPAIR = "Delete it and run `pii service stop`. It is only a cache."
_SCHEMA = """
CREATE TABLE IF NOT EXISTS items (digest BLOB PRIMARY KEY, used_day INTEGER NOT NULL, sealed BLOB NOT NULL)
"""


class Cache:
    def __init__(self, path: Path | None, cipher: Cipher) -> None:
        self._cipher = cipher
        try:
            self._database = Database(path, _SCHEMA, _REPAIR)
        except DamagedDatabase:
            # Without it every text is checked afresh, so nothing is lost but the provider's prompt cache.
            assert path
            delete_database(path)
            self._database = Database(path, _SCHEMA, _REPAIR)

    def get(self, key: Key) -> Any:
        return self.get_all([key])[0]

    def get_all(self, keys: Iterable[Key]) -> Sequence[Any]:
        """None for each missing key."""
        digests = [self._cipher.digest(*key) for key in keys]
        day = today()
        values = []
        with self._database.transaction() as connection:
            for digest in digests:
                row = connection.execute(
                    "SELECT sealed, used_day FROM items WHERE digest = ?", (digest,)
                ).fetchone()
                values.append(row and json.loads(self._cipher.open(row[0], digest)))
                if row and row[1] != day:
                    connection.execute("UPDATE items SET used_day = ? WHERE digest = ?", (day, digest))
        return values

    def put(self, items: Mapping[Key, Any], overwrite: bool = True) -> None:
        rows = []
        for key, value in items.items():
            digest = self._cipher.digest(*key)
            rows.append((digest, today(), self._cipher.seal(json.dumps(value).encode(), digest)))
        with self._database.transaction() as connection:
            connection.executemany(
                f"INSERT OR {'REPLACE' if overwrite else 'IGNORE'} INTO items VALUES (?, ?, ?)", rows
            )

    def expire(self, keep_days: int = KEEP_DAYS) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM items WHERE used_day <= ?", (today() - keep_days,))
        self._database.scrub()

    def close(self) -> None:
        self._database.close()
