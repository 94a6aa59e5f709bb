"""Keeps a proxy from standing between Codex and the gateway, where the request is not masked yet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Template

from pii.core.errors import PiiError
from pii.core.setup import SIGNATURE, AddLine
from pii.core.system.proxies import LOOPBACK, PROXY_VARIABLES, entries, lists_address
from pii.core.system.text_files import text_at

_LOADED = "PII_CODEX_ENV"
# Codex fills in the variables at each start, so the user's own list stays in force as it changes.
_LINES = (f'NO_PROXY="{LOOPBACK},${{NO_PROXY}},${{no_proxy}}"', 'no_proxy="${NO_PROXY}"', f"{_LOADED}=1")
_ASSIGNMENT = re.compile(r"""(?m)^[ \t]*(?:export[ \t]+)?(?!CODEX_)(\w+)[ \t]*=[ \t]*("[^"]*"|'[^']*'|\S*)""")


def exemption(home: Path) -> Iterator[AddLine]:
    return (AddLine(home / ".env", f"{line} # {SIGNATURE}") for line in _LINES)


def as_started(home: Path, variables: Mapping[str, str]) -> Mapping[str, str]:
    """The variables once Codex has read its `.env`, which overrides all but its own."""
    loaded = dict(variables)
    for name, value in _ASSIGNMENT.findall(text_at(home / ".env")):
        text = value.strip("\"'")
        loaded[name] = text if value[:1] == "'" else Template(text).safe_substitute(defaultdict(str, loaded))
    return loaded


def require_exemption(home: Path, variables: Mapping[str, str]) -> None:
    """A hook runs through the user's shell, whose start-up file can reset the list for that hook alone."""
    proxy = _proxy_taken(variables)
    if proxy and (_LOADED not in variables or _proxy_taken(as_started(home, variables))):
        last = "If a line of yours in Codex's `.env` sets NO_PROXY, move it above pii's lines."
        raise PiiError(
            f"{proxy} would send Codex's requests to a proxy before they are masked.",
            f"Run `pii install --target codex` and restart Codex. {last}",
        )


def _proxy_taken(variables: Mapping[str, str]) -> str | None:
    """Codex takes `*` for every name but for no address, and uses HTTPS_PROXY for HTTPS alone."""
    if lists_address(entries(variables.get("NO_PROXY", variables.get("no_proxy"))), LOOPBACK):
        return None
    return next(
        (name for name in PROXY_VARIABLES if "https" not in name.lower() and variables.get(name)), None
    )
