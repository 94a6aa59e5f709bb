"""What a host's shim asks about one conversation. Each request names `host`, `session` and `cwd`."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pii.core.errors import PiiError
from pii.core.events import Exchange
from pii.core.session import calls, prompts
from pii.core.session.commands import run_command
from pii.core.session.history import WrittenCall
from pii.core.session.session import Session
from pii.core.session.state import state_of
from pii.core.store.conversations import Scope
from pii.service.context import Context
from pii.service.gateway.wire.formats import Outgoing, mask_request, wire_for
from pii.service.gateway.wire.wire import Json

_LABELS: Mapping[Scope, str] = {
    "once": "Allow once",
    "conversation": "Allow for this conversation",
    "project": "Always allow this host or program in this project",
}
# Headers that vouch for the body's bytes.
_SIGNED = re.compile(
    r"authorization: (AWS4-|Signature )|(x-amz-content-sha256|(content-)?digest|content-md5|signature):", re.I
)


def _session(context: Context, payload: Json) -> Session:
    return context.sessions.session(
        context.host(payload["host"]).name, payload["session"], payload.get("cwd")
    )


def _state(context: Context, payload: Json) -> Json:
    return state_of(_session(context, payload))._asdict()


def _command(context: Context, payload: Json) -> Json:
    answer = run_command(_session(context, payload), payload["line"])
    choices = [choice._asdict() for choice in answer.choices]
    return {
        "text": answer.text,
        "choices": choices,
        "completes": answer.completes,
        "typed": answer.as_typed(),
    }


def _prompt(context: Context, payload: Json) -> Json:
    """With an `answer`, the prompt was a command and must not be sent."""
    session, text = _session(context, payload), payload["text"]
    context.heard_from(payload["host"], "hook")
    answer, notice = prompts.admit(session, text)
    if answer is not None:
        return {"answer": answer}
    questions = [asked.text for asked in prompts.questions_about(session, text)]
    return {"questions": questions, "choices": prompts.ASK_CHOICES, "notice": notice}


def _prompt_answers(context: Context, payload: Json) -> None:
    prompts.take_answers(_session(context, payload), payload["text"], payload["answers"])


def _masked_line(context: Context, payload: Json) -> Json:
    return {"line": prompts.masked_line(_session(context, payload), payload["text"])}


def _request(context: Context, payload: Json) -> Json:
    """A `retold` request holds the history as one text, as the one for a summary does."""
    session, wire = _session(context, payload), wire_for(payload["path"])
    context.heard_from(payload["host"], "request")
    outgoing = Outgoing(payload["body"], payload.get("headers", {}))
    with session.live.noting_refusal():
        _refuse_if_signed(outgoing)
    # There, as in an unknown format, a word has lost the field or the call that showed it to be a value.
    exchange = Exchange(session, retells=bool(payload.get("retold") or wire is None))
    masked = mask_request(session, wire, outgoing, exchange, payload.get("recipient") or "provider")
    notice = "" if exchange.retells else session.take_notice()
    return {**masked._asdict(), "tell": notice}


def _refuse_if_signed(outgoing: Outgoing) -> None:
    if any(_SIGNED.match(f"{name}: {value}") for name, value in outgoing.headers.items()):
        raise PiiError(
            "This request is signed, so masking it would make it invalid. Nothing was sent.",
            "Log in to this provider with an API key (for Bedrock, AWS_BEARER_TOKEN_BEDROCK).",
        )


def _reply(context: Context, payload: Json) -> Json:
    """Text that returns to a model inside another block is not `shown`, and keeps its placeholders."""
    return {"text": _session(context, payload).take_reply(payload["text"], payload.get("shown", True))}


def _values(context: Context, payload: Json) -> Json:
    """For a host that draws without waiting: what each placeholder in `text` stands for."""
    entries = _session(context, payload).entries_in(payload["text"])
    return {"values": {placeholder: entry.decoded for placeholder, entry in entries.items()}}


def _call(context: Context, payload: Json) -> Json:
    """After `ask`, the shim sends the same request again, with what it `asked` and the user's `answer`.

    Only a call that the model wrote has an `id`: it will go back to the model as it is.
    """
    session = _session(context, payload)
    context.heard_from(payload["host"], "hook")
    host = context.host(payload["host"])
    call = host.call(payload["tool"], payload["arguments"], Path(payload["cwd"]), payload.get("shell", ""))
    scope = next((scope for scope in _LABELS if scope == payload.get("answer")), None)
    answer = calls.Answer(scope, payload.get("asked")) if payload.get("answer") else None
    ruling = calls.judge(session, call, can_ask=bool(payload.get("can_ask")), answer=answer)
    if ruling.action == "ask":
        choices = {"Block": "no", **{_LABELS[scope]: scope for scope in ruling.scopes}}
        return {"action": "ask", "question": ruling.for_user, "choices": choices}
    given = ruling.decision.arguments if ruling.action == "allow" else call.arguments
    if payload.get("id"):
        session.take_call(payload["id"], WrittenCall(call.name, call.arguments), given, by_name=True)
    if ruling.action == "allow":
        return {"action": "allow", "arguments": given, "notice": ruling.for_user}
    return {"action": "block", "reason": ruling.for_model}


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "state": _state,
    "command": _command,
    "prompt": _prompt,
    "prompt-answers": _prompt_answers,
    "masked-line": _masked_line,
    "request": _request,
    "reply": _reply,
    "values": _values,
    "call": _call,
}
