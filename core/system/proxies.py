"""Proxy variables. A request to the gateway is not masked yet, so it must never take a proxy."""

import ipaddress
from collections.abc import Iterable
from contextlib import suppress

LOOPBACK = "127.0.0.1"
PROXY_VARIABLES = ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "https_proxy", "HTTPS_PROXY")
NO_PROXY_VARIABLES = ("no_proxy", "NO_PROXY")


def entries(*lists: object) -> list[str]:
    """Those of some `NO_PROXY` lists, each once."""
    found = (entry.strip() for text in lists if text for entry in str(text).split(","))
    return list(dict.fromkeys(filter(None, found)))


def lists_address(listed: Iterable[str], address: str) -> bool:
    """By itself, or within a range such as `127.0.0.0/8`."""
    for entry in listed:
        with suppress(ValueError):
            if ipaddress.ip_address(address) in ipaddress.ip_network(entry.strip("[]"), strict=False):
                return True
    return False


def proxy_for(scheme: str, host: str, port: int | None) -> str | None:
    """The proxy that this process should take to reach a host, by its variables or the system's settings."""
    import urllib.request  # Late: it is slow to load, and `pii status` does not need it.

    proxies = urllib.request.getproxies()
    listed = [*entries(proxies.get("no")), "localhost", "127.0.0.0/8", "::1"]
    names = {"no": ",".join(entry.lstrip("*") for entry in listed)}
    is_named = urllib.request.proxy_bypass_environment(f"{host}:{port}" if port else host, names)  # type: ignore[attr-defined]
    if is_named or "*" in listed or lists_address(listed, host):
        return None
    proxy = proxies.get(scheme) or proxies.get("all")
    return proxy and (proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}")
