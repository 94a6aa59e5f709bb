"""Where a host keeps its conversations, for `pii clean-history`."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Transcripts:
    files: Sequence[Path] = ()
    """JSON lines (`.jsonl`), JSON or plain text."""
    databases: Sequence[Path] = ()
    tables: Sequence[str] = ()
    """The SQLite tables that hold conversations. Others can hold the host's own login."""
    open_ids: Set[str] = frozenset()
    """Conversations in use. A file that has one in its path, or a row that has one in a cell, is skipped."""


def files_in(folder: Path, *patterns: str) -> list[Path]:
    return sorted({file for pattern in patterns for file in folder.glob(pattern) if file.is_file()})
