"""`pii mask` and `pii restore`. Pipelines call them often, so they only carry bytes to the service and back.

Loading `pathlib`, `json` and `platformdirs` would take longer than masking a small file does.
"""

import os
import sys

from pii.cli.exchange import exchange
from pii.core.errors import PiiError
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
    _write(through_service("restore", read_bytes(file)), None)


def usual_places() -> tuple[str, str]:
    """The socket and the config, where `paths` has them on Linux. Elsewhere, nothing answers there."""
    data, config = (
        os.environ.get(variable, "").strip() or os.path.expanduser(default)
        for variable, default in (("XDG_DATA_HOME", "~/.local/share"), ("XDG_CONFIG_HOME", "~/.config"))
    )
    socket = f"{data}/pii/control.sock" if sys.platform == "linux" and data[0] == config[0] == "/" else ""
    return socket, os.path.join(os.getcwd(), os.environ.get("PII_CONFIG") or f"{config}/pii/config.toml")


def through_service(verb: str, data: bytes) -> bytes:
    try:
        answer = _send(verb, data, *usual_places())
    except OSError:
        answer = b""
    notice, _, result = (answer or _send_when_ready(verb, data)).partition(b"\0")
    if notice:
        print(f"pii: {notice.decode()}", file=sys.stderr)
    return result


def _send_when_ready(verb: str, data: bytes) -> bytes:
    from pii.cli.client import ServiceClient, stopped_early
    from pii.core.system import paths

    client = ServiceClient()
    if verb == "restore":
        client.start()
    else:
        client.fetch_models()
    try:
        answer = _send(verb, data, str(paths.socket_file()), str(paths.config_file()))
    except ConnectionError as error:
        raise stopped_early() from error
    if not answer:
        raise PiiError("The models are missing.", "Run `pii model fetch`.")
    return answer


def _send(verb: str, data: bytes, socket: str, config: str) -> bytes:
    place = os.fsencode(f"cwd={os.getcwd()}\0config={config}").hex()
    return exchange(socket, f"file/{verb}", data, f"x-pii-environment: {place}\r\n")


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
