"""The forms in which a program can print a secret without printing the secret."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from urllib.parse import quote, quote_plus

MIN_SECRET, MIN_COPY = 6, 8
_HASHES = ("md5", "sha1", "sha256", "sha512")
_URL_SAFE = str.maketrans("+/", "-_")


def copies_of(secret: str) -> Iterable[str]:
    """Hashed, encoded and reversed copies. A short secret has none, since they would occur by chance."""
    if len(secret) < MIN_SECRET:
        return []
    raw = secret.encode(errors="surrogatepass")
    copies = [secret[::-1], quote(raw, safe=""), quote_plus(raw), *_encodings(raw), *_digests(raw)]
    return [copy for copy in dict.fromkeys(copies) if copy != secret and len(copy) >= MIN_COPY]


def _encodings(raw: bytes) -> Iterator[str]:
    yield from (
        raw.hex(),
        raw.hex().upper(),
        raw.hex(" "),
        base64.b32encode(raw[: len(raw) // 5 * 5]).decode(),
    )
    # `echo` adds a line break.
    for encoded in (
        _base64(raw),
        _base64(raw + b"\n"),
        *(_base64_inside(raw, offset) for offset in range(3)),
    ):
        yield from (encoded, encoded.translate(_URL_SAFE))


def _base64_inside(raw: bytes, offset: int) -> str:
    """The characters that the secret alone decides, when `offset` bytes of a group of three precede it."""
    first, last = -(-offset * 8 // 6), (offset + len(raw)) * 8 // 6
    return _base64(bytes(offset) + raw)[first:last]


def _digests(raw: bytes) -> Iterator[str]:
    for name in _HASHES:
        digest = hashlib.new(name, raw, usedforsecurity=False)
        yield from (digest.hexdigest(), digest.hexdigest().upper(), _base64(digest.digest()))
        yield hashlib.new(name, raw + b"\n", usedforsecurity=False).hexdigest()


def _base64(raw: bytes) -> str:
    return base64.b64encode(raw).decode()
