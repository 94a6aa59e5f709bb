"""When each host was last heard from, kept as the times of empty files so that it outlives the service."""

from pathlib import Path
from typing import Literal

from pii.core.system import paths
from pii.core.system.files import private_dir


def note_activity(host: str, kind: Literal["request", "hook"]) -> None:
    mark = _folder() / f"{host}.{kind}"
    try:
        mark.touch()
    except FileNotFoundError:
        private_dir(_folder())
        mark.touch()


def last_seen() -> dict[str, dict[str, float]]:
    seen: dict[str, dict[str, float]] = {}
    for mark in _folder().glob("*.*"):
        seen.setdefault(mark.stem, {})[mark.suffix[1:]] = mark.stat().st_mtime
    return seen


def _folder() -> Path:
    return paths.data_dir() / "seen"
