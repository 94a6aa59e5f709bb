"""Paths, files, encodings, child processes and git. Only this folder knows the operating system."""

import io
import os
import sys

TYPE_CHECKING = False  # `typing` is slow to load.
if TYPE_CHECKING:
    from typing import TypeVar

    Fact = TypeVar("Fact")


def by_system(*, linux: "Fact", macos: "Fact", windows: "Fact") -> "Fact":
    """For a fact about another program, such as where it keeps a file."""
    return {"darwin": macos, "win32": windows}.get(sys.platform, linux)


def set_up_process() -> None:
    if sys.platform == "win32":
        # Windows looks for a program in the current folder first, where a project could bring its own `git`.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        # NUL passes for a terminal, but Python reads a real console through a class of its own.
        if sys.stdin and sys.stdin.isatty() and isinstance(getattr(sys.stdin.buffer, "raw", None), io.FileIO):
            sys.stdin = io.TextIOWrapper(io.BytesIO())
        # A pipe would get an old code page, and CR before each LF.
        for stream in filter(None, (sys.stdin, sys.stdout, sys.stderr)):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")  # type: ignore[union-attr]
