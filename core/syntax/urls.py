"""Host names: which one an address names, and whether that is this machine."""

import ipaddress
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import quote

URL = re.compile(r"""(?<![\w+.-])[a-zA-Z][\w+.-]{0,30}://[^\s"'<>`]*""")
_LOCAL_NAMES = ("", "localhost", "ip6-localhost", "host.docker.internal")


def host_of(address: str) -> str:
    """The host in a URL, in `user@host:path` or in `host:port`. Empty for a file or a socket."""
    scheme, separator, rest = address.partition("://")
    if not (separator and re.fullmatch(r"[\w+.:-]+", scheme)):
        scheme, rest = "", address
    if scheme in ("file", "unix") or scheme.startswith("sqlite"):
        return ""
    authority = re.split(r"[/?#]", rest, maxsplit=1)[0]
    # Clients disagree on whether a backslash ends the host, so such a host is never taken for a known one.
    authority = authority if "\\" in authority else authority.rpartition("@")[2]
    if authority.startswith("["):
        return authority[1:].partition("]")[0]
    host = authority if authority == "::1" or "\\" in authority else authority.partition(":")[0]
    return host if "$" in host else host.lower()


def in_url(value: str, before: str) -> str:
    """The value as it must stand after the start of a URL. Escapes that it already has are kept."""
    rest = before.partition("://")[2]
    if not rest and re.fullmatch(r"[\w.:/?=&%-]+", value):
        return value
    safe = "@" if "?" in rest else "/:@+=,?&" if "/" in rest else ""
    keeps_escapes = "%" if re.fullmatch("(?:[^%]|%[0-9A-Fa-f]{2})*", value) and "%" in value else ""
    return quote(value, safe=safe + keeps_escapes, errors="surrogatepass")


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".") in _LOCAL_NAMES or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_listed(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)
