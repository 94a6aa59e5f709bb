"""Notes each string that the provider made in a reply, so that it can go back untouched."""

from collections.abc import Iterator
from typing import Any

from pii.core.session.session import Session
from pii.service.gateway.wire.wire import Json, Replies, Wire


class NotingReplies:
    """Stands in front of `replies`, if any: each string is on record before the client has it."""

    def __init__(self, session: Session, wire: Wire, replies: Replies | None) -> None:
        self._session, self._wire, self._replies = session, wire, replies
        self._noted: set[str] = set()

    def whole(self, body: Json) -> Json:
        self._note(body)
        return self._replies.whole(body) if self._replies else body

    def event(self, event: Json) -> list[Json] | None:
        self._note(event)
        return self._replies.event(event) if self._replies else None

    def close(self) -> list[Json]:
        return self._replies.close() if self._replies else []

    def _note(self, reply: Json) -> None:
        if new := set(_texts(self._wire.made(reply))) - self._noted:
            self._noted |= new
            self._session.history.remember_made(new, self._session.recipient)


def _texts(node: Any) -> Iterator[str]:
    """Keys and numbers too, as the walk reads them."""
    if isinstance(node, dict):
        node = [*node, *node.values()]
    if isinstance(node, list | tuple):
        for item in node:
            yield from _texts(item)
    elif node and node is not True:
        yield str(node)
