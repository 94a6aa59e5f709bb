"""A tool call's three stops: the gateway, the hook before it runs, and the hook after."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pii.adapters.claude_code import HOST
from pii.adapters.claude_code.turn import turn_of
from pii.adapters.shared.hook_protocol import unreadable, verdict
from pii.core.calls import Decision, ToolKind
from pii.core.events import Hook, Output, Settled
from pii.core.guard.question import question
from pii.core.session import calls
from pii.core.session.session import Session

# No such tool exists, so the host answers with an error and runs nothing.
_REFUSED_TOOL = "pii_refused"
_KEPT_DECISIONS = 200
_NOT_RESTORED = (
    "pii did not see this call come from the model, so its placeholders are unrestored. Try again."
)
_MOD_IS_OFF = "pii's mod is not running, so no placeholder is restored. Tell the user to run `pii doctor`."


def settle(session: Session, call_id: str, name: str, arguments: Mapping[str, Any]) -> Settled:
    turn = turn_of(session)
    call = HOST.call(name, arguments, session.conversation.cwd or Path.home())
    decision = calls.decide(session, call)
    if decision.action == "block" or (decision.action == "ask" and not (turn.hooks_run and turn.can_ask)):
        reason = calls.refuse(session, call, decision)
        # The hook's refusal reads better on screen, but an edit is checked and fails before any hook.
        if turn.hooks_run and call.kind is not ToolKind.WRITE:
            return Settled(name, arguments, reason)
        return Settled(_REFUSED_TOOL, {"tool": name, "reason": reason}, reason)
    if decision.action == "ask":
        session.history.put("question", call_id, value=question(call, decision))
    elif not turn.hooks_run:
        calls.let_run(session, decision)
    if name == "WebSearch":
        turn.search_release += decision.released
    turn.decided[call_id] = call, decision
    if len(turn.decided) > _KEPT_DECISIONS:
        del turn.decided[next(iter(turn.decided))]
    return Settled(name, decision.arguments)


def before_tool(hook: Hook, session: Session) -> Output:
    """It never rewrites or allows a call: that would skip the host's own checks, or leak in auto mode."""
    turn = turn_of(session)
    turn.hooks_run, turn.can_ask = True, can_ask(hook)
    call_id, arguments = hook.payload.get("tool_use_id", ""), hook.payload["tool_input"]
    if not isinstance(arguments, dict):
        raise unreadable("`tool_input` is not an object")
    written = session.history.call_as_written(call_id, arguments)
    if written and written.refusal:
        return verdict(hook, "deny", written.refusal)
    call = HOST.call(hook.payload["tool_name"], arguments, Path(hook.payload["cwd"]))
    # Files may have changed since the gateway's verdict, through an earlier call of the same reply.
    now = calls.decide(session, call)
    _, earlier = turn.decided.setdefault(call_id, (call, now))
    if now.action == "block":
        return verdict(hook, "deny", calls.refuse(session, call, now))
    if not written and now.arguments != arguments:
        return verdict(hook, "deny", _MOD_IS_OFF if hook.direct else _NOT_RESTORED)
    asked = session.history.get("question", call_id)
    if not asked and now.action == "ask" and not _was_consented(earlier, now):
        asked = question(call, now)
        turn.decided[call_id] = call, now
    if not asked:
        return None
    if turn.can_ask:
        return verdict(hook, "ask", f"pii: {asked}")
    return verdict(hook, "deny", calls.refuse(session, call, now))


def after_tool(hook: Hook, session: Session) -> Output:
    decided = turn_of(session).decided.pop(hook.payload.get("tool_use_id", ""), None)
    told = decided and calls.let_run(session, decided[1])
    return {"systemMessage": told} if told else None


def can_ask(hook: Hook) -> bool:
    """With no terminal, the host would hand our question to the model."""
    is_headless = hook.environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return not is_headless and hook.payload.get("permission_mode") != "dontAsk"


def _was_consented(earlier: Decision, now: Decision) -> bool:
    return earlier.action == "allow" and set(now.rules) <= set(earlier.rules)
