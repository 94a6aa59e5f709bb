"""Starts and ends processes."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn


def find_program(name: str, path: str | None = None) -> str | None:
    """Its whole path, which Windows needs to start the `.cmd` file that npm makes for a host."""
    if sys.platform != "win32" or os.path.isabs(name):
        return shutil.which(name, path=path)
    # Python 3.11 would look in the current folder first, where a project could bring its own.
    folders = filter(os.path.isabs, (path or os.environ.get("PATH", "")).split(os.pathsep))
    files = (os.path.join(folder, name + end) for folder in folders for end in (".exe", ".cmd", ".bat"))
    return next(filter(os.path.isfile, files), None)


def start_detached(command: Sequence[str], **options: Any) -> "subprocess.Popen[Any]":
    """It outlives its caller's terminal, gets no Ctrl-C, and by default holds no folder or stream open."""
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    options = {"cwd": Path(sys.executable).anchor, **quiet, **options}
    if sys.platform == "win32":
        # It gets a console without a window. Its children share that, so they open none either.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        # A host may end a hook's whole job. Some jobs let nobody leave.
        with suppress(PermissionError):
            return subprocess.Popen(
                command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options
            )
        return subprocess.Popen(command, creationflags=flags, **options)
    return subprocess.Popen(command, start_new_session=True, **options)


def kill_detached(process: "subprocess.Popen[Any]") -> None:
    """With its helpers. What it has detached in turn lives on, except on Windows if it was still running."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(True) if process.poll() is None else ():
                child.kill()
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def terminate(pid: int) -> None:
    os.kill(pid, signal.SIGTERM)
    if sys.platform != "win32":
        os.kill(pid, signal.SIGCONT)  # A suspended process takes the first signal only after this one.


def become(command: list[str]) -> NoReturn:
    if sys.platform == "win32":  # Its `execv` returns to the shell at once.
        os._exit(subprocess.call(command))
    os.execv(command[0], command)


def give_memory_back() -> None:
    """glibc keeps freed memory until it is asked. Other C libraries have no such call."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
