"""The gateway's address, and the provider behind each of its paths."""

import hashlib
import json
import secrets
import socket
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pii.core.errors import PiiError
from pii.core.system import paths
from pii.core.system.files import locked, write_atomically

if TYPE_CHECKING:
    from pii.core.store.cipher import Cipher

FORMAT_VERSION = 1
ANY_CLIENT = "api"


@dataclass(frozen=True, repr=False)
class Routes:
    port: int
    prefix: str
    upstreams: dict[str, str] = field(default_factory=dict)
    """A base URL can hold a password, so each is sealed under its route's name, which only the host keeps."""
    version: int = FORMAT_VERSION

    @property
    def base_url(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self.prefix}"

    def url(self, host: str, upstream: str | None = None) -> str:
        """With no `upstream`, the gateway picks the provider's own address from the request."""
        return f"{self.base_url}/{_route_name(host, upstream)}"

    def is_gateway(self, url: str) -> bool:
        return url.startswith(self.base_url + "/")

    def upstream_at(self, route_name: str) -> str | None:
        sealed = self.upstreams.get(_digest(route_name))
        return sealed and _cipher(route_name).open(bytes.fromhex(sealed)).decode()


def host_of(route_name: str) -> str:
    return route_name.partition(".")[0]


def routes_file() -> Path:
    return paths.data_dir() / "routes.json"


def stored_routes() -> Routes | None:
    try:
        return Routes(**json.loads(routes_file().read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError) as error:
        raise PiiError(f"{routes_file()} is damaged.", "Delete it and run `pii install` again.") from error


def new_routes() -> Routes:
    # Below the range that the system hands to outgoing connections, which could take the port later.
    while True:
        port = 20000 + secrets.randbelow(12000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return Routes(port, secrets.token_hex(16))


def ensure_routes(host: str = ANY_CLIENT, upstream: str | None = None) -> Routes:
    """The stored routes, made on first use, with `upstream` added for `host`."""
    with locked(paths.data_dir() / "routes.lock"):
        stored = stored_routes()
        routes = stored or new_routes()
        if upstream and _digest(name := _route_name(host, upstream)) not in routes.upstreams:
            sealed = _cipher(name).seal(upstream.encode()).hex()
            routes = replace(routes, upstreams={**routes.upstreams, _digest(name): sealed})
        if routes != stored:
            save_routes(routes)
        return routes


def save_routes(routes: Routes) -> None:
    write_atomically(routes_file(), json.dumps(asdict(routes), indent=2).encode())


def _route_name(host: str, upstream: str | None) -> str:
    return f"{host}.{_digest(upstream)}" if upstream else host


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _cipher(route_name: str) -> "Cipher":
    """Imported late: most installations have no upstream, and `pii status` must be quick."""
    from pii.core.store.cipher import Cipher

    return Cipher(hashlib.blake2b(route_name.encode()).digest())
