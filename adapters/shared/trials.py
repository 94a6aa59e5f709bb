"""What the offline trials of several hosts have in common."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def merge_json(path: Path, settings: Mapping[str, Any]) -> None:
    """Adds to a throwaway JSON file, table by table."""
    present = json.loads(path.read_bytes()) if path.exists() else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(_merged(present, settings), indent=2) + "\n", "utf-8")


def adding_patch(path: str, content: str) -> str:
    return _patch(f"*** Add File: {path}", *_marked("+", content))


def editing_patch(path: str, old: str, new: str) -> str:
    return _patch(f"*** Update File: {path}", "@@", *_marked("-", old), *_marked("+", new))


def _merged(present: Any, added: Any) -> Any:
    if isinstance(present, Mapping) and isinstance(added, Mapping):
        return {**present, **{key: _merged(present.get(key), value) for key, value in added.items()}}
    return added


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.splitlines()]


def _patch(*lines: str) -> str:
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
