"""What is installed, and how to undo it. It holds inverse edits, never a copy of the user's settings."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pii.core.errors import PiiError
from pii.core.setup import Key, Place
from pii.core.store.routes import Routes
from pii.core.system import paths
from pii.core.system.files import delete, write_atomically

FORMAT_VERSION = 1


class DamagedReceipt(PiiError):
    pass


@dataclass(frozen=True)
class RecordedEdit:
    owner: str
    kind: Literal["value", "item", "line", "file"]
    digest: str
    """Of what we wrote. It tells our entry from one that the user has changed since."""
    key: Key = ()
    marker: str = ""
    replaced: str | None = None
    """The earlier text, sealed under what we wrote in its place."""


@dataclass(frozen=True)
class FileRecord:
    existed: bool
    changes: tuple[RecordedEdit, ...] = ()
    created: tuple[Key, ...] = ()
    blanks: tuple[tuple[Key, str], ...] = ()


@dataclass(frozen=True)
class Installation:
    place: Place
    version: str
    programs: tuple[str, ...]
    """The files of this package that the host starts."""
    gateway: str
    """A digest of the gateway's address at the time. Empty where the host does not use it."""
    since: float
    doubts: tuple[tuple[str, str], ...] = ()
    """What the host did not confirm at install, as causes and fixes. A hook that runs settles them."""


@dataclass
class Receipt:
    installations: dict[str, Installation] = field(default_factory=dict)
    files: dict[Path, FileRecord] = field(default_factory=dict)
    """In the order of writing."""
    folders: list[Path] = field(default_factory=list)
    writing_since: float | None = None
    """Set while files are being written, so it is still set after a crash."""


def owner_of(place: Place) -> str:
    return f"{place.folder} ({place.target})"


def gateway_digest(routes: Routes) -> str:
    return hashlib.sha256(routes.base_url.encode()).hexdigest()[:12]


def receipt_file() -> Path:
    return paths.data_dir() / "receipt.json"


def load_receipt() -> Receipt:
    try:
        stored = json.loads(receipt_file().read_text("utf-8").replace('"~/', _quoted_home()))
        if stored["version"] > FORMAT_VERSION:
            raise PiiError(f"{receipt_file()} was written by a newer pii.", "Upgrade pii.")
        return Receipt(
            {owner_of(one.place): one for one in map(_installation, stored["installations"])},
            {Path(record.pop("file")): _file_record(record) for record in stored["files"]},
            [Path(folder) for folder in stored["folders"]],
            stored["writing_since"],
        )
    except FileNotFoundError:
        return Receipt()
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DamagedReceipt(
            f"{receipt_file()} is damaged, so pii cannot tell what it installed.",
            "Run `pii install` again for each host, with the options that you used, to write it anew.",
        ) from error


def save_receipt(receipt: Receipt) -> None:
    if not (receipt.installations or receipt.files):
        return delete(receipt_file())
    stored = {
        "version": FORMAT_VERSION,
        "installations": [asdict(one) for one in receipt.installations.values()],
        "files": [{"file": file, **asdict(record)} for file, record in receipt.files.items()],
        "folders": receipt.folders,
        "writing_since": receipt.writing_since,
    }
    text = json.dumps(stored, indent=1, default=os.fspath).replace(_quoted_home(), '"~/')
    return write_atomically(receipt_file(), text.encode())


def _quoted_home() -> str:
    """The start of a JSON string that names a path in the home folder, whose name is personal."""
    return json.dumps(f"{Path.home()}{os.sep}")[:-1]


def _installation(stored: dict[str, Any]) -> Installation:
    place = stored["place"]
    place = Place(**{**place, "folder": Path(place["folder"]), "project": Path(place["project"])})
    doubts = tuple((cause, fix) for cause, fix in stored["doubts"])
    return Installation(**{**stored, "place": place, "programs": tuple(stored["programs"]), "doubts": doubts})


def _file_record(stored: dict[str, Any]) -> FileRecord:
    return FileRecord(
        stored["existed"],
        tuple(RecordedEdit(**{**change, "key": tuple(change["key"])}) for change in stored["changes"]),
        tuple(map(tuple, stored["created"])),
        tuple((tuple(key), blank) for key, blank in stored["blanks"]),
    )
