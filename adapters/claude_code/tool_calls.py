"""A tool call's three stops: the gateway, the hook before it runs, and the hook after."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pii.adapters.claude_code import HOST
from pii.adapters.claude_code.turn import Turn
from pii.adapters.shared.hook_protocol import unreadable, verdict
from pii.core.calls import Decision, ToolKind
from pii.core.events import Hook, Output, Settled
from pii.core.session import calls, consent
from pii.core.session.history import Fact
from pii.core.session.session import Session

# No such tool exists, so the host runs nothing. Its error shows the user this name and no more.
_REFUSED_TOOL = "pii_refused_this_call_by_rule_"
_KEPT_DECISIONS = 200
# The same command moves more money, or pushes other commits.
_ASKED_EACH_TIME = {"payment", "git-push", "git-secret", "too-large"}
_QUESTION = Fact("question", str)
_NOT_RESTORED = (
    "pii did not see this call come from the model, so its placeholders are unrestored. Try again."
)
_MOD_IS_OFF = "pii's mod is not running, so no placeholder is restored. Tell the user to run `pii doctor`."


def settle(session: Session, call_id: str, name: str, arguments: Mapping[str, Any]) -> Settled:
    turn = session.live.of(Turn)
    call = HOST.call(name, arguments, session.cwd or Path.home())
    action, decision, reason, question, _ = calls.judge(
        session, call, can_ask=turn.hooks_run and turn.can_ask, runs_now=not turn.hooks_run
    )
    if action == "block":
        # The hook's refusal reads better on screen, but an edit is checked and fails before any hook.
        if turn.hooks_run and call.kind is not ToolKind.WRITE:
            return Settled(name, arguments, reason)
        rule = re.sub(r"(?a)[^\w-]", "_", "_".join(decision.rules))[:30]
        return Settled(_REFUSED_TOOL + rule, {"tool": name, "reason": reason}, reason)
    if action == "ask":
        session.history.put(_QUESTION, call_id, value=question)
    if name == "WebSearch":
        turn.search_release += decision.released
    turn.decided[call_id] = decision
    if len(turn.decided) > _KEPT_DECISIONS:
        del turn.decided[next(iter(turn.decided))]
    return Settled(name, decision.arguments)


def before_tool(hook: Hook, session: Session) -> Output:
    """It never rewrites or allows a call: that would skip the host's own checks, or leak in auto mode."""
    turn = session.live.of(Turn)
    turn.hooks_run, turn.can_ask = True, can_ask(hook)
    call_id, arguments = hook.payload.get("tool_use_id", ""), hook.payload["tool_input"]
    if not isinstance(arguments, dict):
        raise unreadable("`tool_input` is not an object")
    known = session.history.call_as_written(call_id, arguments)
    if known and known.refusal:
        return verdict(hook, "deny", known.refusal)
    # Another hook can add arguments, which are judged with those that the model wrote.
    written = {**arguments, **known.written} if known else arguments
    call = HOST.call(hook.payload["tool_name"], written, Path(hook.payload["cwd"]))
    # Files may have changed since the gateway's verdict, through an earlier call of the same reply.
    now, asked = calls.decide(session, call), session.history.get(_QUESTION, call_id)
    earlier = turn.decided.setdefault(call_id, now)
    if now.if_allowed and _was_consented(earlier, now):
        now = replace(now.if_allowed, action="allow")
    if now.action != "block" and not known and now.arguments != arguments:
        return verdict(hook, "deny", _MOD_IS_OFF if hook.direct else _NOT_RESTORED)
    if now.action != "block" and not asked and (now.action == "allow" or _was_consented(earlier, now)):
        return None
    if not asked:
        turn.decided[call_id] = now
    # A call that was changed on its way can hold values that only the gateway's question lists.
    needed = replace(now, action="ask") if now.action == "allow" else now
    ruling = calls.judge(session, call, needed, turn.can_ask)
    if ruling.action == "ask":
        return verdict(hook, "ask", f"pii: {asked or ruling.for_user} {_reach_of_yes(ruling)}".strip())
    return verdict(hook, "deny", ruling.for_model)


def after_tool(hook: Hook, session: Session) -> Output:
    decided = session.live.of(Turn).decided.pop(hook.payload.get("tool_use_id", ""), None)
    has_run = hook.event == "PostToolUse" or str(hook.payload.get("error")).startswith("Exit code")
    # The host's dialog tells no hook its answer, but a call that was asked about runs only after a yes.
    if decided and decided.action == "ask" and has_run and _ASKED_EACH_TIME.isdisjoint(decided.rules):
        call = HOST.call(hook.payload["tool_name"], decided.arguments, Path(hook.payload["cwd"]))
        consent.give(session, consent.needed_for(session, call, decided), "conversation")
    told = (decided and calls.let_run(session, decided)) or session.take_notice()
    return {"systemMessage": told} if told else None


def can_ask(hook: Hook) -> bool:
    """With no terminal, the host would hand our question to the model."""
    is_headless = hook.environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return not is_headless and hook.payload.get("permission_mode") != "dontAsk"


def _reach_of_yes(ruling: calls.Ruling) -> str:
    if not _ASKED_EACH_TIME.isdisjoint(ruling.decision.rules):
        return ""
    more = " Type `pii: allow project` afterwards to always allow this destination." * (
        "project" in ruling.scopes
    )
    return f"A yes covers this same call for the rest of the conversation.{more}"


def _was_consented(earlier: Decision, now: Decision) -> bool:
    return earlier.action == "allow" and set(now.rules) <= set(earlier.rules)
