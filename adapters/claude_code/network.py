"""How Claude Code reads proxies and certificates."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path

from pii.adapters.claude_code.setup import settings_files, user_folder
from pii.adapters.shared.installing import upstream_behind
from pii.adapters.shared.network import Network, Networking, Variables, first_set
from pii.core.events import Hook
from pii.core.system.proxies import entries

_PASSPHRASE = "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE"
_STORES = "CLAUDE_CODE_CERT_STORE"
_VERIFIES = "NODE_TLS_REJECT_UNAUTHORIZED"
_HEADERS = "ANTHROPIC_CUSTOM_HEADERS"
_CONFIG = "CLAUDE_CONFIG_DIR"


class ClaudeCodeNetworking(Networking):
    place = "Claude Code's settings or shell"
    # After a 400 or a 422 it sends the request 12 times, whatever `x-should-retry` says.
    refusal_status = HTTPStatus.FAILED_DEPENDENCY
    authority_variables = ("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR")
    client_variables = ("CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY", _PASSPHRASE)
    other_variables = (_STORES, _VERIFIES, _HEADERS, _CONFIG)

    def read(self, variables: Variables) -> Network:
        """One proxy serves both schemes. A SOCKS proxy in ALL_PROXY is passed over."""
        for_all = (name for name in ("all_proxy", "ALL_PROXY") if variables.get(name, "")[:5] != "socks")
        proxy = first_set(variables, "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", *for_all)
        chosen = entries(variables.get(_STORES, "").lower())
        stores = tuple(store for store in Network.stores if store in chosen) or Network.stores
        network, headers = super().read(variables), variables.get(_HEADERS, "").splitlines()
        # The SSL_CERT variables name the system's store.
        authorities = (one for one in network.authorities if "system" in stores or "NODE" in one.name)
        return replace(
            network,
            http_proxy=proxy,
            https_proxy=proxy,
            takes_system_proxy=False,
            authorities=tuple(authorities),
            stores=stores,
            verifies=variables.get(_VERIFIES) != "0",
            own_headers=tuple(line.partition(":")[0].strip().lower() for line in headers),
        )

    def as_started(self, variables: Variables, project: Path | None = None) -> Variables:
        started = dict(variables)
        for file in reversed(settings_files(Path(variables.get(_CONFIG) or user_folder()), project)):
            # Claude Code ignores a file that it cannot parse.
            with suppress(OSError, ValueError, AttributeError):
                own = json.loads(file.read_bytes()).get("env", {})
                started |= {name: str(value) for name, value in own.items()}
        return started

    def providers(self, variables: Variables, project: Path) -> Iterator[tuple[str, bool]]:
        chosen = upstream_behind(variables.get("ANTHROPIC_BASE_URL"))
        yield chosen or "https://api.anthropic.com", bool(chosen)

    def of_hook(self, hook: Hook) -> Variables:
        """CLAUDE_CODE_SUBPROCESS_ENV_SCRUB keeps two variables from hooks, so the settings give them."""
        started = self.as_started(hook.environment, _project(hook))
        kept_back = {name: started[name] for name in (_PASSPHRASE, _HEADERS) if name in started}
        return {**kept_back, **hook.environment}

    def set_by_project(self, hook: Hook) -> Collection[str]:
        folder = {_CONFIG: hook.environment.get(_CONFIG, "")}
        return dict(self.as_started(folder, _project(hook)).items() - self.as_started(folder).items())


def _project(hook: Hook) -> Path | None:
    return Path(folder) if (folder := hook.environment.get("CLAUDE_PROJECT_DIR")) else None
