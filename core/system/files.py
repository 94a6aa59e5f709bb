"""Writes that survive a crash, and locks between processes."""

import os
import tempfile
from contextlib import AbstractContextManager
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


def locked(path: Path, wait: bool = True) -> AbstractContextManager[object]:
    """Without `wait`, entering raises TimeoutError while another process holds the lock."""
    from filelock import FileLock  # Late: it loads asyncio, and most commands take no lock.

    return FileLock(private_dir(path.parent) / path.name, timeout=-1 if wait else 0)
