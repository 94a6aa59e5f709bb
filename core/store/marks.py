"""An index of the vault by keyed hashes, so that a text is searched for its values without opening them."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database

_SCHEMA = """
CREATE TABLE marks (
    anchor INTEGER, shape INTEGER, digest INTEGER, placeholder TEXT NOT NULL,
    PRIMARY KEY (anchor, shape, digest)
) WITHOUT ROWID
"""
_ADD = """
INSERT INTO marks VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET placeholder = excluded.placeholder
WHERE (SELECT sealed = x'' FROM entries WHERE placeholder = marks.placeholder)
"""
_SHAPES = "SELECT DISTINCT key, shape FROM json_each(?) CROSS JOIN marks ON anchor = value"
_HELD = """
SELECT key, category, placeholder FROM json_each(?) CROSS JOIN marks CROSS JOIN entries USING (placeholder)
WHERE anchor = json_extract(value, '$[0]') AND shape = json_extract(value, '$[1]')
AND marks.digest = json_extract(value, '$[2]') AND sealed != x''
"""


class Mark(NamedTuple):
    anchor: bytes
    """A few bytes by which a place in a text is first looked up."""
    shape: int
    """Tells the reader how to get `spelling` from that place."""
    spelling: str


class Marks:
    def __init__(self, database: Database, cipher: Cipher) -> None:
        self._database = database
        self._cipher = cipher

    def create(self, marks: Callable[[], dict[Mark, str]]) -> None:
        """A vault that has no index yet gets it whole, or not at all."""
        with self._database.transaction() as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'marks'").fetchone():
                rows = self._rows(marks())
                connection.executescript(f"BEGIN; {_SCHEMA}")
                connection.executemany(_ADD, rows)

    def add(self, marks: dict[Mark, str]) -> None:
        """Takes the placeholder for each. A mark stays with the first value, until that is erased."""
        rows = self._rows(marks)
        with self._database.transaction() as connection:
            connection.executemany(_ADD, rows)

    def shapes(self, anchors: Collection[bytes]) -> dict[bytes, list[int]]:
        listed, found = list(anchors), defaultdict(list)
        with self._database.transaction() as connection:
            for index, shape in connection.execute(
                _SHAPES, (json.dumps(self._cipher.short_digests(listed)),)
            ):
                found[listed[index]].append(shape)
        return found

    def held(self, marks: Collection[Mark]) -> dict[Mark, tuple[str, str]]:
        """The category and the placeholder, for those of a value that is in the vault."""
        listed = list(marks)
        with self._database.transaction() as connection:
            rows = connection.execute(_HELD, (json.dumps(self._keys(listed)),))
            return {listed[index]: (category, placeholder) for index, category, placeholder in rows}

    def _rows(self, marks: dict[Mark, str]) -> list[tuple[int, int, int, str]]:
        return sorted((*key, name) for key, name in zip(self._keys(marks), marks.values(), strict=True))

    def _keys(self, marks: Collection[Mark]) -> list[tuple[int, int, int]]:
        anchors = self._cipher.short_digests([mark.anchor for mark in marks])
        return [
            (anchor, mark.shape, int.from_bytes(self._cipher.digest(mark.spelling)[:8], signed=True))
            for anchor, mark in zip(anchors, marks, strict=True)
        ]
