"""The gateway's loopback port."""

import socket

from pii.core.errors import PiiError
from pii.core.store.routes import Routes, ensure_routes, routes_file, stored_routes
from pii.core.system.control import listen_on_loopback
from pii.core.system.crashes import explain
from pii.core.system.files import change_stamp


class GatewayPort:
    """Failing to get the port does not stop the service, which must live to say so."""

    def __init__(self) -> None:
        self.socket: socket.socket | None = None
        self.error = ""
        self._stamp: object = None
        self._routes: Routes | None = None
        try:
            self.socket = listen_on_loopback(ensure_routes().port)
        except PiiError as error:
            self.error = str(error)
        except OSError as error:
            taken = "Another process holds the gateway's port. Run `pii install` to move to a free one."
            self.error = taken if routes_file().exists() else explain(error)
        # Read once: the last requests are answered after the server has closed the socket.
        self.number: int | None = self.socket.getsockname()[1] if self.socket else None

    def routes(self) -> Routes:
        """Raises unless this service holds the port that hosts were told."""
        if self.error:
            raise PiiError(self.error, "Nothing was sent.")
        stamp = change_stamp(routes_file())
        if stamp != self._stamp:
            self._routes, self._stamp = stored_routes(), stamp
        if self._routes is None or self._routes.port != self.number:
            raise PiiError("The gateway's address changed under the service.", "Run `pii install`.")
        return self._routes

    def needs_rebinding(self) -> bool:
        """Whether a new start would get a port that this one lacks."""
        try:
            routes = stored_routes()
            if routes is None or routes.port == self.number:
                return False
            listen_on_loopback(routes.port).close()
        except (PiiError, OSError):
            return False
        return True
