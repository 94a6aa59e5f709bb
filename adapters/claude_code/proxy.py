"""Keeps a proxy from standing between Claude Code and the gateway, where the request is not masked yet."""

from collections.abc import Mapping

from pii.core.errors import PiiError
from pii.core.system.proxies import LOOPBACK, PROXY_VARIABLES, entries, lists_address

# The second names no host. It tells our part of the list from the user's when the receipt is lost.
_OURS = (LOOPBACK, "pii.invalid")


def with_gateway(*lists: object) -> str:
    """Other programs take `*` for every host only when it stands alone."""
    theirs = entries(*map(without_gateway, lists))
    return "*" if "*" in theirs else ",".join([*(entry for entry in theirs if entry not in _OURS), *_OURS])


def without_gateway(listed: object) -> object:
    if _OURS[-1] not in entries(listed):
        return listed
    return ",".join(entry for entry in entries(listed) if entry not in _OURS) or None


def require_exemption(variables: Mapping[str, object], source: object = None) -> None:
    """Claude Code takes any proxy variable for a plain HTTP request too. `source` is what sets the list."""
    name = "no_proxy" if variables.get("no_proxy") else "NO_PROXY"
    listed = entries(",".join(str(variables.get(name) or "").split()))
    proxy = next(filter(variables.get, PROXY_VARIABLES), None)
    if proxy and "*" not in listed and not lists_address(listed, LOOPBACK):
        again = "Run `pii install --target claude-code` and restart Claude Code."
        raise PiiError(
            f"{proxy} would send Claude Code's requests to a proxy before they are masked.",
            f"Add {LOOPBACK} to {name} in {source}." if source else again,
        )
