"""A tool call's way through the guard and the user's consent, and what is noted of it."""

from dataclasses import replace
from typing import Literal, NamedTuple

from pii.core.calls import Decision, ToolCall, ToolKind
from pii.core.guard.question import notice, question
from pii.core.session import consent
from pii.core.session.audit import ran_events, refused_events
from pii.core.session.prompts import speaks_to_pii
from pii.core.session.session import Session
from pii.core.store.conversations import Scope

_KEPT_RELEASES = 20
_HOW_TO_ALLOW = (
    "Nobody could be asked. Tell the user: to let this call through, they can type `pii: allow once` "
    "and ask you to try again."
)


class Answer(NamedTuple):
    scope: Scope | None
    """None for no."""
    question: str | None = None
    """What the user was asked. A yes to another question counts for nothing."""


class Ruling(NamedTuple):
    action: Literal["allow", "ask", "block"]
    decision: Decision
    for_model: str = ""
    """Why the call was refused."""
    for_user: str = ""
    """The question, also if nobody could be asked, or a notice about a call that runs."""


def decide(session: Session, call: ToolCall) -> Decision:
    """Takes a call as the model wrote it. An `ask` that was answered before comes back as `allow`."""
    texts = [value for value in call.arguments.values() if isinstance(value, str)]
    # A scheduled or delegated prompt comes back as if the user had typed it.
    if call.kind is ToolKind.MODEL and any(map(speaks_to_pii, texts)):
        reason = "pii rule `tamper`: only the user gives pii commands. Ask them to type it."
        return Decision("block", call.arguments, reason, ("tamper",))
    decision = session.resources.guard(session.policy).decide(call, session, session.policy)
    session.note_words(decision.restored)
    if decision.action == "ask" and consent.use(session, consent.needed_for(session, call, decision)):
        return replace(decision, action="allow", reason="")
    return decision


def judge(
    session: Session,
    call: ToolCall,
    decision: Decision | None = None,
    can_ask: bool = False,
    answer: Answer | None = None,
    runs_now: bool = True,
) -> Ruling:
    """Decides, then asks, refuses or lets the call run. Without `runs_now`, call `let_run` later."""
    decision = decision or decide(session, call)
    asking = question(call, decision) if decision.action == "ask" else ""
    is_yes = bool(asking and answer and answer.scope and answer.question in (None, asking))
    if asking and can_ask and not is_yes and (answer is None or answer.scope):
        return Ruling("ask", decision, for_user=asking)
    if is_yes and answer and answer.scope == "conversation":
        consent.give(session, consent.needed_for(session, call, decision), answer.scope)
    if is_yes or decision.action == "allow":
        return Ruling("allow", decision, for_user=let_run(session, decision) if runs_now else "")
    session.log(refused_events(decision))
    if asking and answer is None:
        waiting = consent.needed_for(session, call, decision), asking
        session.update(lambda now: now._replace(waiting=waiting))
    how = ("The user said no." if answer else _HOW_TO_ALLOW) if asking else ""
    return Ruling("block", decision, f"{decision.reason} {how}".strip(), asking)


def let_run(session: Session, decision: Decision) -> str:
    """Notes a call that runs. Returns what the user should be told, if anything."""
    session.log(ran_events(decision))
    if not decision.released:
        return decision.reason if decision.action == "allow" else ""
    told = notice(decision)
    session.update(lambda now: now._replace(releases=(*now.releases, told)[-_KEPT_RELEASES:]))
    return told
