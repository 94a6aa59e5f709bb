"""What the service's two doors, the gateway and the control socket, share."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pii.adapters.registry import hosts
from pii.core.calls import ToolCall, ToolKind
from pii.core.errors import PiiError, unknown_name
from pii.core.events import Events
from pii.core.hosts import Host
from pii.core.policy.source import PolicySource
from pii.core.session import calls
from pii.core.session.sessions import Sessions
from pii.core.store.activity import note_activity
from pii.service.port import GatewayPort

_WARM_UP = "Ask Ines Varga (ines@example.com, +44 20 7946 0000) at 12 Green Hollow.\npassword = 1\nid,a\n1,2"


class Context:
    def __init__(self, port: GatewayPort, stop: Callable[[], None]) -> None:
        self.port = port
        self.stop = stop
        self.hosts = hosts()
        # A bad config is reported by each request, where the user sees it.
        with suppress(PiiError, OSError):
            self.hosts = hosts(PolicySource().current().policy.plugins)
        self.sessions = Sessions([host.switches for host in self.hosts.values()])
        self.last_used = time.monotonic()
        self._events: dict[str, Events | None] = {}
        self._lock = threading.Lock()

    def host(self, name: str) -> Host:
        if name not in self.hosts:
            self.hosts = hosts(self.sessions.policies.current().policy.plugins)
        if name not in self.hosts:
            raise unknown_name("host", name, self.hosts)
        return self.hosts[name]

    def events(self, name: str) -> Events | None:
        with self._lock:
            if name not in self._events:
                factory = self.host(name).events
                self._events[name] = factory() if factory else None
            return self._events[name]

    def heard_from(self, host: str, kind: Literal["request", "hook"]) -> None:
        self.last_used = time.monotonic()
        note_activity(host, kind)

    def warm(self) -> None:
        """Does ahead of time what the first request would wait for."""
        # Whatever fails here fails again in that request, which reports it.
        with suppress(Exception):
            session = self.sessions.one_off()
            session.detect([_WARM_UP])
            session.find(_WARM_UP)
            calls.decide(session, ToolCall("warm-up", ToolKind.SHELL, {"line": "ls | wc"}, Path("/"), "line"))
