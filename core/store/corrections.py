"""What the user told the dashboard: labels on values, and the rules they approved. All is encrypted."""

import json
import time
from pathlib import Path
from typing import Literal, NamedTuple

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database

Kind = Literal["never", "always", "correct", "false-alarm"]

_REPAIR = "Put it back from a backup, or move it away to lose the rules made in the dashboard."
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS corrections (id INTEGER PRIMARY KEY AUTOINCREMENT, sealed BLOB NOT NULL)"
)


class Correction(NamedTuple):
    kind: Kind
    subject: str
    """A rule's value, or a label's placeholder."""
    category: str
    time: float

    def __repr__(self) -> str:
        return f"<{self.kind} {self.category}>"


class Corrections:
    def __init__(self, path: Path | None, cipher: Cipher) -> None:
        self._cipher = cipher
        self._database = Database(path, _SCHEMA, _REPAIR, durable=True)
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT id, sealed FROM corrections ORDER BY id").fetchall()
        # Replaced whole on each change, so that readers need no lock.
        self._all = {number: Correction(*json.loads(cipher.open(sealed))) for number, sealed in rows}

    @property
    def rules(self) -> dict[int, Correction]:
        return {number: each for number, each in self._all.items() if each.kind in ("never", "always")}

    @property
    def labels(self) -> dict[str, Kind]:
        return {
            each.subject: each.kind for each in self._all.values() if each.kind in ("correct", "false-alarm")
        }

    def add(self, kind: Kind, subject: str, category: str) -> None:
        """It replaces whatever was said about the same subject."""
        correction = Correction(kind, subject, category, time.time())
        with self._database.transaction() as connection:
            for number in [number for number, each in self._all.items() if each.subject == subject]:
                self.remove(number)
            sealed = self._cipher.seal(json.dumps(correction).encode())
            number = connection.execute("INSERT INTO corrections VALUES (NULL, ?)", (sealed,)).lastrowid or 0
            self._all = {**self._all, number: correction}

    def remove(self, number: int) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM corrections WHERE id = ?", (number,))
            self._all = {key: each for key, each in self._all.items() if key != number}

    def values(self, kind: Kind) -> tuple[str, ...]:
        return tuple(each.subject for each in self._all.values() if each.kind == kind)

    def close(self) -> None:
        self._database.close()
