"""Tells pictures and PDFs by their first bytes, since names and declared types can be wrong."""

import re

from pii.core.errors import PiiError

PDF = "application/pdf"

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a.{0,64}[\x00-\x08\x80-\xff]",
    "image/webp": rb"RIFF....WEBP",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/tiff": rb"II[*+]\0|MM\0[*+]",
    "image/avif": rb"\0...ftypavi[fs]",
    "image/heic": rb"\0...ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    PDF: rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-\d",
}
# Zip (which Office files are), gzip, bzip2, xz, zstd, 7z, RAR, the older Office files, and Parquet.
_PACKED = re.compile(
    rb"PK\x03\x04|\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\0|\(\xb5/\xfd|7z\xbc\xaf|Rar!\x1a|\xd0\xcf\x11\xe0|PAR1\x15"
)


def refuse_if_packed(data: bytes) -> None:
    """Its text is out of a detector's sight, so a check would find nothing."""
    if _PACKED.match(data):
        raise PiiError(
            "This is an archive or an Office file, which pii cannot look into.",
            "Unpack it, or save it as text, CSV or PDF.",
        )


def media_type_of(data: bytes) -> str | None:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)


def is_media(data: bytes) -> bool:
    return media_type_of(data) is not None
