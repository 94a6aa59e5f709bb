"""The file in which format 1 kept the rules and labels of the dashboard. Only its migration reads it."""

import json
from pathlib import Path
from typing import Any

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database

_REPAIR = "Put it back from a backup, or move it away to lose the rules made in the dashboard."
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS corrections (id INTEGER PRIMARY KEY AUTOINCREMENT, sealed BLOB NOT NULL)"
)


class Corrections:
    def __init__(self, path: Path | None, cipher: Cipher) -> None:
        self._cipher = cipher
        self._database = Database(path, _SCHEMA, _REPAIR, durable=True)

    def rows(self) -> dict[int, list[Any]]:
        """Each has a label, its subject, a category and a time."""
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT id, sealed FROM corrections ORDER BY id").fetchall()
        return {number: json.loads(self._cipher.open(sealed)) for number, sealed in rows}

    def remove(self, subject: str) -> None:
        numbers = [(number,) for number, row in self.rows().items() if row[1] == subject]
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM corrections WHERE id = ?", numbers)

    def close(self) -> None:
        self._database.close()
