"""The user's answers about calls that would leave the machine.

A yes for once or for a conversation covers what was listed, no more. One for a project covers a host, tool or
program. All are kept in the encrypted store, which no file of a project can add to.
"""

import time

from pii.core.calls import Decision, ToolCall
from pii.core.session.session import Session
from pii.core.store.conversations import Conversation, Grant, Scope
from pii.core.system import git

_ONCE_SECONDS = 600


def needed_for(session: Session, call: ToolCall, decision: Decision) -> Grant:
    def hashed(text: object) -> str:
        return session.stores.cipher.digest(str(text)).hex()

    # A command can send what no listed value shows, such as a file, so a yes is for that command alone.
    subject = hashed(decision.arguments.get(call.subject, ""))
    values, places = (
        [hashed(entry.decoded) for entry in decision.released],
        list(map(hashed, decision.places)),
    )
    return Grant(call.name, decision.destination, subject, list(decision.rules), values, places=places)


def scopes_for(needed: Grant) -> tuple[Scope, ...]:
    """What a commit carries changes while its command stays the same."""
    if "git-secret" in needed.rules:
        return ("once",)
    return ("once", "conversation", "project") if needed.places else ("once", "conversation")


def give(session: Session, needed: Grant, scope: Scope) -> None:
    if scope == "project":
        places = sorted({*_allowed_places(session), *needed.places})
        session.stores.conversations.put({_project_key(session): places})
    else:
        grant = needed._replace(scope=scope, given_at=time.time())
        session.update(lambda now: now._replace(grants=(*filter(_is_open, now.grants), grant)))


def withdraw(session: Session) -> None:
    """Every yes of this conversation and this project."""
    session.stores.conversations.put({_project_key(session): []})
    session.update(lambda now: now._replace(grants=(), waiting=None))


def _project_key(session: Session) -> tuple[str, str]:
    folder = session.conversation.root or session.cwd
    return "allowed places", str(folder and (git.root_of(folder) or folder) or session.id)


def _allowed_places(session: Session) -> list[str]:
    return session.stores.conversations.get(_project_key(session)) or []


def use(session: Session, needed: Grant) -> bool:
    """Whether an earlier answer covers the call. A one-time answer is spent by it."""
    if needed.places and set(needed.places) <= set(_allowed_places(session)):
        return True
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
