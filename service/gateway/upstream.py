"""The provider's address, the headers that go there, and the way that the client would take."""

import re
from collections.abc import Mapping
from contextlib import suppress

import httpx

from pii.adapters.shared.network import Network, Networking
from pii.core.errors import PiiError
from pii.core.session.session import Session
from pii.core.store.routes import ANY_CLIENT, host_of
from pii.service.context import Context
from pii.service.gateway.certificates import own_variables

# These describe one connection or one encoding of the body, and each side has its own.
_PER_HOP = frozenset(
    (
        *("host", "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "expect"),
        *("proxy-authorization", "proxy-connection", "content-length", "content-encoding", "accept-encoding"),
    )
)
_TOKEN = re.compile(r"(\w+ )?(?=.*[A-Za-z])(?=.*\d)[\w.~+/=:-]{12,}", re.ASCII)
_OF_ANY_CLIENT = Networking()


def networking_of(context: Context, route: str) -> Networking:
    """A plugin's host need not have one of its own."""
    with suppress(PiiError):
        if (host := host_of(route)) != ANY_CLIENT:
            return getattr(context.events(host), "networking", _OF_ANY_CLIENT)
    return _OF_ANY_CLIENT


def network_of(context: Context, route: str, session: Session) -> Network:
    return networking_of(context, route).recall(session, route, last_resort=own_variables)


def own_logins(network: Network, headers: Mapping[str, str]) -> dict[str, str]:
    """A token that the user's settings put in a header is meant for the provider, whatever its name."""
    return {name: headers[name] for name in network.own_headers if _TOKEN.fullmatch(headers.get(name, ""))}


def end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _PER_HOP}


def joined(base_url: str, path: str) -> httpx.URL:
    """Clients differ on whether `/v1` belongs to the base URL or to the path."""
    base = httpx.URL(base_url)
    start = base.path.rstrip("/")
    if start.endswith("/v1") and path.startswith("/v1/"):
        path = path.removeprefix("/v1")
    return base.copy_with(path=start + path)
