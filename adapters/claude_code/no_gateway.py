"""Claude Code without the gateway. The mod masks and restores; these settings hooks are its backstop."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pii.adapters.claude_code import no_gateway_mod, tool_calls
from pii.adapters.claude_code.no_gateway_output import is_all_the_model_gets
from pii.adapters.claude_code.no_gateway_results import mask_result
from pii.adapters.shared.hook_protocol import answer
from pii.core.errors import PiiError
from pii.core.events import Hook, Output
from pii.core.restore.arguments import strings
from pii.core.session import prompts
from pii.core.session.attachments import mask_attachment
from pii.core.session.note import NOTE
from pii.core.session.session import Session

# The id of a call that a mod makes itself, such as our question to the user. No model reads its result.
_CALL_BY_A_MOD = "toolu_plugin_"


def on_hook(hook: Hook, session: Session) -> Output:
    if hook.event in no_gateway_mod.EVENTS:
        return no_gateway_mod.EVENTS[hook.event](session, hook.payload)
    if hook.event in ("SessionStart", "SubagentStart"):
        return answer(hook, additionalContext=NOTE)
    if hook.event == "MessageDisplay":
        return answer(hook, displayContent=session.show(hook.payload["delta"]))
    call_id = hook.payload.get("tool_use_id", "")
    if hook.event == "PreToolUse" and not no_gateway_mod.has_judged(session, call_id):
        return tool_calls.before_tool(hook, session)
    if hook.event == "PostToolUse" and not call_id.startswith(_CALL_BY_A_MOD):
        return _after_tool(hook, session, call_id)
    return None


def stop_unmasked_prompt(hook: Hook, session: Session) -> None:
    """A hook cannot rewrite a prompt. One that the mod has masked comes through unchanged."""
    prompt = hook.payload["prompt"]
    prompts.refuse_findings(session, prompt)
    attachments = () if no_gateway_mod.has_masked(session, prompt) else hook.payload.get("attachments", ())
    if not all(_is_clean(session, attachment) for attachment in attachments):
        raise PiiError(
            "An attachment may hold protected values, and pii's mod is not running to mask it.",
            "Run `pii doctor`, or name the file and let the agent read it.",
        )


def _is_clean(session: Session, attachment: Mapping[str, Any]) -> bool:
    if "file_path" not in attachment:
        return session.paused
    masked = mask_attachment(session, base64.b64encode(Path(attachment["file_path"]).read_bytes()).decode())
    return not (masked and masked.text)


def _after_tool(hook: Hook, session: Session, call_id: str) -> Output:
    tool, output = hook.payload["tool_name"], hook.payload.get("tool_response")
    call = "\n".join(strings(hook.payload.get("tool_input")))
    masked, picture_texts = mask_result(session, tool, output, no_gateway_mod.echoes(session, call_id), call)
    if is_all_the_model_gets(tool, output):
        no_gateway_mod.note_checked(session, call_id)
    fields = {"updatedToolOutput": masked} if masked != output else {}
    if picture_texts:
        fields["additionalContext"] = "\n".join(picture_texts)
    return {**(tool_calls.after_tool(hook, session) or {}), **answer(hook, **fields)}
