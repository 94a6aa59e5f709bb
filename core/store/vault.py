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
from pii.core.store.cipher import Cipher
from pii.core.store.database import Database

KEEP_DAYS = 90

_ALPHABET = string.ascii_lowercase + string.digits
_REPAIR = "Put it back from a backup, or start anew with `pii vault forget`."
_SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (
    digest BLOB PRIMARY KEY, placeholder TEXT NOT NULL UNIQUE, category TEXT NOT NULL,
    sealed BLOB NOT NULL, used_day INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS key_check (digest BLOB PRIMARY KEY)
"""
_LISTED = "placeholder IN (SELECT value FROM json_each(?))"


class Meaning(NamedTuple):
    category: str
    decoded: str


def today() -> int:
    return int(time.time() // 86400)


class Vault:
    def __init__(self, path: Path | None, cipher: Cipher) -> None:
        self._cipher = cipher
        self._database = Database(path, _SCHEMA, _REPAIR, durable=True)
        check = cipher.digest("key check")
        with self._database.transaction() as connection:
            stored = connection.execute("SELECT digest FROM key_check").fetchone()
            if stored is None:
                connection.execute("INSERT OR IGNORE INTO key_check VALUES (?)", (check,))
            elif stored[0] != check:
                raise PiiError(f"{path} was written with another key, and was left as it is.", _REPAIR)

    def issue(self, values: Mapping[str, Meaning]) -> dict[str, str]:
        """The placeholder for each exact text. All are on disk when this returns."""
        day = today()
        issued = {}
        with self._database.transaction() as connection:
            for exact, meaning in values.items():
                digest = self._cipher.digest("value", exact)
                query = "SELECT placeholder, used_day FROM entries WHERE digest = ?"
                row = connection.execute(query, (digest,)).fetchone()
                issued[exact] = row[0] if row else self._insert(connection, digest, exact, meaning)
                if row and row[1] != day:
                    connection.execute("UPDATE entries SET used_day = ? WHERE digest = ?", (day, digest))
        return issued

    def _insert(self, connection: Connection, digest: bytes, exact: str, meaning: Meaning) -> str:
        plain = json.dumps([exact] if meaning.decoded == exact else [exact, meaning.decoded]).encode()
        for attempt in itertools.count():
            source = self._cipher.digest("clash", exact, str(attempt)) if attempt else digest
            placeholder = placeholder_for(meaning.category, _tag(source))
            row = (
                digest,
                placeholder,
                meaning.category,
                self._cipher.seal(plain, placeholder.encode()),
                today(),
            )
            insert = "INSERT INTO entries VALUES (?, ?, ?, ?, ?) ON CONFLICT (placeholder) DO NOTHING"
            if connection.execute(insert, row).rowcount:
                break
        return placeholder

    def lookup(self, placeholder: str) -> Entry | None:
        return self.lookup_all([placeholder]).get(placeholder)

    def lookup_all(self, placeholders: Collection[str]) -> dict[str, Entry]:
        """Those that were issued. Looking one up counts as using it."""
        if not placeholders:
            return {}
        listed = json.dumps(list(placeholders))
        with self._database.transaction() as connection:
            query = f"SELECT placeholder, category, sealed, used_day FROM entries WHERE {_LISTED}"
            rows = connection.execute(query, (listed,)).fetchall()
            day = today()
            if any(row[3] != day for row in rows):
                connection.execute(f"UPDATE entries SET used_day = ? WHERE {_LISTED}", (day, listed))
        return {entry.placeholder: entry for entry in self._opened(rows)}

    def entries(self) -> Iterator[Entry]:
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT placeholder, category, sealed FROM entries").fetchall()
        return self._opened(rows)

    def counts(self) -> dict[str, int]:
        with self._database.transaction() as connection:
            return dict(
                connection.execute("SELECT category, count(*) FROM entries GROUP BY 1 ORDER BY 2 DESC")
            )

    def forget(self, placeholders: Collection[str]) -> int:
        return self._delete(_LISTED, json.dumps(list(placeholders)))

    def expire(self) -> int:
        return self._delete("used_day < ?", today() - KEEP_DAYS)

    def close(self) -> None:
        self._database.close()

    def _delete(self, condition: str, parameter: object) -> int:
        with self._database.transaction() as connection:
            count = connection.execute(f"DELETE FROM entries WHERE {condition}", (parameter,)).rowcount
        self._database.scrub()
        return count

    def _opened(self, rows: Sequence[Any]) -> Iterator[Entry]:
        """Takes rows that begin with placeholder, category and sealed. One parse is far quicker than many."""
        plain = b",".join(self._cipher.open(row[2], row[0].encode()) for row in rows)
        for row, forms in zip(rows, json.loads(b"[%b]" % plain), strict=True):
            yield Entry(row[0], row[1], forms[0], forms[-1])


def _tag(digest: bytes) -> str:
    number = int.from_bytes(digest)
    letters = []
    for _ in range(TAG_LENGTH):
        number, digit = divmod(number, len(_ALPHABET))
        letters.append(_ALPHABET[digit])
    return "".join(letters)
