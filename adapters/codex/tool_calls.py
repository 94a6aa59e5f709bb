"""The hook before a tool runs. It gets each call of a script as plain data, and restores and guards it."""

from pathlib import Path

from pii.adapters.codex import HOST, own_requests, turns
from pii.adapters.shared.hook_protocol import answer, verdict
from pii.core.calls import Decision
from pii.core.events import Hook, Output
from pii.core.session import calls
from pii.core.session.history import Fact
from pii.core.session.session import Session
from pii.core.system.paths import login_shell

_RESTORED = Fact[tuple[str, ...]]("restored", tuple)


def before_tool(hook: Hook, session: Session) -> Output:
    """Codex has no way for a hook to ask, so a call that needs a yes is refused until the user types one."""
    turns.note(session, turns.HOOKS, hook.payload.get("turn_id", ""))
    given = hook.payload["tool_input"]
    arguments = given if isinstance(given, dict) else {"input": given}
    # Codex calls the tool `Bash` whichever shell runs it.
    call = HOST.call(hook.payload["tool_name"], arguments, Path(hook.payload["cwd"]), login_shell())
    ruling = calls.judge(session, call)
    decision, told = ruling.decision, ruling.for_user
    if ruling.action != "allow":
        how = f"To allow it, type {ruling.ways_to_answer}, and ask the agent to try again."
        return _telling(told and f"pii: {told} {how}", verdict(hook, "deny", ruling.for_model))
    _note_values(hook, session, decision)
    if decision.arguments == arguments:
        return _telling(told)
    # Codex takes new input only beside "allow", which skips none of its own approvals.
    restored = decision.arguments if isinstance(given, dict) else decision.arguments["input"]
    return _telling(told, answer(hook, permissionDecision="allow", updatedInput=restored))


def restored_into(hook: Hook, session: Session) -> tuple[str, ...]:
    """The placeholders whose values went into this call."""
    return session.history.get(_RESTORED, hook.payload.get("tool_use_id", "")) or ()


def _note_values(hook: Hook, session: Session, decision: Decision) -> None:
    if hook.payload["tool_name"] in own_requests.TOOLS:
        session.live.of(own_requests.OwnRequests).clear(decision)
    if decision.restored:
        placeholders = tuple(sorted(entry.placeholder for entry in decision.restored))
        session.history.put(_RESTORED, hook.payload.get("tool_use_id", ""), value=placeholders)


def _telling(message: str, output: Output = None) -> Output:
    """Only the user sees `message`."""
    return {"systemMessage": message, **(output or {})} if message else output
