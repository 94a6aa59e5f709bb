"""What a host's shim asks about one conversation. Each request names `host`, `session` and `cwd`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pii.core.calls import Decision, ToolCall
from pii.core.guard.question import question
from pii.core.session import calls, prompts
from pii.core.session.commands import run_command
from pii.core.session.history import WrittenCall
from pii.core.session.session import Session
from pii.core.session.state import state_of
from pii.service.context import Context
from pii.service.wire.formats import Outgoing, mask_request, wire_for
from pii.service.wire.wire import Json

_PROMPT_WAIT_SECONDS = 20


def _session(context: Context, payload: Json) -> Session:
    return context.protector.session(
        context.host(payload["host"]).name, payload["session"], payload.get("cwd")
    )


def _state(context: Context, payload: Json) -> Json:
    return state_of(_session(context, payload))._asdict()


def _command(context: Context, payload: Json) -> Json:
    answer = run_command(_session(context, payload), payload["line"])
    choices = [choice._asdict() for choice in answer.choices]
    return {"text": answer.text, "choices": choices, "typed": answer.as_typed()}


def _prompt(context: Context, payload: Json) -> Json:
    """With an `answer`, the prompt was a command and must not be sent."""
    session, text = _session(context, payload), payload["text"]
    context.heard_from(payload["host"], "hook")
    if (answer := prompts.answer_command(session, text)) is not None:
        return {"answer": answer}
    prompts.admit(session, text, payload.get("wait", _PROMPT_WAIT_SECONDS))
    questions = [asked.text for asked in prompts.questions_about(session, text)]
    return {"questions": questions, "choices": prompts.ASK_CHOICES}


def _prompt_answers(context: Context, payload: Json) -> None:
    prompts.take_answers(_session(context, payload), payload["text"], payload["answers"])


def _request(context: Context, payload: Json) -> Json:
    session = _session(context, payload)
    context.heard_from(payload["host"], "request")
    outgoing = Outgoing(payload["body"], payload.get("headers", {}))
    return mask_request(session, wire_for(payload["path"]), outgoing)._asdict()


def _reply(context: Context, payload: Json) -> Json:
    return {"text": _session(context, payload).show_reply(payload["text"])}


def _call(context: Context, payload: Json) -> Json:
    """After `ask`, the shim asks the user and sends the same request again with their `answer`."""
    session = _session(context, payload)
    context.heard_from(payload["host"], "hook")
    call = context.host(payload["host"]).call(payload["tool"], payload["arguments"], Path(payload["cwd"]))
    decision = calls.decide(session, call)
    answer = payload.get("answer")
    if decision.action == "ask" and payload.get("can_ask") and answer is None:
        return {"action": "ask", "question": question(call, decision)}
    if decision.action == "ask" and answer == "always":
        session.conversation.consent.grant(call, decision, "always")
    if decision.action == "allow" or (decision.action == "ask" and answer in ("once", "always")):
        _remember(session, payload["id"], call, decision)
        return {
            "action": "allow",
            "arguments": decision.arguments,
            "notice": calls.let_run(session, decision),
        }
    return {"action": "block", "reason": calls.refuse(session, call, decision, was_asked=answer is not None)}


def _remember(session: Session, call_id: str, call: ToolCall, decision: Decision) -> None:
    if decision.restored or not session.conversation.paused:
        session.history.remember_call(call_id, WrittenCall(call.name, call.arguments, decision.arguments))


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "state": _state,
    "command": _command,
    "prompt": _prompt,
    "prompt-answers": _prompt_answers,
    "request": _request,
    "reply": _reply,
    "call": _call,
}
