"""Makes sure that the hosts are given an address that the gateway can have."""

import os
import socket
from dataclasses import replace

from pii.core.errors import PiiError
from pii.core.store.routes import Routes, ensure_routes, new_routes, routes_file, save_routes, stored_routes
from pii.core.system.proxies import LOOPBACK, NO_PROXY_VARIABLES, PROXY_VARIABLES, entries, lists_address


def readable_routes() -> Routes | None:
    try:
        return stored_routes()
    except PiiError:
        return None


def port_is_taken(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return True
    return False


def proxy_warning() -> PiiError | None:
    """For a client that pii does not know, and that may read any of these variables."""
    proxy = next(filter(os.environ.get, PROXY_VARIABLES), None)
    lists = list(filter(None, map(os.environ.get, NO_PROXY_VARIABLES)))
    if not proxy or lists and all(lists_address(entries(each), LOOPBACK) for each in lists):
        return None
    cause = f"{proxy} may send requests to a proxy before the gateway masks them."
    return PiiError(cause, f"Add {LOOPBACK} to NO_PROXY and no_proxy.")


def secure_address(served_port: int | None) -> None:
    """`served_port` is the port that our own service holds, if it runs."""
    routes = readable_routes()
    if routes is None:
        routes_file().unlink(missing_ok=True)
        ensure_routes()
    elif routes.port != served_port and port_is_taken(routes.port):
        # The prefix changes too, as hosts may have sent it to the other process.
        save_routes(replace(new_routes(), upstreams=routes.upstreams))
