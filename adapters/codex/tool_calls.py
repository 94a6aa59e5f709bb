"""The hook before a tool runs. It gets each call of a script as plain data, and restores and guards it."""

from pathlib import Path

from pii.adapters.codex import HOST, own_requests, turns
from pii.adapters.shared.hook_protocol import answer, verdict
from pii.core.calls import Decision
from pii.core.events import Hook, Output
from pii.core.guard.question import question
from pii.core.session import calls
from pii.core.session.session import Session

_HOW_TO_ANSWER = "To allow it, type `pii: allow once` or `pii: allow always`, and ask the agent to try again."


def before_tool(hook: Hook, session: Session) -> Output:
    """Codex has no way for a hook to ask, so a call that needs a yes is refused until the user types one."""
    turns.note(session, "hooks", hook.payload.get("turn_id", ""))
    given = hook.payload["tool_input"]
    arguments = given if isinstance(given, dict) else {"input": given}
    call = HOST.call(hook.payload["tool_name"], arguments, Path(hook.payload["cwd"]))
    decision = calls.decide(session, call)
    if decision.action != "allow":
        asked = f"pii: {question(call, decision)} {_HOW_TO_ANSWER}" if decision.action == "ask" else ""
        return _telling(asked, verdict(hook, "deny", calls.refuse(session, call, decision)))
    _note_values(hook, session, decision)
    told = calls.let_run(session, decision)
    if decision.arguments == arguments:
        return _telling(told)
    # Codex takes new input only beside "allow", which skips none of its own approvals.
    restored = decision.arguments if isinstance(given, dict) else decision.arguments["input"]
    return _telling(told, answer(hook, permissionDecision="allow", updatedInput=restored))


def restored_into(hook: Hook, session: Session) -> tuple[str, ...]:
    """The placeholders whose values went into this call."""
    return tuple(session.history.get("restored", hook.payload.get("tool_use_id", "")) or ())


def _note_values(hook: Hook, session: Session, decision: Decision) -> None:
    session.note_words(decision.restored)
    if hook.payload["tool_name"] in own_requests.TOOLS:
        own_requests.own_requests(session).clear(decision)
    if decision.restored:
        placeholders = sorted(entry.placeholder for entry in decision.restored)
        session.history.put("restored", hook.payload.get("tool_use_id", ""), value=placeholders)


def _telling(message: str, output: Output = None) -> Output:
    """Only the user sees `message`."""
    return {"systemMessage": message, **(output or {})} if message else output
