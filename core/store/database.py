"""One SQLite file with a format version, shared by threads, whose failures name their fix."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pii.core.errors import PiiError
from pii.core.system.files import delete, private_dir


class Database:
    """With no `path`, it lives in memory. `durable` commits survive a power cut, at the cost of a sync.

    `schema` also runs on a file of an earlier `version`, so it must only add what is missing.
    """

    def __init__(
        self, path: Path | None, schema: str, repair: str, durable: bool = False, version: int = 1
    ) -> None:
        self._path = path
        self._repair = repair
        self._lock = threading.RLock()
        if path:
            private_dir(path.parent)
            # SQLite would make it readable by all. Opening a present file would drop this process's locks.
            if not path.exists():
                path.touch(0o600)
        try:
            self._connection = sqlite3.connect(path or ":memory:", timeout=30, check_same_thread=False)
        except sqlite3.DatabaseError as error:
            raise self._translated(error) from error
        try:
            with self.transaction() as connection:
                (stored,) = connection.execute("PRAGMA user_version").fetchone()
                if stored > version:
                    raise PiiError(f"{path} was written by a newer pii.", "Upgrade pii.")
                connection.executescript(
                    f"PRAGMA journal_mode=WAL; PRAGMA synchronous={'FULL' if durable else 'NORMAL'};"
                    "PRAGMA secure_delete=ON; PRAGMA cache_size=-16000;"
                )
                if stored < version:
                    connection.executescript(f"BEGIN; {schema}; PRAGMA user_version={version}; COMMIT")
        except PiiError:
            self.close()  # Windows cannot delete a damaged file that is still open.
            raise

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connection:
                yield self._connection
        except sqlite3.DatabaseError as error:
            raise self._translated(error) from error

    def check(self) -> None:
        """Reads every page. Opening reads only the first."""
        with self.transaction() as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged()

    def scrub(self) -> None:
        """Leaves nothing of deleted rows in the write-ahead log, or in memory."""
        with self.transaction() as connection:
            connection.executescript("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _damaged(self) -> PiiError:
        return PiiError(f"{self._path} is damaged.", self._repair)

    def _translated(self, error: sqlite3.DatabaseError) -> PiiError:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
            return self._damaged()
        return PiiError(
            f"{self._path} cannot be written ({name}).", "Free some disk space, or mend its permissions."
        )


def delete_database(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        delete(Path(f"{path}{suffix}"))
