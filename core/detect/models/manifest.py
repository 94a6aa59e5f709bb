"""Records a finished build. Damaged weights still load and then miss values, so every load checks them."""

import json
import zlib
from pathlib import Path

from pii.core.detect.models.catalog import BUILT_FILES, GRAPH_VERSION, Model
from pii.core.system.files import write_atomically

_NAME = "manifest.json"
_BLOCK = 1 << 22


def seal(model: Model, home: Path) -> None:
    record = {**_outline(model, home), "crc32": _checksums(home)}
    write_atomically(home / _NAME, json.dumps(record, indent=2).encode(), new_mode=0o644)


def unseal(home: Path) -> None:
    (home / _NAME).unlink(missing_ok=True)


def is_complete(model: Model, home: Path) -> bool:
    return _record(model, home) is not None


def is_intact(model: Model, home: Path) -> bool:
    record = _record(model, home)
    try:
        return record is not None and record.get("crc32") == _checksums(home)
    except OSError:
        return False


def _record(model: Model, home: Path) -> dict[str, object] | None:
    """The manifest, if it describes this version's files as they are on disk."""
    try:
        record, outline = json.loads((home / _NAME).read_bytes()), _outline(model, home)
    except (OSError, ValueError):
        return None
    return record if isinstance(record, dict) and outline.items() <= record.items() else None


def _outline(model: Model, home: Path) -> dict[str, object]:
    sizes = {name: (home / name).stat().st_size for name in BUILT_FILES}
    return {"revision": model.revision, "graph_version": GRAPH_VERSION, "sizes": sizes}


def _checksums(home: Path) -> dict[str, int]:
    checksums = dict.fromkeys(BUILT_FILES, 0)
    for name in BUILT_FILES:
        with open(home / name, "rb") as file:
            while block := file.read(_BLOCK):
                checksums[name] = zlib.crc32(block, checksums[name])
    return checksums
