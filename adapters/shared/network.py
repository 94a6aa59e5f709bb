"""How a client would reach its provider without pii. The gateway then connects in the same way."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from pii.core.errors import PiiError
from pii.core.events import Hook
from pii.core.session.history import Fact, History
from pii.core.session.session import Session
from pii.core.store.routes import host_of
from pii.core.system.proxies import NO_PROXY_VARIABLES, PROXY_VARIABLES, entries

Variables = Mapping[str, str]

FOLDER = "folder of relative paths"
"""No client's variable, but kept beside them."""

# The store is encrypted, as it must be for a proxy's password and a key's passphrase.
_VARIABLES = Fact[Variables]("network", dict)
_ANY_CONVERSATION = "network"


class Setting(NamedTuple):
    """A variable's value, with the name under which a message can point to it."""

    name: str
    value: str


@dataclass(frozen=True, repr=False)
class Network:
    place: str
    """Where the user sets all this. Messages name it, and the two variables below."""
    authority_variable: str
    certificate_variable: str
    http_proxy: Setting | None
    https_proxy: Setting | None
    exempt: tuple[str, ...]
    """Names with their subdomains, addresses and ranges that take no proxy. Each may have a port."""
    authorities: tuple[Setting, ...]
    """Files or folders of certificates, trusted beside the stores."""
    certificate: Setting | None
    key: Setting | None
    passphrase: str
    takes_system_proxy: bool = True
    stores: tuple[str, ...] = ("bundled", "system")
    verifies: bool = True
    own_headers: tuple[str, ...] = ()
    """Those that the user's settings add to every request, in lower case."""


class Networking:
    """Any client of `pii service url`. A host's adapter overrides what its host does differently."""

    place = "the shell that runs `pii service url`"
    refusal_status = HTTPStatus.BAD_REQUEST
    """The status that the client shows at once, without sending the request again."""
    authority_variables: tuple[str, ...] = (
        *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"),
        "CODEX_CA_CERTIFICATE",
    )
    client_variables = ("PII_CLIENT_CERT", "PII_CLIENT_KEY", "PII_CLIENT_KEY_PASSPHRASE")
    other_variables: tuple[str, ...] = ()

    def read(self, variables: Variables) -> Network:
        certificate, key, passphrase = self.client_variables
        return Network(
            self.place,
            self.authority_variables[0],
            certificate,
            first_set(variables, "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"),
            first_set(variables, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
            _exemptions(variables),
            tuple(filter(None, (_file(variables, name) for name in self.authority_variables))),
            _file(variables, certificate),
            _file(variables, key),
            variables.get(passphrase, ""),
        )

    def as_started(self, variables: Variables, project: Path | None = None) -> Variables:
        """The variables once the client has read its settings. With no `project`, only the user's count."""
        return variables

    def providers(self, variables: Variables, project: Path) -> Iterator[tuple[str, bool]]:
        """For `pii doctor`: each base URL in use, and whether the user chose it."""
        return iter(())

    def of_hook(self, hook: Hook) -> Variables:
        """A hook runs with the host's own variables, those from its settings included."""
        return hook.environment

    def set_by_project(self, hook: Hook) -> Collection[str]:
        """The names of those among them that the project's own settings gave their value."""
        return ()

    def _relevant(self, variables: Variables) -> Variables:
        own = (*self.authority_variables, *self.client_variables, *self.other_variables)
        wanted = (*PROXY_VARIABLES, *NO_PROXY_VARIABLES, FOLDER, *own)
        return {name: variables[name] for name in wanted if name in variables}

    def check_in(self, hook: Hook, session: Session) -> None:
        if hook.direct or hook.event not in ("SessionStart", "UserPromptSubmit"):
            return
        # Commands that mend a broken config or vault pass through here, and requests report it.
        with suppress(PiiError, OSError):
            told = self._relevant({**self.of_hook(hook), FOLDER: _folder(session)})
            for history, key in _records(session):
                _keep(history, key, told)
            # Other projects fall back on this one, and must not get this project's proxy or trust.
            of_project = self.set_by_project(hook)
            _keep(*_latest(session, session.host), {name: told[name] for name in told.keys() - of_project})

    def remember(self, session: Session, route: str, variables: Variables) -> None:
        """For a client without hooks, which has a route of its own."""
        _keep(*_latest(session, route), self._relevant(variables))

    def recall(self, session: Session, route: str, last_resort: Callable[[], Variables]) -> Network:
        """A request can come before any hook. A project's files count only once the host has applied them."""
        for history, key in _records(session):
            if (told := history.get(_VARIABLES, key)) is not None:
                return self.read(told)
        for history, key in (_latest(session, route), _latest(session, host_of(route))):
            if (told := history.get(_VARIABLES, key)) is not None:
                return self.read(self.as_started(told))
        return self.read(self.as_started(last_resort()))


def first_set(variables: Variables, *names: str) -> Setting | None:
    return next((Setting(name, variables[name].strip()) for name in names if variables.get(name)), None)


def _file(variables: Variables, name: str) -> Setting | None:
    setting = first_set(variables, name)
    return setting and Setting(name, str(Path(variables.get(FOLDER, ""), setting.value)))


def _exemptions(variables: Variables) -> tuple[str, ...]:
    """With commas or spaces between them, and with `*.` before a domain or without."""
    listed = first_set(variables, *NO_PROXY_VARIABLES)
    found = entries(",".join(listed.value.split())) if listed else ()
    return tuple(re.sub(r"^\*\.|\.$", "", entry) for entry in found)


def _keep(history: History, key: str, variables: Variables) -> None:
    if history.get(_VARIABLES, key) != variables:
        history.put(_VARIABLES, key, value=variables)


def _folder(session: Session) -> str:
    return str(session.conversation.root or session.conversation.cwd or "")


def _records(session: Session) -> Iterator[tuple[History, str]]:
    """The conversation's own, then that of the latest conversation in its project."""
    yield session.history, session.host
    if folder := _folder(session):
        yield _latest(session, f"{session.host} in {folder}")


def _latest(session: Session, key: str) -> tuple[History, str]:
    return session.shared_history(_ANY_CONVERSATION), key
