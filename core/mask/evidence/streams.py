"""Opens a data file as streams of text. A table of a database or a sheet becomes one of delimited text."""

import csv
import gzip
import io
import re
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from pii.core.errors import PiiError
from pii.core.system.encodings import SAMPLE, decode_file, wide_encoding

LARGEST_TEXT = 256 * 2**20
LARGEST_WORKBOOK = 64 * 2**20
"""Unpacked."""
_FIRST_CHUNK, _LARGEST_CHUNK = 2**16, 2**20
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_UNREADABLE = (
    OSError,
    EOFError,
    ValueError,
    PiiError,
    zlib.error,
    zipfile.BadZipFile,
    sqlite3.Error,
    CalamineError,
)


class Source(NamedTuple):
    head: bytes
    chunks: Iterator[bytes]
    """All of it, the head too, in whole lines."""
    encoding: str = "utf_8"
    is_table: bool = True


def sources(path: Path, call: str, deadline: float) -> Iterator[Source]:
    """A file that cannot be read could not be read by the call either."""
    with suppress(*_UNREADABLE), path.open("rb") as file:
        start = file.read(SAMPLE)
        file.seek(0)
        if start.startswith(b"SQLite format 3\0"):
            yield from _database(path, call, deadline)
        elif path.suffix.lower() in _WORKBOOKS:
            yield from _workbook(path, deadline)
        else:
            is_table = bool(re.search(r"(?i)\.(?:[ctp]sv|tab)\b", path.name))
            is_packed = start.startswith(b"\x1f\x8b")
            read: Any = gzip.GzipFile(fileobj=file) if is_packed else file
            head, chunks = _started(_text(read, 0 if is_packed else path.stat().st_size), deadline)
            if is_table or b"\0" not in head:
                yield Source(head, chunks, decode_file(head).encoding, is_table)


def _started(chunks: Iterator[bytes], deadline: float) -> tuple[bytes, Iterator[bytes]]:
    def in_time() -> Iterator[bytes]:
        with suppress(*_UNREADABLE):
            while time.thread_time() < deadline and (chunk := next(chunks, b"")):
                yield chunk

    head = next(chunks, b"")
    return head, chain([head], in_time())


def _text(file: IO[bytes], size: int) -> Iterator[bytes]:
    """Its end comes second, for `tail`. Chunks grow, so that a common piece is given up early."""
    wide = wide_encoding(file.read(SAMPLE))
    file.seek(0)
    reader: Any = io.TextIOWrapper(file, wide, "replace") if wide else file
    read, step = 0, _FIRST_CHUNK
    while read < LARGEST_TEXT and (chunk := reader.read(step) + reader.readline(_FIRST_CHUNK)):
        chunk = chunk.encode() if wide else chunk
        yield chunk if b"\n" in chunk else chunk.replace(b"\r", b"\n")
        if not read and not wide and size > 4 * _FIRST_CHUNK:
            file.seek(size - 2 * _FIRST_CHUNK)
            file.readline(SAMPLE)
            yield file.read(2 * _FIRST_CHUNK)
            file.seek(len(chunk))
        read, step = read + len(chunk), min(2 * step, _LARGEST_CHUNK)


def _as_text(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    rows = iter(rows)
    while batch := list(islice(rows, 1000)):
        text = io.StringIO()
        csv.writer(text, delimiter="\t").writerows(batch)
        yield text.getvalue().encode(errors="replace")


def _database(path: Path, call: str, deadline: float) -> Iterator[Source]:
    # Without `immutable`, SQLite would leave its own files beside a database that nobody has open.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=1)) as database:
        database.text_factory = lambda text: text.decode(errors="replace")
        tables = (
            "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage AND name NOT LIKE 'sqlite_%'"
        )
        names = [name for (name,) in database.execute(tables)]
        words = set(re.findall(r"\w+", call.replace(path.name, "").lower()))
        views = database.execute("SELECT lower(name) FROM sqlite_master WHERE type = 'view'").fetchall()
        named = [name for name in names if name.lower() in words]
        for name in named if named and words.isdisjoint(chain(*views)) else names:
            header = [it for (it,) in database.execute("SELECT name FROM pragma_table_info(?)", (name,))]
            cells = (f"iif(typeof({it}) = 'blob', '', substr({it}, 1, 2000))" for it in map(_quoted, header))
            rows = database.execute(f"SELECT {', '.join(cells)} FROM {_quoted(name)}")
            yield Source(*_started(_as_text(chain([header], rows)), deadline))


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _unpacked_size(archive: zipfile.ZipFile, name: str) -> int:
    """The reader keeps room for every cell up to a sheet's last one, also where that is a stray."""
    with archive.open(name) as member:
        last = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', member.read(SAMPLE))
    columns = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1])) if last else 0
    return max(archive.getinfo(name).file_size, 16 * columns * int(last[2]) if last else 0)


def _workbook(path: Path, deadline: float) -> Iterator[Source]:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(_unpacked_size(archive, name) for name in archive.namelist())
    if size <= LARGEST_WORKBOOK:
        with CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                rows = book.get_sheet_by_name(name).iter_rows()
                whole = (
                    [int(it) if isinstance(it, float) and it.is_integer() else it for it in row]
                    for row in rows
                )
                yield Source(*_started(_as_text(whole), deadline))
