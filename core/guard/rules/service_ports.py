"""The ports on which pii's service listens."""

import re
from collections.abc import Collection, Iterable

from pii.core.store.routes import stored_routes
from pii.core.system import paths
from pii.core.system.text_files import text_at

# Also as `nc host port`, `("host", port)` and HTTPie's `:port`.
_LOOPBACK_PORT = re.compile(
    r"""(?i)(?:(?:localhost\.?|127\.[\d.]+|0\.0\.0\.0|::1\]?)(?:[: /]|["'],\s*)|(?<!\S):)(\d{2,5})\b"""
)


def names_service(texts: Iterable[str]) -> bool:
    return is_service_port(_LOOPBACK_PORT.findall(" ".join(texts)))


def is_service_port(numbers: Collection[str]) -> bool:
    if numbers and _control_port() in numbers:
        return True
    routes = stored_routes() if numbers else None
    if routes is None:
        return False
    if str(routes.port) in numbers:
        return True
    ports = _held_ports()
    # Without the gateway's port, the id is left from an earlier run and now names another process.
    return routes.port in ports and any(str(port) in numbers for port in ports)


def _control_port() -> str:
    """Where a port stands in for the control socket, its file starts with the number."""
    file = paths.socket_file()
    return text_at(file).partition(" ")[0] if file.suffix == ".port" else ""


def _held_ports() -> set[int]:
    """The dashboard takes any free port when it is first opened, so only the system knows which."""
    import psutil

    try:
        service = psutil.Process(int(paths.service_pid().read_bytes()))
        return {held.laddr.port for held in service.net_connections("tcp4") if held.status == "LISTEN"}
    except (FileNotFoundError, ValueError, psutil.Error):
        return set()
