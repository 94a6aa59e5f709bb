"""The user's answers about calls that would leave the machine. An answer covers what was listed, no more."""

import time

from pii.core.calls import Decision, ToolCall, ToolKind
from pii.core.session.session import Session
from pii.core.store.conversations import Conversation, Grant, Scope

_ONCE_SECONDS = 600


def needed_for(session: Session, call: ToolCall, decision: Decision) -> Grant:
    # A command can send what no listed value shows, such as a file, so a yes is for that command alone.
    command = str(decision.arguments.get(call.subject, "")) if call.kind is ToolKind.SHELL else ""
    hashes = [
        session.stores.cipher.digest(text).hex()
        for text in (command, *(one.decoded for one in decision.released))
    ]
    return Grant(call.name, decision.destination, hashes[0], list(decision.rules), hashes[1:])


def give(session: Session, needed: Grant, scope: Scope) -> None:
    grant = needed._replace(scope=scope, given_at=time.time())
    session.update(lambda now: now._replace(grants=(*filter(_is_open, now.grants), grant), waiting=None))


def use(session: Session, needed: Grant) -> bool:
    """Whether an earlier answer covers the call. A one-time answer is spent by it."""
    covering: list[Grant] = []

    def spend(now: Conversation) -> Conversation:
        covering.extend(grant for grant in now.grants if _is_open(grant) and _covers(grant, needed))
        spent = covering[:1] if all(grant.scope == "once" for grant in covering) else []
        return now._replace(grants=tuple(grant for grant in now.grants if grant not in spent))

    session.update(spend)
    return bool(covering)


def _is_open(grant: Grant) -> bool:
    return grant.scope != "once" or 0 <= time.time() - grant.given_at < _ONCE_SECONDS


def _covers(grant: Grant, needed: Grant) -> bool:
    same_place = all(
        getattr(grant, name) == getattr(needed, name) for name in ("tool", "destination", "command")
    )
    return same_place and set(needed.rules) <= set(grant.rules) and set(needed.values) <= set(grant.values)
