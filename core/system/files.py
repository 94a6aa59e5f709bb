"""Writes that survive a crash, and locks between processes."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pii.core.errors import PiiError


def private_dir(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = path.stat()
    if found.st_uid != os.getuid():
        raise PiiError(f"{path} belongs to another user.", "Remove it, or have its owner remove it.")
    if found.st_mode & 0o077:
        path.chmod(0o700)
    return path


def write_atomically(path: Path, content: bytes, new_mode: int = 0o600) -> None:
    """Replaces the file behind any symlink, and keeps its mode."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    mode = target.stat().st_mode & 0o7777 if target.exists() else new_mode
    descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.replace(draft, target)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with open(private_dir(path.parent) / path.name, "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
