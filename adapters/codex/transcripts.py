"""Codex's conversations: the rollouts, and the databases that it fills from them."""

from pathlib import Path

from pii.adapters.shared.installing import folder_from
from pii.core.setup import Transcripts, files_in


def find_transcripts(folder: Path, running: bool) -> Transcripts:
    rollouts = ("sessions/**/*.jsonl*", "archived_sessions/**/*.jsonl*")
    locks = files_in(folder, "thread-writer-locks/[!.]*.lock") if running else []
    return Transcripts(
        files_in(folder, *rollouts, "history.jsonl", "session_index.jsonl"),
        files_in(folder_from("CODEX_SQLITE_HOME", folder), "*.sqlite"),
        ("threads", "thread_items", "thread_turns", "thread_goals", "stage1_outputs", "logs"),
        {lock.stem for lock in locks},
    )
