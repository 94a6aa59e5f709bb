"""The client's end of the control socket, and what `pii_hook.py` does.

It runs before every tool call, so it imports nothing that takes time, not even `json` or `os`. A hook passes
the event to the service and prints the answer. On any failure it exits 2, which hosts take as "block".
With `post` for the host and a path for the event, it carries one request for Claude Code's mod.
"""

import _socket
import sys

if sys.platform == "win32":
    import nt

    _UNIX = _socket.AF_UNSPEC
    _VARIABLES = {
        name.upper().encode(errors="replace"): text.encode(errors="replace")
        for name, text in nt.environ.items()
    }
else:
    import posix

    _UNIX, _VARIABLES = _socket.AF_UNIX, posix.environ

# What says where and how a host sends its requests, and whether it can ask the user.
_VARIABLE_PREFIXES = (
    b"ANTHROPIC_BASE_URL",
    b"CLAUDE_CODE_USE_",
    b"CLAUDE_CODE_ENTRYPOINT",
    b"CLAUDE_PROJECT_DIR",
    b"PII_CODEX_ENV",
    *(b"HTTP_PROXY", b"HTTPS_PROXY", b"ALL_PROXY", b"NO_PROXY"),
    *(b"SSL_CERT_", b"NODE_EXTRA_CA_CERTS", b"NODE_TLS_", b"CODEX_CA_", b"CLAUDE_CODE_CERT_STORE"),
    *(b"CLAUDE_CODE_CLIENT_", b"PII_CLIENT_", b"ANTHROPIC_CUSTOM_HEADERS", b"CLAUDE_CONFIG_DIR"),
)
_UNREACHABLE = "pii: the service is not running and did not start, so this was blocked. Run `pii doctor`."
NO_ANSWER = "The service does not answer. Run `pii service stop`, then try again."
STATE = "service/state"
_SILENCE_SECONDS = 20.0
# The system accepts for a busy service at once, but Windows takes two seconds to refuse.
_CONNECT_SECONDS = 0.5


def run(host: str, event: str, socket_path: str) -> int:
    payload = sys.stdin.buffer.read()
    if host == "post":
        return _relay(socket_path, event, payload)
    try:
        try:
            accepted, answer = _exchange(host, event, socket_path, payload)
        except TimeoutError:
            accepted, answer = False, f"pii: {NO_ANSWER}".encode()
        except OSError:
            _start_service(socket_path)
            accepted, answer = _exchange(host, event, socket_path, payload)
    except Exception as error:  # The edge of the process: a crash would exit 1, which lets the call through.
        accepted, answer = False, (_UNREACHABLE + _logged(error)).encode()
    if not accepted and host.endswith(":direct") and (instead := _instead(host, event, payload, answer)):
        accepted, answer = True, instead
    (sys.stdout if accepted else sys.stderr).buffer.write(answer)
    return 0 if accepted else 2


def _relay(socket_path: str, verb: str, payload: bytes) -> int:
    try:
        accepted, answer = post(socket_path, verb, payload)
    except OSError:
        return 2
    sys.stdout.buffer.write(answer)
    return 0 if accepted else 3


def _logged(error: Exception) -> str:
    try:
        if sys.flags.no_site:
            __import__("site").main()
        from pii.core.system.crashes import record_error

        return record_error(error)
    except Exception:  # The package may be gone, and the answer must still be "block".
        return ""


def _exchange(host: str, event: str, socket_path: str, payload: bytes) -> tuple[bool, bytes]:
    wanted = [
        name + b"=" + value
        for name, value in _VARIABLES.items()
        if name.upper().startswith(_VARIABLE_PREFIXES)
    ]
    variables = b"\0".join(wanted).hex()
    return post(socket_path, f"hook/{host}/{event}", payload, f"x-pii-environment: {variables}\r\n")


def post(socket_path: str, verb: str, body: bytes, headers: str = "") -> tuple[bool, bytes]:
    """Whether the service accepted the request, and its answer. `http.client` is slow to import."""
    is_socket = socket_path.endswith(".sock")
    connection = _socket.socket(_UNIX if is_socket else _socket.AF_INET)
    try:
        if is_socket:
            connection.connect(socket_path)
        else:
            headers += _connect_to_port(connection, socket_path)
        connection.settimeout(_SILENCE_SECONDS)
        connection.sendall(
            f"POST /{verb} HTTP/1.0\r\n{headers}content-length: {len(body)}\r\n\r\n".encode() + body
        )
        response = b"".join(iter(lambda: _receive(connection, socket_path, verb), b""))
    finally:
        connection.close()
    head, _, answer = response.partition(b"\r\n\r\n")
    # Hosts let a call through when its hook prints half an answer.
    if b"content-length: %d\r\n" % len(answer) not in head + b"\r\n":
        raise ConnectionError
    return head.startswith(b"HTTP/1.1 200"), answer


def _connect_to_port(connection: _socket.socket, address_file: str) -> str:
    """Returns the header that requests need. `core/system/control.py` explains the greeting."""
    with open(address_file, "rb") as file:
        port, password, proof = file.read().split()
    connection.settimeout(_CONNECT_SECONDS)
    if connection.connect_ex(("127.0.0.1", int(port))):
        raise ConnectionRefusedError
    connection.settimeout(_SILENCE_SECONDS)
    header = f"x-pii-password: {password.decode()}\r\n"
    connection.sendall(f"GET /hello HTTP/1.1\r\nhost: pii\r\n{header}\r\n".encode())
    if proof not in connection.recv(1024):
        raise ConnectionRefusedError
    return header


def _receive(connection: _socket.socket, socket_path: str, verb: str) -> bytes:
    """Work can take long, so the wait goes on for as long as the service still tells its state."""
    while True:
        try:
            return connection.recv(1 << 20)
        except TimeoutError:
            if verb == STATE:
                raise
            post(socket_path, STATE, b"{}")


def _instead(host: str, event: str, payload: bytes, reason: bytes) -> bytes:
    """Without the gateway, exit 2 can be too late. The host's adapter then knows what to print instead."""
    import json
    import runpy
    from pathlib import Path

    adapter = host.removesuffix(":direct").replace("-", "_")
    shapes = Path(__file__).parent.parent / "adapters" / adapter / "no_gateway_output.py"
    if not shapes.exists():
        return b""
    answer_to_failure = runpy.run_path(str(shapes))["answer_to_failure"]
    try:
        answer = answer_to_failure(event, json.loads(payload), reason.decode())
    except (ValueError, LookupError, TypeError, RecursionError):
        return b""  # No replacement fits an event that cannot be read.
    return json.dumps(answer).encode() if answer else b""


def _start_service(socket_path: str) -> None:
    import os
    import subprocess

    # A host started from a desktop may lack the variable that moved the data folder.
    data_home, folder = os.path.split(os.path.dirname(socket_path))
    environment = os.environ | ({"XDG_DATA_HOME": data_home} if folder == "pii" else {})
    command = [sys.executable, "-P", "-m", "pii", "service", "start"]
    no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    subprocess.run(
        command, input=b"", capture_output=True, env=environment, check=True, creationflags=no_window
    )
