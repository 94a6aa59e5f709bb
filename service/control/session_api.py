"""What a host's shim asks about one conversation. Each request names `host`, `session` and `cwd`."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pii.core.calls import Decision, ToolCall
from pii.core.errors import PiiError
from pii.core.events import Exchange
from pii.core.guard.question import question
from pii.core.session import calls, prompts
from pii.core.session.commands import run_command
from pii.core.session.history import WrittenCall
from pii.core.session.session import Session
from pii.core.session.state import state_of
from pii.service.context import Context
from pii.service.gateway.wire.formats import Outgoing, mask_request, wire_for
from pii.service.gateway.wire.wire import Json

_PROMPT_WAIT_SECONDS = 20
_RELEASE_CHOICES = {"Block": "no", "Send once": "once", "Allow for this conversation": "always"}
_YES = ("once", "always")
# Headers that vouch for the body's bytes.
_SIGNED = re.compile(
    r"authorization: (AWS4-|Signature )|(x-amz-content-sha256|(content-)?digest|content-md5|signature):", re.I
)


def _session(context: Context, payload: Json) -> Session:
    return context.sessions.session(
        context.host(payload["host"]).name, payload["session"], payload.get("cwd")
    )


def _state(context: Context, payload: Json) -> Json:
    """With `wake`, the host has just started or the user is typing, so a prompt is near."""
    return state_of(_session(context, payload), bool(payload.get("wake")))._asdict()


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
    if (answer := prompts.answer_command(session, text)) is not None:
        return {"answer": answer}
    prompts.admit(session, text, payload.get("wait", _PROMPT_WAIT_SECONDS))
    questions = [asked.text for asked in prompts.questions_about(session, text)]
    notice = prompts.PAUSED_NOTICE if session.conversation.paused else ""
    return {"questions": questions, "choices": prompts.ASK_CHOICES, "notice": notice}


def _prompt_answers(context: Context, payload: Json) -> None:
    prompts.take_answers(_session(context, payload), payload["text"], payload["answers"])


def _request(context: Context, payload: Json) -> Json:
    """A `retold` request holds the history as one text, as the one for a summary does."""
    session, wire = _session(context, payload), wire_for(payload["path"])
    context.heard_from(payload["host"], "request")
    outgoing = Outgoing(payload["body"], payload.get("headers", {}))
    _refuse_if_signed(session, outgoing)
    # There, as in an unknown format, a word has lost the field or the call that showed it to be a value.
    is_flat = payload.get("retold") or wire is None
    exchange = Exchange(session, echoes=session.words() if is_flat else ())
    return mask_request(session, wire, outgoing, exchange)._asdict()


def _refuse_if_signed(session: Session, outgoing: Outgoing) -> None:
    if any(_SIGNED.match(f"{name}: {value}") for name, value in outgoing.headers.items()):
        refusal = PiiError(
            "This request is signed, so masking it would make it invalid. Nothing was sent.",
            "Log in to this provider with an API key (for Bedrock, AWS_BEARER_TOKEN_BEDROCK).",
        )
        session.conversation.blocked_by = str(refusal)
        raise refusal


def _reply(context: Context, payload: Json) -> Json:
    """Text that returns to a model inside another block is not `shown`, and keeps its placeholders."""
    session, written = _session(context, payload), payload["text"]
    if not session.conversation.paused:
        session.history.remember_reply(written, written)
    return {"text": session.show_reply(written) if payload.get("shown", True) else written}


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
    call = context.host(payload["host"]).call(payload["tool"], payload["arguments"], Path(payload["cwd"]))
    decision = calls.decide(session, call)
    answer = payload.get("answer")
    if decision.action == "ask" and payload.get("can_ask"):
        asking = question(call, decision)
        if answer is None or (answer in _YES and payload.get("asked", asking) != asking):
            return {"action": "ask", "question": asking, "choices": _RELEASE_CHOICES}
    if payload.get("id"):
        _remember(session, payload["id"], call, decision)
    if decision.action == "ask" and answer == "always":
        session.conversation.consent.grant(call, decision, "always")
    if decision.action == "allow" or (decision.action == "ask" and answer in _YES):
        notice = calls.let_run(session, decision)
        return {"action": "allow", "arguments": decision.arguments, "notice": notice}
    return {"action": "block", "reason": calls.refuse(session, call, decision, was_asked=answer is not None)}


def _remember(session: Session, call_id: str, call: ToolCall, decision: Decision) -> None:
    if decision.restored or not session.conversation.paused:
        written = WrittenCall(call.name, call.arguments, decision.arguments)
        session.history.remember_call(call_id, written)
        session.history.remember_inputs(call.name, written, written.written, written.given)


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "state": _state,
    "command": _command,
    "prompt": _prompt,
    "prompt-answers": _prompt_answers,
    "request": _request,
    "reply": _reply,
    "values": _values,
    "call": _call,
}
