"""What the service knows about one conversation. It lives in memory, so a restart ends any loosening."""

import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pii.core.session.consent import Consent


@dataclass(repr=False)
class Conversation:
    host: str
    id: str
    """Empty for the command line, which has no history to keep stable."""
    cwd: Path | None = None
    root: Path | None = None
    """The project's folder, in a host whose agent can move `cwd` out of it. Its policy still holds there."""
    paused_until: float = 0
    rules_only: bool = False
    home_readable: bool = False
    """Without the gateway, not every call can be restored, and nearly every call holds the home path."""
    blocked_by: str = ""
    """Why the last request was refused, until one goes through."""
    masked: dict[str, str] = field(default_factory=dict)
    """The category of each placeholder sent so far."""
    releases: deque[str] = field(default_factory=lambda: deque(maxlen=20))
    consent: Consent = field(default_factory=Consent)
    adapter_state: dict[str, Any] = field(default_factory=dict)

    @property
    def paused(self) -> bool:
        return time.time() < self.paused_until
