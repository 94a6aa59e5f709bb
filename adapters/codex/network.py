"""How Codex reads proxies and certificates."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pii.adapters.codex import proxy, requests
from pii.adapters.codex.hook_state import codex_home, read_settings
from pii.adapters.codex.setup import user_folder
from pii.adapters.shared.installing import upstream_behind
from pii.adapters.shared.network import Network, Networking, Setting, Variables
from pii.core.events import Hook
from pii.core.setup import value_at
from pii.core.system.proxies import entries

_HOME = "CODEX_HOME"
_OWN_HEADERS = "names in the header tables"
_HEADER_TABLES = ("http_headers", "env_http_headers")
_PROXY_SCHEME = re.compile(r"(?i)(https?|socks(4a?|5h?))://|(?!.*://).")
_ENTRY_WITH_PORT = re.compile(r"([^:]*|\[.*\]):\d+")


class CodexNetworking(Networking):
    place = "Codex's shell or `.env`"
    authority_variables = ("SSL_CERT_FILE", "SSL_CERT_DIR", "CODEX_CA_CERTIFICATE")
    other_variables = (_HOME, _OWN_HEADERS)

    def read(self, variables: Variables) -> Network:
        """An entry of NO_PROXY with a port, or with `*.` before it, exempts nothing."""
        listed = entries(variables.get("NO_PROXY", variables.get("no_proxy")))
        return replace(
            super().read(variables),
            http_proxy=_proxy(variables, "HTTP_PROXY") or _proxy(variables, "ALL_PROXY"),
            https_proxy=_proxy(variables, "HTTPS_PROXY") or _proxy(variables, "ALL_PROXY"),
            exempt=tuple(entry for entry in listed if not _ENTRY_WITH_PORT.fullmatch(entry)),
            own_headers=tuple(entries(variables.get(_OWN_HEADERS, "").lower())),
        )

    def as_started(self, variables: Variables, project: Path | None = None) -> Variables:
        home = _home(variables)
        providers = value_at(read_settings(home / "config.toml"), ("model_providers",)) or {}
        tables = (value_at(one, (key,)) for one in providers.values() for key in _HEADER_TABLES)
        headers = ",".join(name for table in tables for name in table or ())
        return {**proxy.as_started(home, variables), _OWN_HEADERS: headers}

    def providers(self, variables: Variables, project: Path) -> Iterator[tuple[str, bool]]:
        config = read_settings(_home(variables) / "config.toml")
        name = config.get("model_provider", "openai")
        key = ("openai_base_url",) if name == "openai" else ("model_providers", name, "base_url")
        has_key = read_settings(_home(variables) / "auth.json").get("OPENAI_API_KEY")
        chosen = upstream_behind(value_at(config, key))
        yield chosen or (requests.API_URL if has_key else requests.CHATGPT_URL), bool(chosen)

    def of_hook(self, hook: Hook) -> Variables:
        """A hook runs through the user's shell, whose start-up file can override what `.env` set."""
        return self.as_started({**hook.environment, _HOME: str(codex_home(hook))})


def _home(variables: Variables) -> Path:
    return Path(variables.get(_HOME) or user_folder())


def _proxy(variables: Variables, name: str) -> Setting | None:
    """Upper case wins, even when empty. An unknown scheme, such as `socks://`, counts as no proxy."""
    name = name if name in variables else name.lower()
    return Setting(name, variables[name].strip()) if _PROXY_SCHEME.match(variables.get(name, "")) else None
