"""Pi's conversations. It does not mark the open ones, so those written since it started count as open."""

from pathlib import Path

from pii.adapters.shared.installing import folder_from
from pii.core.setup import Transcripts, files_in


def find_transcripts(folder: Path, running_since: float | None) -> Transcripts:
    files = files_in(folder_from("PI_CODING_AGENT_SESSION_DIR", folder / "sessions"), "**/*.jsonl")
    recent = {file.stem for file in files if running_since and file.stat().st_mtime >= running_since}
    return Transcripts(files, open_ids=recent)
