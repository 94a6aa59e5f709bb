from dataclasses import replace

import pytest

from pii.adapters.registry import hosts
from pii.core.calls import Role, Tool, ToolKind
from pii.core.policy import Policy
from tests.core.conftest import GUARD


@pytest.fixture
def decide(guarded):
    def call(tool, /, **arguments):
        host = replace(hosts()["pi"], tools={"any": tool})
        return GUARD.decide(host.call("any", arguments, guarded.folder), guarded, Policy())

    return call


def test_a_role_decides_how_a_value_goes_in_and_not_the_arguments_name(guarded, decide):
    phone = guarded.hide("+44 [0] 7700", "phone")
    search = Tool(ToolKind.READ, "in", {"needle": Role.REGEX, "files": Role.GLOB})
    given = decide(search, needle=phone, files=phone, pattern=phone).arguments
    assert given["pattern"] == "+44 [0] 7700"
    assert len({given["needle"], given["files"], given["pattern"]}) == 3


def test_only_a_declared_address_is_taken_for_the_destination(guarded, decide):
    link = f"https://a.example.com/{guarded.hide('ines@mailbox.org', 'email')}"
    assert decide(Tool(ToolKind.OUTBOUND, roles={"link": Role.URL}), link=link).destination == "a.example.com"
    assert decide(Tool(ToolKind.OUTBOUND), url=link).destination == "any"


def test_a_command_is_judged_in_its_declared_folder(decide):
    shell = Tool(ToolKind.SHELL, "line", {"dir": Role.FOLDER})
    assert decide(shell, line="rm hooks.json", dir="~/.codex").rules == ("tamper",)
    assert decide(shell, line="rm hooks.json", workdir="~/.codex").rules == ()


def test_a_kind_and_a_subject_are_enough(guarded, decide):
    assert decide((ToolKind.SHELL, "line"), line=f"echo {guarded.hide('Ines')}").arguments == {
        "line": "echo Ines"
    }
