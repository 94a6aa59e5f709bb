"""Reads the user's files, in whatever encoding they were saved."""

import codecs
import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from pii.core.errors import PiiError

LARGEST_FILE = 64 * 2**20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def as_text(content: bytes) -> str | None:
    """None for a file that is not text."""
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return content.decode(encoding, errors="replace")
    if b"\0" not in content[:8192]:
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    sample = content[:65536]
    wide = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"] if b"\0" in sample[:8192] else None
    guess = from_bytes(sample, cp_isolation=wide).best()
    if wide:
        # Any bytes pass for Chinese in a wide encoding, but real text has line breaks or blanks.
        is_text = guess and sum(map(str(guess).count, " \n=")) * 200 >= len(str(guess))
        return content.decode(guess.encoding, errors="replace") if guess and is_text else None
    return content.decode(guess.encoding if guess else "latin-1", errors="replace")


def text_at(path: Path) -> str:
    """Empty where there is no readable text file."""
    try:
        if not path.is_file():
            return ""
        if path.stat().st_size > LARGEST_FILE:
            raise PiiError(
                f"A file is larger than the {LARGEST_FILE >> 20} MB that pii checks.",
                "Add it to `allow_paths` in the config, or have git ignore it.",
            )
        return as_text(path.read_bytes()) or ""
    except OSError:
        return ""


def is_allowed(path: Path, patterns: Iterable[str]) -> bool:
    """A pattern of `allow_paths` names a file or a folder; a relative one matches at any depth."""
    whole = os.path.abspath(path)
    for pattern in patterns:
        glob = os.path.expanduser(pattern).removeprefix("./").removeprefix("**/").rstrip("/")
        glob = glob if glob.startswith("/") else f"*/{glob}"
        for variant in (glob, glob.replace("/**/", "/")):
            if fnmatchcase(whole, variant) or fnmatchcase(whole, f"{variant}/*"):
                return True
    return False
