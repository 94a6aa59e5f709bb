"""Reads and patches the two kinds of store: files, and SQLite tables."""

import os
import sqlite3
from collections.abc import Iterator, Sequence, Set
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pii.core.errors import PiiError
from pii.core.scan.history.redaction import Overwrite, is_protocol

_BUSY_SECONDS = 10


class TableCell(NamedTuple):
    table: str
    column: str
    row: tuple[tuple[str, Any], ...]
    """The primary key."""


Address = int | TableCell
"""Where a record lies: an offset in a file, or a cell."""

Patches = Sequence[tuple[Address, Sequence[Overwrite]]]


@dataclass(frozen=True)
class FileStore:
    path: Path

    def records(self) -> Iterator[tuple[Address, bytes]]:
        if self.path.suffix == ".zst":
            raise PiiError("It is compressed.", "Resume that conversation once, or delete it.")
        with open(self.path, "rb") as file:
            offset = 0
            for record in file if self.path.suffix == ".jsonl" else [file.read()]:
                yield offset, record
                offset += len(record)

    def write(self, patches: Patches) -> int:
        """Returns how many patches no longer fit. Hosts order conversations by time, so that is kept."""
        before, missed = self.path.stat(), 0
        with open(self.path, "r+b", buffering=0) as file:
            for address, record_patches in patches:
                assert isinstance(address, int)
                for offset, old, new in record_patches:
                    file.seek(address + offset)
                    found = file.read(len(old))
                    if found == old:
                        file.seek(address + offset)
                        file.write(new)
                    missed += found not in (old, new)
            os.fsync(file.fileno())
        if self.path.stat().st_size == before.st_size:
            os.utime(self.path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return missed


@dataclass(frozen=True)
class DatabaseStore:
    path: Path
    tables: Sequence[str] = ()
    open_ids: Set[str] = frozenset()

    def records(self) -> Iterator[tuple[Address, bytes]]:
        with closing(self._connect()) as database:
            for table in self.tables:
                columns = database.execute("SELECT name, pk FROM pragma_table_info(?)", (table,)).fetchall()
                if not columns:
                    continue
                keys = [name for name, in_key in columns if in_key] or ["rowid"]
                others = [name for name, in_key in columns if not in_key]
                names = ", ".join(map(_quoted, keys + others))
                for row in database.execute(f"SELECT {names} FROM {_quoted(table)}"):
                    if not self.open_ids.isdisjoint(row):
                        continue
                    for name, value in zip(others, row[len(keys) :], strict=True):
                        if isinstance(value, str) and not is_protocol(name):
                            cell = TableCell(table, name, tuple(zip(keys, row, strict=False)))
                            yield cell, value.encode(errors="surrogateescape")

    def write(self, patches: Patches) -> int:
        with closing(self._connect()) as database:
            database.execute("PRAGMA secure_delete = ON")
            with database:
                database.execute("BEGIN IMMEDIATE")
                missed = sum(_patch_cell(database, cell, cell_patches) for cell, cell_patches in patches)
            # Earlier versions of a row linger in free pages and in the write-ahead log.
            database.execute("VACUUM")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return missed

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(f"{self.path.as_uri()}?mode=rw", _BUSY_SECONDS, uri=True)
        database.text_factory = lambda raw: raw.decode(errors="surrogateescape")
        return database


Store = FileStore | DatabaseStore


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _patch_cell(database: sqlite3.Connection, cell: Address, patches: Sequence[Overwrite]) -> int:
    assert isinstance(cell, TableCell)
    table, column = _quoted(cell.table), _quoted(cell.column)
    where, key = (
        " AND ".join(f"{_quoted(name)} IS ?" for name, _ in cell.row),
        [value for _, value in cell.row],
    )
    row = database.execute(f"SELECT CAST({column} AS BLOB) FROM {table} WHERE {where}", key).fetchone()
    content, missed = bytearray(row and row[0] or b""), 0
    for offset, old, new in patches:
        found = content[offset : offset + len(old)]
        if found == old:
            content[offset : offset + len(old)] = new
        missed += found not in (old, new)
    if missed < len(patches):
        database.execute(f"UPDATE {table} SET {column} = CAST(? AS TEXT) WHERE {where}", [content, *key])
    return missed
