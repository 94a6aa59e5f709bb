"""Values and their placeholders, encrypted."""

import itertools
import json
import string
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from pii.core.errors import PiiError
from pii.core.placeholders import TAG_LENGTH, Entry, placeholder_for
from pii.core.spans import Span
from pii.core.store import traces
from pii.core.store.cipher import Cipher
from pii.core.store.database import Database
from pii.core.store.marks import Marks

KEEP_DAYS = 90

_ALPHABET = string.ascii_lowercase + string.digits
_REPAIR = "Put it back from a backup, or start anew with `pii vault forget`."
# An erased entry keeps its row, with nothing sealed, so that its value gets the same placeholder again.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS entries (
    digest BLOB PRIMARY KEY, placeholder TEXT NOT NULL UNIQUE, category TEXT NOT NULL,
    sealed BLOB NOT NULL, used_day INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS key_check (digest BLOB PRIMARY KEY);
CREATE TABLE IF NOT EXISTS calendar (id INTEGER PRIMARY KEY, day INTEGER, clock_day INTEGER);
{traces.SCHEMA}
"""
_HELD = "sealed != x''"
_LISTED = f"placeholder IN (SELECT value FROM json_each(?)) AND {_HELD}"
_INSERT = "INSERT INTO entries VALUES (?, ?, ?, ?, ?) ON CONFLICT (placeholder) DO NOTHING"
_BATCH = 500
_USE_AGAIN = "UPDATE entries SET used_day = ?, sealed = coalesce(nullif(sealed, x''), ?) WHERE digest = ?"


class Meaning(NamedTuple):
    category: str
    decoded: str

    def __repr__(self) -> str:
        return f"<{self.category}>"


class Vault:
    def __init__(self, path: Path | None, cipher: Cipher) -> None:
        self._cipher = cipher
        self._database = Database(path, _SCHEMA, _REPAIR, durable=True, version=2)
        self.marks = Marks(self._database, cipher)
        self._calendar = 0, -1
        check = cipher.digest("key check")
        with self._database.transaction() as connection:
            stored = connection.execute("SELECT digest FROM key_check").fetchone()
            if stored is None:
                connection.execute("INSERT OR IGNORE INTO key_check VALUES (?)", (check,))
            elif stored[0] != check:
                raise PiiError(f"{path} was written with another key, and was left as it is.", _REPAIR)

    def today(self) -> int:
        """Counts the days on which pii ran, so that a clock that jumps, either way, ages a value by a day."""
        clock_day = int(time.time() // 86400)
        if clock_day != self._calendar[1]:
            with self._database.transaction() as connection:
                stored = connection.execute("SELECT day, clock_day FROM calendar").fetchone()
                first = "SELECT min(coalesce(max(used_day), :clock), :clock), :clock FROM entries"
                day, before = stored or connection.execute(first, {"clock": clock_day}).fetchone()
                calendar = day + (clock_day > before), clock_day
                connection.execute("REPLACE INTO calendar VALUES (1, ?, ?)", calendar)
            self._calendar = calendar
        return self._calendar[0]

    def issue(self, values: Mapping[str, Meaning]) -> dict[str, str]:
        """The placeholder for each exact text. All are on disk when this returns."""
        day = self.today()
        wanted = {self._cipher.digest("value", exact): exact for exact in values}
        issued = {}
        with self._database.transaction() as connection:
            for attempt in itertools.count():
                for digest, placeholder, used_day, is_held in _rows_of(connection, sorted(wanted)):
                    issued[exact := wanted.pop(digest)] = placeholder
                    if used_day < day or not is_held:
                        sealed = self._sealed(placeholder, exact, values[exact])
                        connection.execute(_USE_AGAIN, (day, sealed, digest))
                new = [self._row(*each, values[each[1]], attempt) for each in sorted(wanted.items())]
                # Otherwise a placeholder was taken, and the next round draws another for that value.
                if connection.executemany(_INSERT, [(*row, day) for row in new]).rowcount >= len(new):
                    break
        return issued | {wanted[digest]: placeholder for digest, placeholder, _, _ in new}

    def _row(
        self, digest: bytes, exact: str, meaning: Meaning, attempt: int
    ) -> tuple[bytes, str, str, bytes]:
        source = self._cipher.digest("clash", exact, str(attempt)) if attempt else digest
        placeholder = placeholder_for(meaning.category, _tag(source))
        return digest, placeholder, meaning.category, self._sealed(placeholder, exact, meaning)

    def _sealed(self, placeholder: str, exact: str, meaning: Meaning) -> bytes:
        # A `%` with no second form is how format 1 left the password of a URL.
        forms = [exact] if meaning.decoded == exact and "%" not in exact else [exact, meaning.decoded]
        return self._cipher.seal(json.dumps(forms).encode(), placeholder.encode())

    def lookup(self, placeholder: str) -> Entry | None:
        return self.lookup_all([placeholder]).get(placeholder)

    def lookup_all(self, placeholders: Collection[str]) -> dict[str, Entry]:
        """Those that were issued. Looking one up counts as using it."""
        if not placeholders:
            return {}
        listed, day = json.dumps(list(placeholders)), self.today()
        with self._database.transaction() as connection:
            query = f"SELECT placeholder, category, sealed, used_day FROM entries WHERE {_LISTED}"
            rows = connection.execute(query, (listed,)).fetchall()
            if any(row[3] < day for row in rows):
                connection.execute(f"UPDATE entries SET used_day = ? WHERE {_LISTED}", (day, listed))
        return {entry.placeholder: entry for entry in self._opened(rows)}

    def entries(self, placeholders: Collection[str] | None = None) -> Iterator[Entry]:
        """All, or those listed. This does not count as using them."""
        listed = () if placeholders is None else (json.dumps(list(placeholders)),)
        query = f"SELECT placeholder, category, sealed FROM entries WHERE {_LISTED if listed else _HELD}"
        with self._database.transaction() as connection:
            rows = connection.execute(query, listed).fetchall()
        return self._opened(rows)

    def placeholder_of(self, exact: str) -> str | None:
        with self._database.transaction() as connection:
            rows = _rows_of(connection, [self._cipher.digest("value", exact)])
            return next((placeholder for _, placeholder, _, is_held in rows if is_held), None)

    def counts(self) -> dict[str, int]:
        with self._database.transaction() as connection:
            query = f"SELECT category, count(*) FROM entries WHERE {_HELD} GROUP BY 1 ORDER BY 2 DESC"
            return dict(connection.execute(query))

    def erased_in(self, text: str) -> list[tuple[Span, str]]:
        with self._database.transaction() as connection:
            return traces.find_traces(connection, self._cipher, text)

    def forget(self, placeholders: Collection[str]) -> int:
        return self._erase(_LISTED, json.dumps(list(placeholders)))

    def expire(self) -> int:
        return self._erase(f"used_day < ? AND {_HELD}", self.today() - KEEP_DAYS)

    def close(self) -> None:
        self._database.close()

    def _erase(self, condition: str, parameter: object) -> int:
        with self._database.transaction() as connection:
            query = f"SELECT placeholder, category, sealed FROM entries WHERE {condition}"
            rows = connection.execute(query, (parameter,)).fetchall()
            for entry in self._opened(rows):
                traces.leave_traces(connection, self._cipher, entry)
            connection.execute(f"UPDATE entries SET sealed = x'' WHERE {condition}", (parameter,))
        self._database.scrub()
        return len(rows)

    def _opened(self, rows: Sequence[Any]) -> Iterator[Entry]:
        """Takes rows that begin with placeholder, category and sealed. One parse is far quicker than many."""
        plain = b",".join(self._cipher.open(row[2], row[0].encode()) for row in rows)
        for row, forms in zip(rows, json.loads(b"[%b]" % plain), strict=True):
            yield Entry(row[0], row[1], forms[0], forms[-1], len(forms) == 1 and "%" in forms[0])


def _rows_of(connection: Connection, digests: list[bytes]) -> Iterator[tuple[bytes, str, int, bool]]:
    for at in range(0, len(digests), _BATCH):
        slots = ",".join("?" * len(batch := digests[at : at + _BATCH]))
        query = f"SELECT digest, placeholder, used_day, {_HELD} FROM entries WHERE digest IN ({slots})"
        yield from connection.execute(query, batch).fetchall()


def _tag(digest: bytes) -> str:
    number = int.from_bytes(digest)
    letters = []
    for _ in range(TAG_LENGTH):
        number, digit = divmod(number, len(_ALPHABET))
        letters.append(_ALPHABET[digit])
    return "".join(letters)
