"""The way into core: a session for each conversation, over shared resources and one policy."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pii.core.calls import Switches
from pii.core.policy.source import PolicySource
from pii.core.session.conversation import Conversation
from pii.core.session.resources import Resources
from pii.core.session.session import Session

_KEPT_CONVERSATIONS = 500


class Sessions:
    def __init__(self, switches: Sequence[Switches] = ()) -> None:
        self.resources = Resources(switches)
        self.policies = PolicySource()
        self._other_policies = lru_cache(8)(PolicySource)
        self._conversations: OrderedDict[tuple[str, str], Conversation] = OrderedDict()
        self._lock = threading.Lock()

    def session(self, host: str, conversation_id: str, cwd: str | None = None) -> Session:
        """Good for one request or event, through which it holds one policy."""
        key = host, conversation_id
        with self._lock:
            conversation = self._conversations.pop(key, None) or Conversation(host, conversation_id)
            self._conversations[key] = conversation
            if len(self._conversations) > _KEPT_CONVERSATIONS:
                self._conversations.popitem(last=False)
        if cwd:
            conversation.cwd = Path(cwd)
        return Session(conversation, self.resources, self.policies)

    def one_off(self, cwd: str | None = None, config_file: str | None = None) -> Session:
        """For the command line: no history, and the caller's own config."""
        policies = self._other_policies(Path(config_file)) if config_file else self.policies
        conversation = Conversation("cli", "", Path(cwd) if cwd else None)
        return Session(conversation, self.resources, policies)
