"""The labels that the user gave to placeholders in the dashboard, encrypted."""

import json
import time
from pathlib import Path
from typing import Any, Literal

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database

Label = Literal["correct", "false-alarm"]

_REPAIR = "Put it back from a backup, or move it away to lose the labels given in the dashboard."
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

    @property
    def labels(self) -> dict[str, Label]:
        return {subject: label for label, subject, *_ in self.rows().values()}

    def add(self, label: Label, placeholder: str, category: str) -> None:
        self.remove(placeholder)
        sealed = self._cipher.seal(json.dumps([label, placeholder, category, time.time()]).encode())
        with self._database.transaction() as connection:
            connection.execute("INSERT INTO corrections VALUES (NULL, ?)", (sealed,))

    def remove(self, subject: str) -> None:
        numbers = [(number,) for number, row in self.rows().items() if row[1] == subject]
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM corrections WHERE id = ?", numbers)

    def close(self) -> None:
        self._database.close()
