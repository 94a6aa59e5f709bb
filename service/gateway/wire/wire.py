"""What the service needs to know about one provider format."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from pii.core.events import Exchange
from pii.service.gateway.wire.shapes import Shape

Json = dict[str, Any]


class Replies(Protocol):
    """Restores one reply."""

    def whole(self, body: Json) -> Json: ...

    def event(self, event: Json) -> list[Json] | None:
        """What takes the event's place in the stream. None leaves its bytes alone."""

    def close(self) -> list[Json]:
        """What is still held back when the stream ends."""


@dataclass(frozen=True)
class Wire:
    endpoints: tuple[str, ...]
    """The ends of its paths."""
    request: Shape
    add_note: Callable[[Json, str], Json]
    origin: str
    replies: Callable[[Exchange], Replies] | None = None
    history: str = ""
    """The field that holds the messages, if a user's message of plain text may stand anywhere in it."""
    made: Callable[[Json], Any] = lambda reply: None
    """Of a reply or of one of its events, what a client may send back besides text, thinking and calls."""


def without(part: Json, *keys: str) -> Json:
    return {key: value for key, value in part.items() if key not in keys}
