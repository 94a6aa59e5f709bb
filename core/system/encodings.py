"""Turns the bytes of a file, in whatever encoding it was saved, into text and back."""

import codecs
from contextlib import suppress
from typing import NamedTuple

from pii.core.errors import PiiError

SAMPLE = 8192
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


class Text(NamedTuple):
    content: str
    """A byte order mark stays, as its character."""
    encoding: str
    tail: bytes = b""
    """What is left of a character that was cut in two."""

    def encoded(self, content: str) -> bytes:
        errors = "surrogatepass" if self.encoding in _WIDE_ENCODINGS else "surrogateescape"
        try:
            return content.encode(self.encoding, errors) + self.tail
        except UnicodeEncodeError as error:
            raise PiiError(
                f"A value does not fit the file's {self.encoding}.", "Save it as UTF-8."
            ) from error


def decode_file(data: bytes) -> Text:
    # A guess must never overrule valid UTF-8: text read in the wrong encoding hides its values.
    with suppress(UnicodeDecodeError):
        if data.count(0) * 3 <= len(data):  # UTF-16 without its mark is often valid UTF-8 as well.
            return Text(data.decode(), "utf_8")
    if wide := wide_encoding(data[:SAMPLE]):
        return _decode_wide(data, wide)
    from charset_normalizer import from_bytes

    match = from_bytes(data).best()
    encoding = match.encoding if match else "latin_1"
    return Text(data.decode(encoding), encoding)


def wide_encoding(sample: bytes) -> str | None:
    """Binary files hold NULs too, but only text has a byte order mark or is mostly printable ASCII."""
    for encoding in _WIDE_ENCODINGS:
        if sample.startswith(codecs.encode("\ufeff", encoding)):
            return encoding
    for encoding in _WIDE_ENCODINGS if b"\0" in sample else ():
        text = sample.decode(encoding, "replace")
        if "\0" not in text and sum(" " <= character <= "~" for character in text) * 2 > len(text):
            return encoding
    return None


def _decode_wide(data: bytes, encoding: str) -> Text:
    """The library gives up on one that is cut short, and read as Latin-1 it would hide its values."""
    whole = len(data) - len(data) % len(" ".encode(encoding))
    try:
        return Text(data[:whole].decode(encoding, "surrogatepass"), encoding, data[whole:])
    except UnicodeDecodeError as error:
        raise PiiError(
            f"The file starts as {encoding.upper()}, but is damaged.", "Save it as UTF-8."
        ) from error


def as_saved(value: str, encoding: str) -> str:
    """A value that keeps its bytes. Masked, an older encoding often looks like ASCII, and is forgotten."""
    return value if encoding.startswith("utf") else value.encode(encoding).decode(errors="surrogateescape")
