"""Without the gateway, the mod masks and the settings hooks are its backstop."""

import base64
import json
from functools import partial

import pytest

from pii.adapters.claude_code.no_gateway_output import answer_to_failure
from pii.core.errors import PiiError
from pii.core.session.note import NOTE

EMAIL = "ines@fernpost.de"
BROKEN_PICTURE = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(400)).decode()
OUTPUTS = {
    "Bash": {"stdout": EMAIL, "stderr": "", "interrupted": False},
    "Read": {"type": "text", "file": {"filePath": "a.txt", "content": EMAIL, "numLines": 1}},
    "Edit": {"filePath": "a.txt", "originalFile": EMAIL, "structuredPatch": [{"lines": [EMAIL]}]},
    "mcp__crm__find": [{"type": "text", "text": EMAIL}],
}


@pytest.fixture
def hook(hook):
    return partial(hook, direct=True)


def after(hook, tool, output, call_id="call"):
    fields = hook("PostToolUse", tool_name=tool, tool_response=output, tool_use_id=call_id)
    return fields["hookSpecificOutput"].get("updatedToolOutput", output)


def test_the_model_is_told_of_placeholders_and_the_screen_gets_values(hook, session):
    placeholder = session.mask_text(EMAIL)
    assert hook("SessionStart")["hookSpecificOutput"]["additionalContext"] == NOTE
    assert hook("MessageDisplay", delta=placeholder)["hookSpecificOutput"]["displayContent"] == EMAIL
    assert hook("mod.show", props={"text": [placeholder]}) == {"props": {"text": [EMAIL]}}


def test_a_prompt_passes_only_once_it_is_masked(hook):
    with pytest.raises(PiiError, match="PII_EMAIL_"):
        hook("UserPromptSubmit", prompt=f"Mail {EMAIL}")
    masked = hook("mod.prompt", prompt=f"Mail {EMAIL}")["text"]
    assert hook("UserPromptSubmit", prompt=masked, attachments=[{}]) is None
    with pytest.raises(PiiError, match="attachment"):
        hook("UserPromptSubmit", prompt="Look", attachments=[{}])


@pytest.mark.parametrize("tool", OUTPUTS)
def test_a_result_is_masked_in_its_own_shape_and_withheld_if_the_service_fails(hook, session, tool):
    masked = json.dumps(after(hook, tool, OUTPUTS[tool]))
    assert masked == json.dumps(OUTPUTS[tool]).replace(EMAIL, session.mask_text(EMAIL))
    instead = answer_to_failure(
        "PostToolUse", {"tool_name": tool, "tool_response": OUTPUTS[tool]}, "It failed."
    )
    assert EMAIL not in json.dumps(instead["hookSpecificOutput"]["updatedToolOutput"])


def test_a_word_is_hidden_in_the_result_of_the_call_that_it_went_into(hook, session):
    name = session.mask_text("first_name: Will").split()[-1]
    assert (
        hook("mod.call", id="call", tool="Bash", arguments={"command": f"echo {name}"}, mode="default")
        is None
    )
    assert after(hook, "Bash", {"stdout": "ok Will"}) == {"stdout": f"ok {name}"}
    assert hook("mod.texts", texts=["so Will"], tool_use_id="call") == {"texts": [f"so {name}"]}
    assert after(hook, "Bash", {"stdout": "ok Will"}, "other") == {"stdout": "ok Will"}


def test_in_auto_mode_no_call_gets_values(hook, session):
    call = {"id": "call", "arguments": {"command": session.mask_text(EMAIL)}, "mode": "auto"}
    assert hook("mod.call", tool="Bash", **call)["reason"].startswith("[auto-mode]")
    assert hook("mod.call", tool="TodoWrite", **call) == {"action": "allow", "arguments": call["arguments"]}


def test_without_the_mod_a_call_with_a_placeholder_is_refused(hook, session):
    arguments = {"command": f"echo {session.mask_text(EMAIL)}"}
    refused = hook("PreToolUse", tool_name="Bash", tool_input=arguments, tool_use_id="call")
    assert "mod is not running" in refused["hookSpecificOutput"]["permissionDecisionReason"]


def test_a_picture_that_cannot_be_read_is_withheld(hook):
    output = after(hook, "Read", {"type": "image", "file": {"base64": BROKEN_PICTURE, "type": "image/png"}})
    assert (BROKEN_PICTURE in str(output), "withheld" in str(output)) == (False, True)
    assert "withheld" in hook("mod.media", data=BROKEN_PICTURE)["text"]
