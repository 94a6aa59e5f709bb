"""Reads a request's body, within the limits."""

import gzip
import io
import json
import re
import zlib
from typing import Any

import zstandard
from starlette.requests import Request

from pii.core.errors import PiiError
from pii.service import limits

_VOICE_CALL = re.compile(r"/(live|realtime(/calls)?)/?$")


class NotJson(PiiError):
    def __init__(self) -> None:
        super().__init__("The request's body is not JSON, so it cannot be checked.", "Send JSON.")


def refuse_sound_and_uploads(path: str, content_type: str) -> None:
    if _VOICE_CALL.search(path):
        raise PiiError(
            "A voice call sends your speech straight to the provider, where pii cannot check it.",
            "Type the prompt, or dictate it with your system's own speech input.",
        )
    if content_type.lower().startswith("multipart/"):
        raise PiiError(
            "The request uploads a file as a form, which pii cannot check.",
            "Put the text, picture or PDF into a message instead.",
        )


async def read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.MAX_BODY_BYTES:
            raise limits.too_large()
    return bytes(body)


def parse_body(body: bytes, encoding: str = "") -> Any:
    """None if there is no body."""
    if not body:
        return None
    try:
        plain = _decompressed(body, encoding.lower())
        if len(plain) > limits.MAX_BODY_BYTES:
            raise limits.too_large()
        return json.loads(plain.decode("utf-8-sig", errors="replace"))
    except RecursionError:
        raise limits.too_deep() from None
    except (ValueError, OSError, EOFError, zlib.error, zstandard.ZstdError):
        raise NotJson from None


def _decompressed(body: bytes, encoding: str) -> bytes:
    most = limits.MAX_BODY_BYTES + 1
    if encoding in ("", "identity"):
        return body
    if encoding == "gzip":
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(most)
    if encoding == "deflate":
        return zlib.decompressobj().decompress(body, most)
    if encoding == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True).read(most)
    raise PiiError("The request's compression is unknown.", "Use gzip, deflate, zstd or none.")
