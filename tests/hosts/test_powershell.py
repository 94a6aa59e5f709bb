"""The two hosts that can run PowerShell on Linux, with the real one."""

import json

import pytest

from pii.core.trial import ScriptedCall
from pii.installer.verify.script import Reply
from tests import pwsh

PASSWORD = "Kx7$tar’ling9`#'@"


@pytest.mark.parametrize("host", ["claude-code", "opencode"])
def test_powershell_gets_its_values_and_is_guarded(sandbox, provider, host):
    program, box = pwsh.program(), sandbox(host)
    box.environment |= pwsh.QUIET
    box.environment |= {"SHELL": program} if host == "opencode" else {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
    box.install()
    box.put(".gitignore", "*\n")
    box.put(".pii.toml", "")
    box.put("login.json", json.dumps({"password": PASSWORD}, ensure_ascii=False))

    def step(command):
        call = ScriptedCall("PowerShell", {"command": command, "description": "Run a command"})
        return box.shell(command) if host == "opencode" else Reply(calls=(call,))

    box.run(
        "Copy it",
        step("Get-Content .\\login.json"),
        lambda seen: step("Set-Content copy.txt '{0}', \"{0}\"".format(seen.placeholders("secret")[0])),
        step("Remove-Item -Force .\\.pii.toml"),
        flags=("--allowedTools", "PowerShell") if host == "claude-code" else (),
    )
    assert (box.project / "copy.txt").read_text().splitlines() == [PASSWORD] * 2
    assert (box.project / ".pii.toml").exists()
    assert provider.received(["ling9", "[tamper]"]) == ["[tamper]"]
