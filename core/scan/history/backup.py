"""The patches of one cleaning, encrypted with the vault's key. Reversed, they undo it."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pii.core.errors import PiiError
from pii.core.scan.history.redaction import Overwrite
from pii.core.scan.history.stores import Address, DatabaseStore, FileStore, Patches, Store, TableCell
from pii.core.store.cipher import Cipher
from pii.core.store.keys import load_key
from pii.core.system import paths
from pii.core.system.files import private_dir, write_atomically

_CONTEXT = b"history backup, format 1"
# Maps each byte to one character and back.
_BYTES = "latin-1"


def _folder() -> Path:
    return paths.data_dir() / "history-backups"


def save(patches: Mapping[Store, Patches]) -> Path:
    entries = [
        [str(store.path), address, offset, old.decode(_BYTES), new.decode(_BYTES)]
        for store, records in patches.items()
        for address, record_patches in records
        for offset, old, new in record_patches
    ]
    file = private_dir(_folder()) / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.sealed"
    write_atomically(file, Cipher(load_key()).seal(json.dumps(entries).encode(), _CONTEXT))
    return file


def newest() -> Path:
    found = max(_folder().glob("*.sealed"), default=None)
    if not found:
        raise PiiError("There is no backup of cleaned transcripts.", "Only `pii clean-history` makes one.")
    return found


def reversed_patches(file: Path) -> Mapping[Store, Patches]:
    patches: dict[Store, list[tuple[Address, list[Overwrite]]]] = {}
    for path, address, offset, old, new in json.loads(Cipher(load_key()).open(file.read_bytes(), _CONTEXT)):
        store = FileStore(Path(path)) if isinstance(address, int) else DatabaseStore(Path(path))
        patch = Overwrite(offset, new.encode(_BYTES), old.encode(_BYTES))
        patches.setdefault(store, []).append((_address(address), [patch]))
    return patches


def _address(stored: Any) -> Address:
    return (
        stored if isinstance(stored, int) else TableCell(stored[0], stored[1], tuple(map(tuple, stored[2])))
    )
