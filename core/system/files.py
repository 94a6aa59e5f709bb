"""Private files, writes that survive a crash, and locks between processes."""

import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from pii.core.errors import PiiError

if sys.platform == "win32":
    from pii.core.system.windows import close_to_others, copy_access, is_own
else:
    copy_access = shutil.copymode

    def is_own(path: Path) -> bool:
        return path.stat().st_uid == os.getuid()

    def close_to_others(path: Path) -> None:
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


# Windows neither replaces nor deletes a file while a reader, such as a virus scanner, has it open.
_PAUSES_FOR_READERS = (0.01, 0.05, 0.1, 0.3, 0.5, 1) if sys.platform == "win32" else ()


def private_dir(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not is_own(path):
        raise PiiError(f"{path} belongs to another user.", "Remove it, or have its owner remove it.")
    close_to_others(path)
    return path


def write_atomically(path: Path, content: bytes, executable: bool = False) -> None:
    """Replaces the file behind any symlink, and keeps who may use it. A new file is private, or a program."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    draft = Path(name)
    try:
        with open(descriptor, "wb") as file:
            if target.exists():
                copy_access(target, draft)
            elif executable:
                draft.chmod(0o755)
            else:
                close_to_others(draft)
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        _patiently(lambda: draft.replace(target))
    finally:
        delete(draft)


def delete(path: Path) -> None:
    _patiently(lambda: path.unlink(missing_ok=True))


def delete_folder(path: Path) -> None:
    """As much as can be. Git makes read-only files, which Windows does not delete as they are."""

    def force(_: object, name: str, __: object) -> None:
        with suppress(OSError):
            if not os.path.islink(name):
                os.chmod(name, stat.S_IRWXU)
                os.unlink(name)

    shutil.rmtree(path, onerror=force)


def _patiently(action: Callable[[], object]) -> object:
    for pause in _PAUSES_FOR_READERS:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def change_stamp(path: Path) -> tuple[int, int, int] | None:
    """Differs after any change, and is None for no file. It starts with the time of that change, in ns."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    # Programs set mtime back. They cannot set ctime, but on Windows that is the time of creation.
    return max(found.st_ctime_ns, found.st_mtime_ns * (sys.platform == "win32")), found.st_ino, found.st_size


def locked(path: Path, wait: bool = True) -> AbstractContextManager[object]:
    """Without `wait`, entering raises TimeoutError while another process holds the lock."""
    from filelock import FileLock  # Late: it loads asyncio, and most commands take no lock.

    return FileLock(private_dir(path.parent) / path.name, timeout=-1 if wait else 0)
