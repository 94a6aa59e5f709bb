"""`pii mask` and `pii restore`. Pipelines call them often, so they load no command-line parser."""

import binascii
import sys
from pathlib import Path

from pii.cli.client import ServiceClient
from pii.core.encodings import decode_file
from pii.core.errors import PiiError
from pii.core.media.formats import is_media, is_packed
from pii.service import limits


def mask(file: Path | None = None, output: Path | None = None) -> None:
    data = read_bytes(file)
    client = ServiceClient().make_ready()
    if is_media(data):
        if file and output and file.resolve() == output.resolve():
            raise PiiError("A masked picture or PDF cannot be restored.", "Give --output another name.")
        masked = client.ask("text/mask-media", data=binascii.b2a_base64(data).decode())
        picture = output and masked["picture"]
        _write(binascii.a2b_base64(picture) if picture else f"{masked['text']}\n".encode(), output)
    else:
        text = decode_file(data)
        masked = client.ask("text/mask", text=text.content, encoding=text.encoding)
        _write(text.encoded(masked["text"]), output)


def restore(file: Path | None = None) -> None:
    text = decode_file(read_bytes(file))
    restored = ServiceClient().ask("text/restore", text=text.content)
    _write(text.encoded(restored["text"]), None)
    if unknown := restored["unknown"]:
        print(f"pii: not in the vault, and left as they are: {', '.join(unknown[:10])}", file=sys.stderr)


def read_bytes(file: Path | None) -> bytes:
    try:
        with sys.stdin.buffer if file in (None, Path("-")) else open(str(file), "rb") as stream:
            data = stream.read(limits.MAX_BODY_BYTES + 1)
    except OSError as error:
        raise PiiError(f"{file} cannot be read: {error.strerror}.", "Check the path.") from error
    if len(data) > limits.MAX_BODY_BYTES:
        raise limits.too_large()
    if is_packed(data):
        raise PiiError(
            "This is an archive or an Office file, which pii cannot look into.",
            "Unpack it, or save it as text, CSV or PDF.",
        )
    return data


def _write(data: bytes, output: Path | None) -> None:
    if output:
        try:
            output.write_bytes(data)
        except OSError as error:
            raise PiiError(f"{output} cannot be written: {error.strerror}.", "Check the path.") from error
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
