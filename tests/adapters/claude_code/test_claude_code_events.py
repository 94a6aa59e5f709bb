import pytest

from pii.adapters.claude_code.setup import ClaudeCodeSetup
from pii.core.errors import PiiError
from pii.core.setup import Place
from pii.installer.operations import new_plan
from pii.installer.receipt import Receipt


@pytest.mark.parametrize(
    ("cloud", "value", "is_on"),
    [
        *[("BEDROCK", value, True) for value in ("1", "TRUE", " yes ", "On")],
        *[("VERTEX", value, False) for value in ("", "0", "False", "no", "off", "2")],
        *[(cloud, "1", True) for cloud in ("FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD")],
    ],
)
def test_the_hook_and_status_read_a_cloud_switch_as_claude_code_does(
    hook, home, monkeypatch, cloud, value, is_on
):
    switch, place = f"CLAUDE_CODE_USE_{cloud}", Place("claude-code", "user", home / ".claude", home)
    monkeypatch.setenv(switch, value)
    assert len(list(ClaudeCodeSetup().problems(place, new_plan(place, Receipt()), home))) == is_on
    if is_on:
        with pytest.raises(PiiError, match="not using the gateway"):
            hook("UserPromptSubmit", {switch: value}, prompt="Hello")
    else:
        assert hook("UserPromptSubmit", {switch: value}, prompt="Hello") is None
