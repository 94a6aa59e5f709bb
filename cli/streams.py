"""Files and standard streams, as bytes."""

import sys
from pathlib import Path

from pii.core.errors import PiiError
from pii.service import limits


def read_bytes(file: Path | None) -> bytes:
    try:
        with sys.stdin.buffer if file in (None, Path("-")) else open(str(file), "rb") as stream:
            data = stream.read(limits.MAX_BODY_BYTES + 1)
    except OSError as error:
        raise PiiError(f"{file} cannot be read: {error.strerror}.", "Check the path.") from error
    if len(data) > limits.MAX_BODY_BYTES:
        raise limits.too_large()
    return data


def write_result(data: bytes, output: Path | None) -> None:
    if output:
        output.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
