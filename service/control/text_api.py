"""What the command line asks of the service. Each request names the caller's folder and config."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from pii.core.mask.names import to_forget
from pii.core.session import rules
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


def _forget(context: Context, payload: Json) -> Json:
    """Takes placeholders, values and categories. A value that is named leaves the rules too."""
    session, names = session_for(context, payload), set(payload["names"])
    entries = list(session.stores.vault.entries())
    named = [entry for entry in entries if names & {entry.placeholder, entry.exact, entry.decoded}]
    notes = rules.forget(session, names | {entry.decoded for entry in named})
    chosen = set(to_forget(entries, names))
    count = session.stores.vault.forget(chosen)
    session.audit.forget([it for it in entries if it.placeholder in chosen], names)
    context.sessions.tidy()
    return {"count": count, "notes": notes}


def _rule(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    return rules.change(session, payload["command"], payload["value"], payload["yeses"])._asdict()


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "detect": _detect,
    "vault-counts": _vault_counts,
    "forget": _forget,
    "rule": _rule,
}
