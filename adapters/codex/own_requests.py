"""The search and picture tools work by requests of their own, which pass through the gateway again."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from pii.core.calls import Decision
from pii.core.placeholders import Entry
from pii.core.restore.arguments import strings

TOOLS = ("webrun", "image_genimagegen")

_KEPT_CALLS = 16


class Clearance(NamedTuple):
    """What one request may carry readable."""

    released: tuple[Entry, ...] = ()
    verbatim: tuple[str, ...] = ()


class OwnRequests:
    def __init__(self) -> None:
        self._written: deque[str] = deque(maxlen=_KEPT_CALLS)
        self._cleared: deque[tuple[str, Clearance]] = deque(maxlen=_KEPT_CALLS)

    def note_written(self, arguments: Mapping[str, Any]) -> None:
        self._written.append("\n".join(strings(arguments)))

    def clear(self, decision: Decision) -> None:
        """The provider knows what its model wrote. A script can also pass on what it read from a file."""
        texts = list(strings(decision.arguments))
        calls = list(self._written)
        written = tuple(text for text in texts if any(text in call for call in calls))
        if values := [text for text in texts if text not in decision.arguments]:
            self._cleared.append((max(values, key=len), Clearance(decision.released, written)))

    def take(self, body: Any) -> Clearance:
        """Each clearance is spent on the request that carries its call's longest string."""
        texts = set(strings(body))
        for cleared in list(self._cleared):
            if cleared[0] in texts:
                self._cleared.remove(cleared)
                return cleared[1]
        return Clearance()

    def forget(self) -> None:
        self._cleared.clear()
