"""The dashboard's address outlasts a restart of the service, so that an open tab still gets an answer.

Sign-ins do not: while the service is down, another user could take the port and collect the cookie.
"""

import json
import time
from pathlib import Path
from typing import NamedTuple

from pii.core.system import paths
from pii.core.system.files import write_atomically

SIGN_IN_SECONDS = 12 * 3600


class Location(NamedTuple):
    port: int
    root: str


def last_location() -> Location | None:
    """None once no tab can be signed in any more."""
    try:
        is_recent = time.time() - _file().stat().st_mtime < SIGN_IN_SECONDS
        return Location(**json.loads(_file().read_bytes())) if is_recent else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


def save_location(location: Location) -> None:
    write_atomically(_file(), json.dumps(location._asdict()).encode())


def _file() -> Path:
    return paths.data_dir() / "dashboard.json"
