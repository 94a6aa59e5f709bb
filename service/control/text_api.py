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


def missing_models(session: Session) -> str | None:
    """The folder to fetch them into."""
    models = session.resources.models
    return str(models.folder) if session.in_force.policy.detector == "models" and not models.on_disk else None


def notice_for(session: Session) -> str:
    return (
        "a looser policy is not in force until you run `pii policy trust`."
        if session.in_force.pending
        else ""
    )


def _readiness(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    return {"notice": notice_for(session), "missing_models": missing_models(session)}


def _detect(context: Context, payload: Json) -> list[Any]:
    session = session_for(context, payload)
    session.wait_for_models()
    return session.resources.detectors.find(payload["texts"], session.policy)


def _vault_counts(context: Context, payload: Json) -> Json:
    return session_for(context, payload).storage.stores.vault.counts()


def _forget(context: Context, payload: Json) -> int:
    """Takes placeholders, values and categories."""
    storage = session_for(context, payload).storage
    names = set(payload["names"])
    entries = storage.stores.vault.entries()
    chosen = [e.placeholder for e in entries if names & {e.placeholder, e.exact, e.decoded, e.category}]
    if chosen:
        # The cache can hold a value too, in what the model wrote or a tool was given.
        storage.stores.cache.expire(keep_days=0)
    count = storage.stores.vault.forget(chosen)
    context.sessions.resources.tidy()
    return count


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "readiness": _readiness,
    "detect": _detect,
    "vault-counts": _vault_counts,
    "forget": _forget,
}
