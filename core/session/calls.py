"""A tool call's way through the guard and the user's consent, and what is noted of it."""

from dataclasses import replace

from pii.core.calls import Decision, ToolCall, ToolKind
from pii.core.guard.question import notice
from pii.core.session.audit import ran_events, refused_events
from pii.core.session.prompts import speaks_to_pii
from pii.core.session.session import Session

_HOW_TO_ALLOW = (
    "Nobody could be asked. Tell the user: to let this call through, they can type `pii: allow once` "
    "and ask you to try again."
)


def decide(session: Session, call: ToolCall) -> Decision:
    """An `ask` that the user has answered before comes back as `allow`."""
    texts = [value for value in call.arguments.values() if isinstance(value, str)]
    # A scheduled or delegated prompt comes back as if the user had typed it.
    if call.kind is ToolKind.MODEL and any(map(speaks_to_pii, texts)):
        reason = "pii rule `tamper`: only the user gives pii commands. Ask them to type it."
        return Decision("block", call.arguments, reason, ("tamper",))
    decision = session.resources.guard(session.policy).decide(call, session, session.policy)
    if decision.action == "ask" and session.conversation.consent.use(call, decision):
        return replace(decision, action="allow", reason="")
    return decision


def let_run(session: Session, decision: Decision) -> str:
    """Notes a call that runs. Returns what the user should be told, if anything."""
    session.log(ran_events(decision))
    if not decision.released:
        return decision.reason if decision.action == "allow" else ""
    told = notice(decision)
    session.conversation.releases.append(told)
    return told


def refuse(session: Session, call: ToolCall, decision: Decision, was_asked: bool = False) -> str:
    """Notes a call that does not run. Returns the reason for the model."""
    session.log(refused_events(decision))
    if decision.action != "ask":
        return decision.reason
    if was_asked:
        return f"{decision.reason} The user said no."
    session.conversation.consent.waiting = call, decision
    return f"{decision.reason} {_HOW_TO_ALLOW}"
