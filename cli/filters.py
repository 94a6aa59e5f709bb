"""`pii mask` and `pii restore`. They only carry bytes to the service and back."""

import os
import sys

from pii.cli.exchange import exchange
from pii.core.errors import PiiError
from pii.core.system import paths
from pii.service import limits

File = str | os.PathLike[str] | None


def mask(file: File = None, output: File = None) -> None:
    data = read_bytes(file)
    if file and output and os.path.realpath(file) == os.path.realpath(output):
        from pii.core.media.formats import is_media

        if is_media(data):
            raise PiiError("A masked picture or PDF cannot be restored.", "Give --output another name.")
    _write(through_service("mask-to-file" if output else "mask", data), output)


def restore(file: File = None) -> None:
    """Exits 1 if placeholders are left, so that a script does not take the result for the real text."""
    left, result = _ask("restore", read_bytes(file))
    _write(result, None)
    if left:
        sys.exit(1)


def through_service(verb: str, data: bytes) -> bytes:
    return _ask(verb, data)[1]


def _ask(verb: str, data: bytes) -> tuple[bytes, bytes]:
    try:
        answer = _send(verb, data)
    except OSError:
        answer = _start_and_send(verb, data)
    notice, _, result = answer.partition(b"\0")
    if notice:
        print(f"pii: {notice.decode()}", file=sys.stderr)
    return notice, result


def _start_and_send(verb: str, data: bytes) -> bytes:
    from pii.cli.client import ServiceClient, stopped_early

    ServiceClient().start()
    try:
        return _send(verb, data)
    except ConnectionError as error:
        raise stopped_early() from error


def _send(verb: str, data: bytes) -> bytes:
    place = os.fsencode(f"cwd={os.getcwd()}\0config={paths.config_file()}").hex()
    return exchange(str(paths.socket_file()), f"file/{verb}", data, f"x-pii-environment: {place}\r\n")


def read_bytes(file: File) -> bytes:
    try:
        with sys.stdin.buffer if file is None or str(file) == "-" else open(file, "rb") as stream:
            data = stream.read(limits.MAX_BODY_BYTES + 1)
    except OSError as error:
        raise PiiError(f"{file} cannot be read: {error.strerror}.", "Check the path.") from error
    if len(data) > limits.MAX_BODY_BYTES:
        raise limits.too_large()
    return data


def _write(data: bytes, output: File) -> None:
    if output:
        try:
            with open(output, "wb") as file:
                file.write(data)
        except OSError as error:
            raise PiiError(f"{output} cannot be written: {error.strerror}.", "Check the path.") from error
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
