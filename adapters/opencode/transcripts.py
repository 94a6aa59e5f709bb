"""OpenCode's conversations. It marks none as open, so those written since it started count as open."""

import sqlite3
from contextlib import closing
from pathlib import Path

from pii.adapters.shared.installing import folder_from
from pii.core.setup import Transcripts, files_in

_TABLES = ("session", "message", "part", "todo", "event", "session_message", "session_input")
_FILES = ("tool-output/*", "storage/session/**/*.json", "storage/message/**/*.json", "storage/part/**/*.json")


def find_transcripts(running_since: float | None) -> Transcripts:
    data = folder_from("XDG_DATA_HOME", Path.home() / ".local/share") / "opencode"
    state = folder_from("XDG_STATE_HOME", Path.home() / ".local/state") / "opencode"
    databases = files_in(data, "opencode*.db")
    recent = {name for file in databases if running_since for name in _updated_since(file, running_since)}
    return Transcripts(
        files_in(data, *_FILES) + files_in(state, "prompt-*.jsonl"), databases, _TABLES, recent
    )


def _updated_since(database: Path, moment: float) -> list[str]:
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute("SELECT id FROM session WHERE time_updated >= ?", (moment * 1000,))
        return [name for (name,) in rows]
