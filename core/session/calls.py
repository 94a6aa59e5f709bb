"""A tool call's way through the guard and the user's consent, and what is noted of it."""

from dataclasses import replace
from typing import Literal, NamedTuple

from pii.core.calls import Decision, ToolCall, ToolKind
from pii.core.guard.question import notice, question
from pii.core.restore.arguments import strings
from pii.core.session import consent
from pii.core.session.prompts import speaks_to_pii
from pii.core.session.read_back import note_escaped
from pii.core.session.session import Session
from pii.core.store.conversations import Scope

_KEPT_RELEASES = 20
_KEPT_OF_A_CALL = 50_000
_NEEDS_YES = (
    "As it is, it needs the user's yes: tell them that they can type `pii: allow once` "
    "and ask you to try again."
)
_BY_POLICY = "The user's policy blocks this. They can change it under `[rules]` in pii's config."
# These blocks come with their own way past them.
_NOT_BY_POLICY = {"tamper", "restore", "unparsable", "error"}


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
    """The question, also if it could not be shown, or a notice about a call that runs."""
    scopes: tuple[Scope, ...] = ()
    """How far a yes to the question can reach."""

    @property
    def ways_to_answer(self) -> str:
        return " or ".join(f"`pii: allow {scope}`" for scope in self.scopes)


def decide(session: Session, call: ToolCall) -> Decision:
    """Takes a call as the model wrote it. An `ask` that was answered before comes back as `allow`."""
    texts = [value for value in call.arguments.values() if isinstance(value, str)]
    # A scheduled or delegated prompt comes back as if the user had typed it.
    if call.kind is ToolKind.MODEL and any(map(speaks_to_pii, texts)):
        reason = "pii rule `tamper`: only the user gives pii commands. Ask them to type it."
        return Decision("block", call.arguments, reason, ("tamper",))
    decision = session.resources.guard(session.policy).decide(call, session, session.policy)
    session.words.note_restored(decision.restored)
    note_escaped(session.history, decision.restored if session.id else (), decision.arguments)
    session.storage.by_model.append("\n".join(strings(call.arguments))[:_KEPT_OF_A_CALL])
    session.audit.note_call(call, decision.arguments)
    asking = decision.if_allowed or decision
    if asking.action == "ask" and consent.use(session, consent.needed_for(session, call, asking)):
        return replace(asking, action="allow", reason="", written=call)
    return replace(decision, written=call)


def judge(
    session: Session,
    call: ToolCall,
    decision: Decision | None = None,
    can_ask: bool = False,
    answer: Answer | None = None,
    runs_now: bool = True,
) -> Ruling:
    """Decides, then asks, refuses or lets the call run. Without `runs_now`, call `let_run` later."""
    decision = replace(decision or decide(session, call), written=call)
    asked = decision.if_allowed or decision
    if asked.action != "ask":
        return _settled(session, decision, runs_now)
    needed, asking = consent.needed_for(session, call, asked), question(call, asked)
    scopes = consent.scopes_for(needed)
    if asked is decision and answer and answer.scope in scopes and answer.question in (None, asking):
        if answer.scope != "once":
            consent.give(session, needed, answer.scope)
        return Ruling("allow", decision, for_user=let_run(session, decision) if runs_now else "")
    is_no = answer is not None and not answer.scope
    if not is_no:
        session.update(lambda now: now._replace(waiting=(needed, asking)))
    if asked is decision and can_ask and not is_no:
        session.audit.asked(decision)
        return Ruling("ask", decision, for_user=asking, scopes=scopes)
    session.audit.refused(replace(asked, written=call), "You said no." if is_no else "It needed your yes.")
    return Ruling(
        "block", decision, f"{decision.reason} {'The user said no.' if is_no else _NEEDS_YES}", asking, scopes
    )


def _settled(session: Session, decision: Decision, runs_now: bool) -> Ruling:
    if decision.action == "allow":
        return Ruling("allow", decision, for_user=let_run(session, decision) if runs_now else "")
    session.audit.refused(decision)
    way_past = _BY_POLICY if _NOT_BY_POLICY.isdisjoint(decision.rules) else ""
    return Ruling("block", decision, f"{decision.reason} {way_past}".strip())


def let_run(session: Session, decision: Decision) -> str:
    """Notes a call that runs. Returns what the user should be told, if anything."""
    session.audit.ran(decision)
    if not decision.released:
        return decision.reason if decision.action == "allow" else ""
    told = notice(decision)
    session.update(lambda now: now._replace(releases=(*now.releases, told)[-_KEPT_RELEASES:]))
    return told
