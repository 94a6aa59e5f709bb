"""The JSON that Claude Code and Codex both exchange with a hook command."""

from collections.abc import Mapping
from typing import Any

from pii.core.errors import PiiError
from pii.core.events import Hook

"""Well inside the hooks' timeouts: a host sends a tool's original output when its hook times out."""
_STRINGS = ("session_id", "cwd", "root", "prompt", "tool_name", "tool_use_id", "turn_id", "delta")
_MISMATCH = "If a host sent it, run `pii install` again, or upgrade pii to match that host's release."


class Payload(dict[str, Any]):
    """What a hook or a shim sent. A field that is needed and absent is an error that names it."""

    def __missing__(self, name: str) -> Any:
        raise unreadable(f"it lacks `{name}`")


def unreadable(why: str) -> PiiError:
    return PiiError(f"The event cannot be read, so it was blocked: {why}.", _MISMATCH)


def check_types(hook: Hook) -> None:
    for name in _STRINGS:
        if not isinstance(hook.payload.get(name, ""), str):
            raise unreadable(f"`{name}` is not a string")


def answer(hook: Hook, **fields: Any) -> Mapping[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": hook.event, **fields}}


def verdict(hook: Hook, decision: str, reason: str) -> Mapping[str, Any]:
    return answer(hook, permissionDecision=decision, permissionDecisionReason=reason)
