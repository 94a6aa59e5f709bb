"""What each conversation's model saw, step by step. Beside the log's counts, and all of it encrypted."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from pii.core.store.cipher import Cipher
from pii.core.store.database import Database
from pii.core.store.items import used_bytes
from pii.core.store.vault import KEEP_DAYS

MAX_BYTES = 128 * 2**20

# `seen` has the texts that were recorded. One that went out in a pause names its step until it is masked.
SCHEMA = """
CREATE TABLE IF NOT EXISTS threads (name TEXT PRIMARY KEY, day INTEGER, last_step INTEGER, sealed BLOB);
CREATE TABLE IF NOT EXISTS steps (id INTEGER PRIMARY KEY AUTOINCREMENT, thread TEXT, sealed BLOB, found BLOB);
CREATE INDEX IF NOT EXISTS steps_by_thread ON steps (thread);
CREATE TABLE IF NOT EXISTS seen (
    thread TEXT, digest BLOB, open_step INTEGER, PRIMARY KEY (thread, digest)
) WITHOUT ROWID
"""
_BATCH = 200

Kind = Literal["sent", "unmasked", "asked", "refused", "released", "warned", "paused", "resumed"]
Source = Literal["prompt", "file", "command", "tool", "picture", "context", "filter"]


class Value(NamedTuple):
    masked: str
    """Its placeholder, or those of a name's words."""
    category: str
    rule: str
    times: int = 1
    line: str = ""
    """Where it first stood, as the model saw that."""


class Step(NamedTuple):
    kind: Kind
    source: Source = "context"
    text: str = ""
    """The prompt, the path, the command or the arguments."""
    tool: str = ""
    rules: Sequence[str] = ()
    reason: str = ""
    destination: str = ""
    time: float = 0

    def __repr__(self) -> str:
        return f"<{self.kind} step>"


class Thread(NamedTuple):
    """A conversation in the journal."""

    name: str
    host: str
    project: str
    title: str = ""
    first: float = 0
    last: float = 0
    counts: dict[str, int] = {}
    """Its steps by kind, and under `masked` how often a value was masked."""


class Stored(NamedTuple):
    """Still JSON, since a search only has to parse what matches."""

    id: int
    thread: str
    step_json: str
    values_json: str

    @property
    def step(self) -> Step:
        return Step(*json.loads(self.step_json))

    @property
    def values(self) -> list[Value]:
        return list(map(Value._make, json.loads(self.values_json)))


