"""What the command line asks of the service. Each request names the caller's folder and config."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from pii.core.session.session import Session
from pii.service.context import Context
from pii.service.gateway.wire.wire import Json


def session_for(context: Context, payload: Json) -> Session:
    context.last_used = time.monotonic()
    return context.sessions.one_off(payload.get("cwd"), payload.get("config"))


def notice_for(session: Session) -> str:
    return (
        "a looser policy is not in force until you run `pii policy trust`."
        if session.in_force.pending
        else ""
    )


def _detect(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    return {"spans": session.detect(payload["texts"]), "notice": notice_for(session)}


def _vault_counts(context: Context, payload: Json) -> Json:
    return session_for(context, payload).stores.vault.counts()


def _forget(context: Context, payload: Json) -> int:
    """Takes placeholders, values and categories."""
    vault, names = session_for(context, payload).stores.vault, set(payload["names"])
    chosen = [
        e.placeholder for e in vault.entries() if names & {e.placeholder, e.exact, e.decoded, e.category}
    ]
    count = vault.forget(chosen)
    context.sessions.tidy()
    return count


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "detect": _detect,
    "vault-counts": _vault_counts,
    "forget": _forget,
}
