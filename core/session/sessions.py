"""The way into core: a session for each conversation, over shared resources and one policy."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pii.core.calls import Switches
from pii.core.policy.source import PolicySource
from pii.core.session.live import Live
from pii.core.session.resources import Resources
from pii.core.session.session import Session

_LIVE_CONVERSATIONS = 500


class Sessions(Resources):
    def __init__(self, switches: Sequence[Switches] = ()) -> None:
        super().__init__(switches)
        self.policies = PolicySource()
        self._other_policies = lru_cache(8)(PolicySource)
        self._live = lru_cache(_LIVE_CONVERSATIONS)(lambda host, conversation_id: Live())

    def session(
        self,
        host: str,
        conversation_id: str,
        cwd: str | None = None,
        root: str | None = None,
        home_readable: bool | None = None,
    ) -> Session:
        """What is not given stays as the conversation's record has it."""
        told = {"cwd": cwd and Path(cwd), "root": root and Path(root), "home_readable": home_readable}
        told = {name: value for name, value in told.items() if value not in (None, "")}
        with self._lock:
            live = self._live(host, conversation_id)
        return Session(host, conversation_id, self, self.policies, told, live)

    def one_off(self, cwd: str | None = None, config_file: str | None = None) -> Session:
        """For the command line: no history, and the caller's own config."""
        policies = self._other_policies(Path(config_file)) if config_file else self.policies
        return Session("cli", "", self, policies, {"cwd": Path(cwd) if cwd else None})