class Journal:
    def __init__(self, database: Database, cipher: Cipher, today: Callable[[], int]) -> None:
        self._database = database
        self._cipher = cipher
        self._today = today

    def seen(self, thread: str, texts: Iterable[str]) -> dict[str, int]:
        """Those that were recorded, each with the step that still lacks its values, or 0."""
        query = "SELECT open_step FROM seen WHERE thread = ? AND digest = ?"
        with self._database.transaction() as connection:
            rows = {it: connection.execute(query, self._key(thread, it)).fetchone() for it in texts}
        return {text: row[0] for text, row in rows.items() if row}

    def add(
        self, thread: Thread, step: Step, values: Sequence[Value] = (), texts: Iterable[str] = ()
    ) -> None:
        """However many values a step has, it is one row. `texts` are those that it accounts for."""
        name, day = thread.name, self._today()
        row = name, self._sealed(name, step), self._sealed(name, values)
        with self._database.transaction() as connection:
            summary = _with_step(
                next(iter(self.threads(name)), thread._replace(first=step.time)), step, values
            )
            number = connection.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?)", row).lastrowid
            sealed = self._sealed(name, summary._replace(project=thread.project))
            connection.execute("REPLACE INTO threads VALUES (?, ?, ?, ?)", (name, day, number, sealed))
            seen = ((*self._key(name, text), number if step.kind == "unmasked" else 0) for text in texts)
            connection.executemany("REPLACE INTO seen VALUES (?, ?, ?)", seen)
        while self._size() > MAX_BYTES and self._drop("1 ORDER BY last_step LIMIT 1"):
            pass

    def complete(self, thread: str, number: int, values: Sequence[Value]) -> None:
        """Names the values of a step that went out unmasked."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE steps SET found = ? WHERE id = ?", (self._sealed(thread, values), number)
            )
            connection.execute(
                "UPDATE seen SET open_step = 0 WHERE (thread, open_step) = (?, ?)", (thread, number)
            )

    def threads(self, name: str = "") -> list[Thread]:
        """All of them, or the named one. The latest comes first."""
        query = f"SELECT name, sealed FROM threads WHERE name {'=' if name else '!='} ? ORDER BY -last_step"
        with self._database.transaction() as connection:
            rows = connection.execute(query, (name,)).fetchall()
        return [Thread(*json.loads(self._opened(*row))) for row in rows]

    def steps(self, thread: str = "", before: int = 0) -> Iterator[Stored]:
        """Newest first. It reads a few at a time, so that a long search holds up no request."""
        query = f"SELECT * FROM steps WHERE thread {'=' if thread else '!='} ? AND id < ?"
        before = before or sys.maxsize
        while True:
            with self._database.transaction() as connection:
                rows = connection.execute(
                    f"{query} ORDER BY id DESC LIMIT {_BATCH}", (thread, before)
                ).fetchall()
            if not rows:
                return
            for before, name, step, values in rows:
                yield Stored(before, name, self._opened(name, step), self._opened(name, values))

    def rewrite(self, text: Callable[[str], str], keeps: Callable[[Value], bool]) -> None:
        """Changes every text, and drops values, leaving nothing of either in the file."""
        for stored in self.steps():
            old, name = stored.step, stored.thread
            step = old._replace(
                text=text(old.text), reason=text(old.reason), destination=text(old.destination)
            )
            values = [it._replace(line=text(it.line)) for it in stored.values if keeps(it)]
            if (step, values) != (old, stored.values):
                row = self._sealed(name, step), self._sealed(name, values), stored.id
                with self._database.transaction() as connection:
                    connection.execute("UPDATE steps SET sealed = ?, found = ? WHERE id = ?", row)
        with self._database.transaction() as connection:
            for thread in self.threads():
                sealed = self._sealed(thread.name, thread._replace(title=text(thread.title)))
                connection.execute("UPDATE threads SET sealed = ? WHERE name = ?", (sealed, thread.name))
        self._database.scrub()

    def expire(self) -> None:
        self._drop(f"day < {self._today() - KEEP_DAYS}")
        self._database.scrub()

    def _drop(self, condition: str) -> bool:
        with self._database.transaction() as connection:
            names = connection.execute(f"SELECT name FROM threads WHERE {condition}").fetchall()
            for rows in ("steps WHERE thread", "seen WHERE thread", "threads WHERE name"):
                connection.executemany(f"DELETE FROM {rows} = ?", names)
        return bool(names)

    def _size(self) -> int:
        with self._database.transaction() as connection:
            return used_bytes(connection)

    def _key(self, thread: str, text: str) -> tuple[str, bytes]:
        return thread, self._cipher.digest(thread, text.strip())

    def _sealed(self, thread: str, content: Any) -> bytes:
        plain = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        return self._cipher.seal(plain, thread.encode())

    def _opened(self, thread: str, sealed: bytes) -> str:
        return self._cipher.open(sealed, thread.encode()).decode()


def _with_step(thread: Thread, step: Step, values: Sequence[Value]) -> Thread:
    masked = sum(value.times for value in values) if step.kind == "sent" else 0
    title = step.text[:200] if (step.kind, step.source) == ("sent", "prompt") else ""
    counts = Counter(thread.counts) + Counter({step.kind: 1, "masked": masked})
    return thread._replace(title=thread.title or title, last=step.time, counts=counts)
