"""Reads the user's files, in whatever encoding they were saved."""

import codecs
from pathlib import Path

from pii.core.encodings import decode_file
from pii.core.errors import PiiError

LARGEST_FILE = 64 * 2**20
_SAMPLE = 8192
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


def as_text(content: bytes) -> str:
    """Empty for a file that is not text."""
    sample = content[:_SAMPLE]
    wide = _wide_encoding(sample)
    if b"\0" in sample and not wide:
        return ""
    if len(content) > LARGEST_FILE:
        raise PiiError(
            f"A text file is larger than the {LARGEST_FILE >> 20} MB that pii checks.",
            "Have git ignore it, or add it to `allow_paths` in the config.",
        )
    return (content.decode(wide, "replace") if wide else decode_file(content).content).removeprefix("\ufeff")


def _wide_encoding(sample: bytes) -> str | None:
    """Binary files hold NULs too, but only text has a byte order mark or is mostly printable ASCII."""
    for encoding in _WIDE_ENCODINGS:
        if sample.startswith(codecs.encode("\ufeff", encoding)):
            return encoding
    for encoding in _WIDE_ENCODINGS if b"\0" in sample else ():
        text = sample.decode(encoding, "replace")
        if "\0" not in text and sum(" " <= character <= "~" for character in text) * 2 > len(text):
            return encoding
    return None


def read_text(path: Path) -> str:
    with open(path, "rb") as file:
        sample = file.read(_SAMPLE)
        is_binary = b"\0" in sample and not _wide_encoding(sample)
        return "" if is_binary else as_text(sample + file.read(LARGEST_FILE))


def text_at(path: Path) -> str:
    """Empty where there is no readable text file."""
    try:
        return read_text(path) if path.is_file() else ""
    except OSError:
        return ""
