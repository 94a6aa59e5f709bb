"""The record of what the user last agreed to: a table for each config file, a hash for each project file."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pii.core.errors import PiiError
from pii.core.policy.file import Table
from pii.core.system import paths
from pii.core.system.files import locked, write_atomically

FORMAT_VERSION = 1
_HOLDING_VALUES = ("always_mask", "always_mask_patterns", "never_mask", "never_mask_patterns", "allow_values")


def accepted_file() -> Path:
    return paths.data_dir() / "accepted.json"


def is_accepted(path: Path, table: Table) -> bool:
    return bool(_records().get(_name(path), {}).get("hash") == _hash(table))


def accepted_table(path: Path) -> Table | None:
    record = _records().get(_name(path))
    if record is None:
        return None
    try:
        values = json.loads(late_cipher().open(bytes.fromhex(record["sealed"]))) if record["sealed"] else {}
    except PiiError as error:
        raise PiiError(
            "The policy was edited, and the one accepted before cannot be read.",
            "Check it with `pii doctor`, then run `pii policy trust`.",
        ) from error
    return {**record["plain"], **values}


def accept(path: Path, table: Table) -> None:
    values = {key: table[key] for key in _HOLDING_VALUES if key in table}
    record = {
        "hash": _hash(table),
        "plain": {key: value for key, value in table.items() if key not in values},
        "sealed": late_cipher().seal(json.dumps(values).encode()).hex() if values else "",
    }
    with locked(paths.data_dir() / "accepted.lock"):
        try:
            records = _records()
        except PiiError:
            records = {}  # Accepting is the fix for a damaged record.
        stored = {"version": FORMAT_VERSION, "files": {**records, _name(path): record}}
        write_atomically(accepted_file(), json.dumps(stored, indent=2).encode())


def _records() -> dict[str, Any]:
    try:
        return dict(json.loads(accepted_file().read_bytes())["files"])
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError) as error:
        raise PiiError(
            f"{accepted_file()} is damaged.", "Check your config, then run `pii policy trust`."
        ) from error


def _name(path: Path) -> str:
    # A path holds the user's name.
    return _hash(str(path))


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def late_cipher() -> Any:
    """Imported late: most configs list no value, and `pii status` must be quick."""
    from pii.core.store.cipher import Cipher
    from pii.core.store.keys import load_key

    return Cipher(load_key())
