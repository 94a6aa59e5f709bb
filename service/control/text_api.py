"""What the command line asks of the service. Each request names the caller's folder and config."""

import time
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from pii.core.calls import ToolCall, ToolKind
from pii.core.describe.answer import UNKNOWN
from pii.core.errors import PiiError
from pii.core.session import rules
from pii.core.session.command_preview import would_decide
from pii.core.session.forgetting import forget
from pii.core.session.lists import masked_values
from pii.core.session.preview import would_mask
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


def _check(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    return {"spans": would_mask(session, payload["text"]), "notice": notice_for(session)}


def _check_command(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    kind = ToolKind.POWERSHELL if payload["is_powershell"] else ToolKind.SHELL
    decision = would_decide(
        session, ToolCall("shell", kind, {"command": payload["text"]}, Path(payload["cwd"]), "command")
    )
    if "error" in decision.rules:
        raise PiiError(decision.reason, "In an agent, the command would be blocked.")
    return {"action": decision.action, "reason": decision.reason, "notice": notice_for(session)}


def _masked(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    values = masked_values(session, payload["search"])
    rows = [(it.value, it.category, it.source) for it in islice(values, payload["limit"])]
    if payload["search"] or len(rows) < payload["limit"]:
        return {"rows": rows, "total": len(rows) + sum(1 for _ in values)}
    return {"rows": rows, "total": sum(session.records.counts().values())}


def _describe(context: Context, payload: Json) -> Json:
    text = session_for(context, payload).describe(payload["names"])
    return {"text": text, "all_known": UNKNOWN not in text}


def _vault_counts(context: Context, payload: Json) -> Json:
    return session_for(context, payload).records.counts()


def _forget(context: Context, payload: Json) -> Json:
    count, notes = forget(session_for(context, payload), set(payload["names"]))
    return {"count": count, "notes": notes}


def _rule(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    return rules.change(session, payload["command"], payload["value"], payload["yeses"])._asdict()


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "detect": _detect,
    "check": _check,
    "check-command": _check_command,
    "masked": _masked,
    "describe": _describe,
    "vault-counts": _vault_counts,
    "forget": _forget,
    "rule": _rule,
}
