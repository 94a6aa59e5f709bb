"""Turns the bytes of a file, in whatever encoding it was saved, into text and back."""

import codecs
from contextlib import suppress
from typing import NamedTuple

from pii.core.errors import PiiError

_WITH_BYTE_ORDER = {
    ("utf_16", False): "utf_16_le",
    ("utf_16", True): "utf_16_be",
    ("utf_32", False): "utf_32_le",
    ("utf_32", True): "utf_32_be",
}


class Text(NamedTuple):
    content: str
    """A byte order mark stays, as its character."""
    encoding: str

    def encoded(self, content: str) -> bytes:
        try:
            return content.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            raise PiiError(
                f"A value does not fit the file's {self.encoding}.", "Save it as UTF-8."
            ) from error


def decode_file(data: bytes) -> Text:
    # A guess must never overrule valid UTF-8: text read in the wrong encoding hides its values.
    with suppress(UnicodeDecodeError):
        if data.count(0) * 3 <= len(data):  # UTF-16 without its mark is often valid UTF-8 as well.
            return Text(data.decode(), "utf_8")
    from charset_normalizer import from_bytes

    match = from_bytes(data).best()
    encoding = match.encoding if match else "latin_1"
    big_endian = data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    encoding = _WITH_BYTE_ORDER.get((encoding, big_endian), encoding)
    return Text(data.decode(encoding), encoding)


def as_saved(value: str, encoding: str) -> str:
    """A value that keeps its bytes. Masked, an older encoding often looks like ASCII, and is forgotten."""
    return value if encoding.startswith("utf") else value.encode(encoding).decode(errors="surrogateescape")
