"""Prompts from a schedule, a file or another agent. They may not speak to pii, as the user may."""

import json
from pathlib import Path

from pii.adapters.claude_code import SCHEDULE_FILE
from pii.core.errors import PiiError
from pii.core.events import Hook
from pii.core.session.prompts import speaks_to_pii


def refuse_command(prompt: str) -> None:
    if speaks_to_pii(prompt):
        raise PiiError("A prompt that you did not type held a pii command, and was dropped.", "")


def refuse_unless_typed(hook: Hook) -> None:
    """The mod is told where a prompt is from. A settings hook often is not, and has to look."""
    prompt = hook.payload["prompt"]
    from_user = "agent_id" not in hook.payload and hook.payload.get("source", "user") in ("user", "sdk")
    if not from_user or (speaks_to_pii(prompt) and prompt.strip() in _scheduled_prompts(hook)):
        refuse_command(prompt)


def _scheduled_prompts(hook: Hook) -> list[str]:
    project = Path(hook.environment.get("CLAUDE_PROJECT_DIR") or hook.payload.get("cwd", "/"))
    try:
        tasks = json.loads((project / SCHEDULE_FILE).read_bytes())["tasks"]
        return [str(task.get("prompt")).strip() for task in tasks if isinstance(task, dict)]
    except (OSError, ValueError, LookupError, TypeError):
        # The host runs nothing from a file that it cannot read either.
        return []
