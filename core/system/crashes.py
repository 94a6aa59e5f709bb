"""Words for any error, and the crash log. Neither holds a foreign error's text, which can quote a value."""

import re
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pii import __version__
from pii.core.errors import PiiError
from pii.core.system import paths
from pii.core.system.files import locked, write_atomically

MAX_BYTES = 100_000
_INNERMOST_FRAMES = 30
_SCRIPT_FRAME = re.compile(r"(?m)^ +at (?:async )?(?:([\w.<>#]+) \()?.*[/\\]([\w.-]+:\d+)")


def explain(error: BaseException) -> str:
    """For the edge of a process. An error that pii did not raise on purpose is also logged."""
    if isinstance(error, PiiError):
        return str(error)
    where = record_error(error)
    if isinstance(error, OSError) and error.strerror:
        return f"The system reported: {error.strerror}.{where} Run `pii doctor`."
    return f"An internal check failed ({type(error).__name__}).{where} Run `pii doctor`."


def record_error(error: BaseException) -> str:
    return record("\n".join(_trace(error, set())))


def record_script(kind: str, stack: str) -> str:
    """For an error in a host's JavaScript."""
    frames = _SCRIPT_FRAME.findall(stack)[:_INNERMOST_FRAMES]
    return record("\n".join([kind[:50], *(f"  {place} in {function or '?'}" for function, place in frames)]))


def record(entry: str) -> str:
    """Returns a sentence that names the log, or nothing if it could not be written."""
    log = paths.crash_log()
    heading = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} pii {__version__}"
    with suppress(OSError, PiiError), locked(log.with_suffix(".lock")):
        text = (log.read_bytes() if log.exists() else b"") + f"{heading}\n{entry}\n\n".encode()
        write_atomically(log, text[-MAX_BYTES:].partition(b"\n\n")[2] if len(text) > MAX_BYTES else text)
        return f" The trace is in {paths.short(log)}."
    return ""


def report_uncaught() -> None:
    """In place of Python's own report, which prints the error's text."""
    sys.excepthook = lambda _, error, __: print(f"pii: {explain(error)}", file=sys.stderr)
    threading.excepthook = lambda raised: raised.exc_value and explain(raised.exc_value)


def _trace(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    yield type(error).__qualname__
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-_INNERMOST_FRAMES:]:
        # The path below its package: the folders above can hold the user's name.
        file = Path(frame.f_code.co_filename)
        depth = str(frame.f_globals.get("__name__")).count(".") + 1 + (file.stem == "__init__")
        yield f"  {'/'.join(file.parts[-depth:])}:{line} in {frame.f_code.co_qualname}"
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for cause in (error.__cause__ or error.__context__, *members):
        if cause is not None and id(cause) not in seen:
            yield from _trace(cause, seen)
