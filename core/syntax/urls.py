"""Host names: which one an address names, and whether that is this machine."""

import ipaddress
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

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


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".") in _LOCAL_NAMES or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_listed(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)
