"""Connects to the provider as the host would have: through its proxy, and with its certificates."""

import os
from contextlib import suppress
from functools import cache, lru_cache

import httpx

from pii.adapters.shared.network import Network, Setting
from pii.core.errors import PiiError
from pii.core.system.proxies import exempts, system_proxy
from pii.service.gateway.certificates import named_files, tls_context

_THIS_MACHINE = ("localhost", "127.0.0.0/8", "::1")
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=30)
# Only connecting has a deadline: the host has its own.
_TIMEOUT = httpx.Timeout(None, connect=30)
_NETWORKS = 16


class Clients:
    """One for each network, renewed when one of its certificate files is."""

    def __init__(self) -> None:
        self._client = lru_cache(_NETWORKS)(lambda network, _: new_client(network))

    def of(self, network: Network) -> httpx.AsyncClient:
        return self._client(network, tuple(map(_written_at, named_files(network))))


def new_client(network: Network) -> httpx.AsyncClient:
    return httpx.AsyncClient(transport=_ByDestination(network), timeout=_TIMEOUT, trust_env=False)


def proxy_for(network: Network, url: httpx.URL) -> httpx.URL | None:
    port = url.port or (443 if url.scheme == "https" else 80)
    if exempts((*network.exempt, *_THIS_MACHINE), url.host, port):
        return None
    setting = network.https_proxy if url.scheme == "https" else network.http_proxy
    if not setting and network.takes_system_proxy and (address := system_proxy(url.scheme, url.host)):
        setting = Setting("the system's settings", address)
    return _proxy_address(setting, network) if setting else None


def _proxy_address(setting: Setting, network: Network) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        address = httpx.URL(setting.value if "://" in setting.value else f"http://{setting.value}")
        address = address.copy_with(scheme="socks5") if address.scheme == "socks" else address
        # With a bare `/`, `?` or `#` in the password, part of the login would be taken for the host.
        is_whole = "@" not in f"{address.raw_path.decode()}{address.fragment}"
        if address.host and is_whole and (address.port or 0) < 2**16 and httpx.Proxy(address):
            return address
    raise PiiError(
        f"The proxy in {setting.name} is not an HTTP, HTTPS or SOCKS5 address.",
        f"Write it as http://user:password@host:port in {network.place}, with %-escapes in the password.",
    )


def _written_at(file: Setting) -> int:
    try:
        return os.stat(file.value).st_mtime_ns
    except OSError:
        return 0


class _ByDestination(httpx.AsyncBaseTransport):
    """A redirect can lead to an address that takes another proxy, or none."""

    def __init__(self, network: Network) -> None:
        self._network, self._tls = network, tls_context(network)
        self._transport = cache(self._new_transport)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        proxy = proxy_for(self._network, request.url)
        answer = await self._transport(proxy).handle_async_request(request)
        if answer.status_code == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            # Plain HTTP takes no tunnel, so the proxy's refusal arrives as if it were the provider's.
            await answer.aclose()
            raise httpx.ProxyError(str(answer.status_code))
        return answer

    def _new_transport(self, address: httpx.URL | None) -> httpx.AsyncHTTPTransport:
        proxy = address and httpx.Proxy(address, ssl_context=self._tls if address.scheme == "https" else None)
        return httpx.AsyncHTTPTransport(self._tls, limits=_LIMITS, proxy=proxy)
