"""What must outlive the service about each conversation. It holds no value that the model has not seen."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pii.core.errors import PiiError
from pii.core.store import words
from pii.core.store.cipher import Cipher
from pii.core.store.database import Database, delete_database
from pii.core.store.items import SCHEMA, Items, Key

Scope = Literal["once", "conversation", "project"]

_REPAIR = "Put it back from a backup. Or move it away, run `pii service stop` and start new conversations."
_SCHEMA = f"""
{SCHEMA}; {words.SCHEMA};
CREATE TABLE IF NOT EXISTS conversations (name BLOB PRIMARY KEY, sealed BLOB)
"""


class Grant(NamedTuple):
    """The user's yes to a call that would leave the machine. Values and the command are keyed hashes."""

    tool: str
    destination: str
    command: str
    rules: list[str]
    values: list[str]
    scope: Scope = "once"
    given_at: float = 0
    places: Sequence[str] = ()
    """What a yes for the whole project would cover."""


class Conversation(NamedTuple):
    cwd: Path | None = None
    root: Path | None = None
    """The project's folder, in a host whose agent can move `cwd` out of it. Its policy still holds there."""
    paused_until: float = 0
    unmasked_for: tuple[str, ...] = ()
    """The providers that were sent text in a pause. An empty name stands for a released prompt."""
    notice: str = ""
    """What the user has yet to be told."""
    home_readable: bool = False
    """Without the gateway, not every call can be restored, and nearly every call holds the home path."""
    erased: bool = False
    """Whether its record was erased with the key, so that restored values in its history cannot be told."""
    releases: tuple[str, ...] = ()
    grants: tuple[Grant, ...] = ()
    waiting: tuple[Grant, str] | None = None
    """The last call that needed a yes, and the question about it."""


class Conversations(Items):
    """A row for each conversation, and items for the parts of their histories."""

    def __init__(self, path: Path | None, cipher: Cipher, today: Callable[[], int]) -> None:
        super().__init__(_database(path), cipher, today)
        self.words = words.Words(self.database, cipher)

    def update(
        self, host: str, conversation_id: str, edit: Callable[[Conversation], Conversation]
    ) -> Conversation:
        # Not keyed, since it must still be found after the key was erased.
        name = hashlib.sha256(ascii((host, conversation_id)).encode()).digest()
        with self.database.transaction() as connection:
            row = connection.execute("SELECT sealed FROM conversations WHERE name = ?", (name,)).fetchone()
            if row is None:
                folder = self.get(("fact", conversation_id, "cwd"))  # Format 1 kept this much.
                before = Conversation(folder and Path(folder))
            else:
                before = _read(self._cipher.open(row[0], name)) if row[0] else Conversation(erased=True)
            if (after := edit(before)) != before:
                sealed = self._cipher.seal(json.dumps(after._asdict(), default=str).encode(), name)
                connection.execute("REPLACE INTO conversations VALUES (?, ?)", (name, sealed))
        return after

    def call_item(self, name: str, written: Any, given: Any, refusal: str) -> tuple[str, dict[Key, Any]]:
        """A tool call under a key of its content. Of the input that the host got, only hashes are kept."""
        call = [name, written, self.outline(given), refusal]
        key = self._cipher.digest(json.dumps(call)).hex()
        return key, {("written", key): call}

    def outline(self, node: Any) -> Any:
        """The same JSON with a hash for each string, which white space does not change."""
        if isinstance(node, dict):
            return {self.outline(key): self.outline(item) for key, item in node.items()}
        if isinstance(node, list):
            return list(map(self.outline, node))
        return self._cipher.digest("".join(node.split())).hex() if isinstance(node, str) else None


def erase_conversations(path: Path) -> None:
    """Leaves only the hashed ids, by which such a conversation is stopped before it goes on unmasked."""
    try:
        with closing(_database(path)) as database, database.transaction() as connection:
            connection.executescript(
                "DELETE FROM items; DELETE FROM words; UPDATE conversations SET sealed = NULL; VACUUM"
            )
    except PiiError:
        delete_database(path)


def _database(path: Path | None) -> Database:
    return Database(path, _SCHEMA, _REPAIR, version=2)


def _read(text: bytes) -> Conversation:
    stored = Conversation(**json.loads(text))
    return stored._replace(
        cwd=stored.cwd and Path(stored.cwd),
        root=stored.root and Path(stored.root),
        unmasked_for=tuple(stored.unmasked_for),
        releases=tuple(stored.releases),
        grants=tuple(Grant(*grant) for grant in stored.grants),
        waiting=stored.waiting and (Grant(*stored.waiting[0]), stored.waiting[1]),
    )
