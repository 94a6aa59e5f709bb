"""The user's answers about calls that would leave the machine. An answer covers what was listed, no more."""

import time
from dataclasses import dataclass
from typing import Literal

from pii.core.calls import Decision, ToolCall, ToolKind

Duration = Literal["once", "always"]

_ONCE_SECONDS = 600


@dataclass(frozen=True, repr=False)
class _Request:
    tool: str
    destination: str
    rules: frozenset[str]
    values: frozenset[str]
    command: str

    @classmethod
    def of(cls, call: ToolCall, decision: Decision) -> "_Request":
        # A command can send what no listed value shows, such as a file, so a yes is for that command alone.
        command = str(decision.arguments.get(call.subject, "")) if call.kind is ToolKind.SHELL else ""
        values = frozenset(entry.decoded for entry in decision.released)
        return cls(call.name, decision.destination, frozenset(decision.rules), values, command)

    def covers(self, other: "_Request") -> bool:
        same_place = (self.tool, self.destination, self.command) == (
            other.tool,
            other.destination,
            other.command,
        )
        return same_place and other.rules <= self.rules and other.values <= self.values


class Consent:
    def __init__(self) -> None:
        self.waiting: tuple[ToolCall, Decision] | None = None
        """The last call that was refused only because nobody could be asked."""
        self._always: list[_Request] = []
        self._once: list[tuple[_Request, float]] = []

    def grant(self, call: ToolCall, decision: Decision, duration: Duration) -> None:
        self.waiting = None
        if duration == "always":
            self._always.append(_Request.of(call, decision))
        else:
            self._once.append((_Request.of(call, decision), time.time() + _ONCE_SECONDS))

    def use(self, call: ToolCall, decision: Decision) -> bool:
        """Whether an earlier answer covers this call. A one-time answer is spent by it."""
        request = _Request.of(call, decision)
        if any(granted.covers(request) for granted in self._always):
            return True
        for grant in self._once:
            if grant[0].covers(request) and time.time() < grant[1]:
                self._once.remove(grant)
                return True
        return False
