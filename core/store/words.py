"""Which ordinary words, such as `Will`, were values in a conversation or a folder. It holds no text."""

import json
from collections.abc import Collection, Iterable

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database

SCHEMA = """
CREATE TABLE IF NOT EXISTS words (
    owner INTEGER, start INTEGER, placeholder TEXT, PRIMARY KEY (owner, start, placeholder)
) WITHOUT ROWID
"""
_FIND = "SELECT placeholder FROM json_each(?) CROSS JOIN words ON owner = ? AND start = value"


class Words:
    """Each is kept under a keyed hash of how it starts, so that a search costs no more as they grow."""

    def __init__(self, database: Database, cipher: Cipher) -> None:
        self._database = database
        self._cipher = cipher

    def add(self, owners: Iterable[str], words: Collection[tuple[bytes, str]]) -> None:
        """Takes each word's start and its placeholder."""
        starts = self._cipher.short_digests([start for start, _ in words])
        rows = sorted(zip(starts, (placeholder for _, placeholder in words), strict=True))
        with self._database.transaction() as connection:
            for owner in map(self._owner, owners):
                connection.executemany(f"INSERT OR IGNORE INTO words VALUES ({owner}, ?, ?)", rows)

    def starting_with(self, owners: Iterable[str], starts: Collection[bytes]) -> set[str]:
        hashed = json.dumps(self._cipher.short_digests(list(starts)))
        with self._database.transaction() as connection:
            found = (connection.execute(_FIND, (hashed, self._owner(owner))) for owner in owners)
            return {placeholder for rows in found for (placeholder,) in rows}

    def _owner(self, name: str) -> int:
        return int.from_bytes(self._cipher.digest("words", name)[:8], signed=True)
