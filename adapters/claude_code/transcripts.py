"""Claude Code's conversations. Its backups of edited files stay as they are: rewinding writes them back."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from pii.core.setup import Transcripts, files_in


def find_transcripts(folder: Path) -> Transcripts:
    patterns = ("projects/**/*.jsonl", "projects/**/tool-results/*.txt", "projects/**/tool-results/*.json")
    return Transcripts(
        files_in(folder, *patterns, "history.jsonl", "paste-cache/*"), open_ids=set(_open(folder))
    )


def _open(folder: Path) -> Iterator[str]:
    import psutil

    for file in files_in(folder, "sessions/*.json"):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            session = json.loads(file.read_bytes())
            if psutil.pid_exists(session["pid"]):
                yield str(session["sessionId"])
