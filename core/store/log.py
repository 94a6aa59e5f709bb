"""The decision log: counts and rule names, never values. Each row's hash covers the last."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from pii.core.errors import PiiError
from pii.core.store import journal
from pii.core.store.cipher import Cipher
from pii.core.store.database import Database

Action = Literal["mask", "restore", "release", "refuse", "warn"]

MAX_ROWS = 250_000

_REPAIR = "Move it away and run `pii service stop`, and a new log begins."
# `ends` vouches for the first and the last row, so that cutting either end shows.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY, time INTEGER NOT NULL, host TEXT NOT NULL, action TEXT NOT NULL,
    category TEXT NOT NULL, rule TEXT NOT NULL, count INTEGER NOT NULL, placeholder TEXT NOT NULL,
    hash BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS ends (id INTEGER PRIMARY KEY, before_first BLOB, last BLOB, seal BLOB)
"""


class Event(NamedTuple):
    action: Action
    category: str = ""
    rule: str = ""
    times: int = 1
    placeholder: str = ""


class DecisionLog:
    def __init__(self, path: Path | None, cipher: Cipher) -> None:
        self._cipher = cipher
        self.database = Database(path, f"{_SCHEMA}; {journal.SCHEMA}", _REPAIR, version=2)

    def append(self, host: str, events: Iterable[Event], when: float | None = None) -> None:
        moment = int(time.time() if when is None else when)
        with self.database.transaction() as connection:
            ends = connection.execute("SELECT before_first, last, seal FROM ends").fetchone()
            before_first, last, seal = ends or (b"", b"", self._seal(b"", b""))
            # A seal that someone broke must stay broken.
            intact = seal == self._seal(before_first, last)
            for event in events:
                fields = (moment, host, *event)
                last = self._link(last, fields)
                connection.execute(
                    "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", (*fields, last)
                )
            surplus = "SELECT id, hash FROM events WHERE id = (SELECT max(id) FROM events) - ?"
            if newest_dropped := connection.execute(surplus, (MAX_ROWS,)).fetchone():
                connection.execute("DELETE FROM events WHERE id <= ?", (newest_dropped[0],))
                before_first = newest_dropped[1]
            seal = self._seal(before_first, last) if intact else b""
            connection.execute("REPLACE INTO ends VALUES (1, ?, ?, ?)", (before_first, last, seal))

    def verify(self) -> int:
        """The number of rows, if none was changed, added or taken away."""
        with self.database.transaction() as connection:
            ends = connection.execute("SELECT before_first, last, seal FROM ends").fetchone()
            rows = connection.execute("SELECT * FROM events ORDER BY id").fetchall()
        before_first, last, seal = ends or (b"", b"", self._seal(b"", b""))
        link = before_first
        for number, *fields, stored in rows:
            link = self._link(link, fields)
            if link != stored:
                raise PiiError(f"The log was altered at or before entry {number}.", _REPAIR)
        if link != last or seal != self._seal(before_first, last):
            raise PiiError("Entries were cut from an end of the log.", _REPAIR)
        return len(rows)

    def _link(self, previous: bytes, fields: object) -> bytes:
        return self._cipher.digest("log", previous.hex(), json.dumps(fields))

    def _seal(self, before_first: bytes, last: bytes) -> bytes:
        return self._cipher.digest("log ends", before_first.hex(), last.hex())
