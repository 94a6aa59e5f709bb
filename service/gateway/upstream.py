"""The connection to the provider."""

import os
import ssl
from collections.abc import Mapping
from functools import cache, lru_cache

import httpx

from pii.core.system.proxies import proxy_for

# These describe one connection or one encoding of the body, and each side has its own.
_PER_HOP = frozenset(
    (
        *("host", "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "expect"),
        *("proxy-authorization", "proxy-connection", "content-length", "content-encoding", "accept-encoding"),
    )
)
_EXTRA_CERTIFICATES = ("NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE", "REQUESTS_CA_BUNDLE")


class _ByDestination(httpx.AsyncBaseTransport):
    """httpx's own reading of the variables fails on `socks://` and IPv6 entries, and knows no ranges."""

    def __init__(self, context: ssl.SSLContext) -> None:
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=30)
        self._proxy_for = lru_cache(64)(proxy_for)
        self._through = cache(lambda proxy: httpx.AsyncHTTPTransport(context, limits=limits, proxy=proxy))

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            transport = self._through(self._proxy_for(request.url.scheme, request.url.host, request.url.port))
        except (ValueError, httpx.InvalidURL):
            raise httpx.ProxyError("The proxy's address is not valid.") from None
        return await transport.handle_async_request(request)


def new_client() -> httpx.AsyncClient:
    """It follows proxy and certificate variables. Only connecting has a deadline: the host has its own."""
    context: ssl.SSLContext = httpx.create_ssl_context()
    context.load_default_certs()
    for path in filter(os.path.isfile, filter(None, map(os.environ.get, _EXTRA_CERTIFICATES))):
        context.load_verify_locations(path)
    return httpx.AsyncClient(transport=_ByDestination(context), timeout=httpx.Timeout(None, connect=30))


def end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _PER_HOP}


def joined(base_url: str, path: str) -> httpx.URL:
    """Clients differ on whether `/v1` belongs to the base URL or to the path."""
    base = httpx.URL(base_url)
    start = base.path.rstrip("/")
    if start.endswith("/v1") and path.startswith("/v1/"):
        path = path.removeprefix("/v1")
    return base.copy_with(path=start + path)
