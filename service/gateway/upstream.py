"""The connection to the provider."""

import os
import ssl
from collections.abc import Mapping

import httpx

# These describe one connection or one encoding of the body, and each side has its own.
_PER_HOP = frozenset(
    (
        *("host", "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "expect"),
        *("proxy-authorization", "proxy-connection", "content-length", "content-encoding", "accept-encoding"),
    )
)
_EXTRA_CERTIFICATES = ("NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE", "REQUESTS_CA_BUNDLE")


def new_client() -> httpx.AsyncClient:
    """It follows proxy and certificate variables. Only connecting has a deadline: the host has its own."""
    context: ssl.SSLContext = httpx.create_ssl_context()
    context.load_default_certs()
    for path in filter(os.path.isfile, filter(None, map(os.environ.get, _EXTRA_CERTIFICATES))):
        context.load_verify_locations(path)
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=30)
    return httpx.AsyncClient(verify=context, timeout=httpx.Timeout(None, connect=30), limits=limits)


def end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _PER_HOP}


def joined(base_url: str, path: str) -> httpx.URL:
    """Clients differ on whether `/v1` belongs to the base URL or to the path."""
    base = httpx.URL(base_url)
    start = base.path.rstrip("/")
    if start.endswith("/v1") and path.startswith("/v1/"):
        path = path.removeprefix("/v1")
    return base.copy_with(path=start + path)
