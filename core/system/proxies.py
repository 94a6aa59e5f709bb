"""Proxy variables. A request to the gateway is not masked yet, so it must never take a proxy."""

import ipaddress
import re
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


def exempts(listed: Iterable[str], host: str, port: int) -> bool:
    """A name stands for its subdomains too. An entry with a port holds for that port alone."""
    names = [re.sub(rf"^(\[.*\]|[^:]*):{port}$", r"\1", entry).lstrip(".").lower() for entry in listed]
    is_name = not lists_address(("0.0.0.0/0", "::/0"), host)
    is_named = is_name and f".{host}".endswith(tuple(f".{name}" for name in names))
    return is_named or "*" in names or lists_address(names, host)


def system_proxy(scheme: str, host: str) -> str | None:
    """From the settings of macOS or Windows. `getproxies` would prefer this process's variables."""
    import urllib.request  # Late: it is slow to load, and `pii status` does not need it.

    source = "macosx_sysconf" if hasattr(urllib.request, "getproxies_macosx_sysconf") else "registry"
    proxies: dict[str, str] = getattr(urllib.request, f"getproxies_{source}", dict)()
    proxy = proxies.get(scheme)
    return proxy if proxy and not getattr(urllib.request, f"proxy_bypass_{source}")(host) else None
