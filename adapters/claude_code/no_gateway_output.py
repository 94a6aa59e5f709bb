"""The shapes of Claude Code's tool outputs. Given a replacement of another shape, it sends the original.

The hook program loads this file by its path when the service is dead, so it imports nothing of pii's.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

# In the host's schemas these keys hold one of a few fixed words.
_FIXED_KEYS = (
    *("type", "status", "method", "level", "action", "outcome", "op", "scope", "role", "trigger", "state"),
    *("kind", "delivery", "verdict", "taskType", "severity", "operation", "mode", "notText", "exitMeaning"),
    *("hiddenRunFailure", "handback", "cell_type", "old_cell_type"),
)
_FIXED_WORD = re.compile(r"[a-z][A-Za-z0-9_-]{1,23}")


def _is_mcp(tool: str) -> bool:
    return tool.startswith("mcp__")


def is_all_the_model_gets(tool: str, output: Any) -> bool:
    """Whether the host is known to take a replacement, and to add nothing to it but its own words."""
    if tool == "Bash":
        return "persistedOutputPath" not in output
    return tool in ("Read", "Grep") or _is_mcp(tool)


def map_texts(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """`change` gets each string, and the key that it stands under."""
    if isinstance(value, dict):
        return {name: map_texts(item, change, name) for name, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change, key) for item in value]
    if isinstance(value, str) and value and not (key in _FIXED_KEYS and _FIXED_WORD.fullmatch(value)):
        return change(value, key)
    return value


def replaced_by(text: str, tool: str, output: Any) -> Any:
    """An output that the host takes for the tool's own, and that says nothing but `text`."""
    if _is_mcp(tool):
        return [{"type": "text", "text": text}]
    if tool == "Read":
        lines = text.count("\n") + 1
        file = {"filePath": "", "content": text, "numLines": lines, "startLine": 1, "totalLines": lines}
        return {"type": "text", "file": file}
    if tool in ("Bash", "PowerShell"):
        return {"stdout": text, "stderr": "", "interrupted": False}
    return map_texts(output, lambda *_: text)


def answer_to_failure(event: str, payload: Mapping[str, Any], reason: str) -> Mapping[str, Any] | None:
    """After a tool has run, a hook that blocks or fails hides nothing. Only a replacement does."""
    if event != "PostToolUse":
        return None
    notice = f"[The tool ran, and its output was withheld. {reason}]"
    output = replaced_by(notice, payload["tool_name"], payload.get("tool_response"))
    return {"hookSpecificOutput": {"hookEventName": event, "updatedToolOutput": output}}
