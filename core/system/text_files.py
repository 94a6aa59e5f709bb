"""Reads the user's files, in whatever encoding they were saved."""

from pathlib import Path

from pii.core.errors import PiiError
from pii.core.system.encodings import SAMPLE, decode_file, wide_encoding

LARGEST_FILE = 64 * 2**20


def as_text(content: bytes) -> str:
    """Empty for a file that is not text."""
    sample = content[:SAMPLE]
    wide = wide_encoding(sample)
    if b"\0" in sample and not wide:
        return ""
    if len(content) > LARGEST_FILE:
        raise PiiError(
            f"A text file is larger than the {LARGEST_FILE >> 20} MB that pii checks.",
            "Have git ignore it, or add it to `allow_paths` in the config.",
        )
    return (content.decode(wide, "replace") if wide else decode_file(content).content).removeprefix("\ufeff")


def read_text(path: Path) -> str:
    with open(path, "rb") as file:
        sample = file.read(SAMPLE)
        is_binary = b"\0" in sample and not wide_encoding(sample)
        return "" if is_binary else as_text(sample + file.read(LARGEST_FILE))


def text_at(path: Path) -> str:
    """Empty where there is no readable text file."""
    try:
        return read_text(path) if path.is_file() else ""
    except OSError:
        return ""
