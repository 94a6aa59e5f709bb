"""Commands are classified here, never run. The labels are model-made."""

import json
from pathlib import Path

import pytest

from pii.core.policy import Policy
from pii.core.scan.rule_values import RuleValues
from tests.core.guard.labelled import TOKEN, VALUES, fill_project, labelled

DATA = Path(__file__).parent / "data"
RULES = RuleValues(Policy())


def lines(name):
    """A `\\n` stands for a line break in the commands that hold a heredoc."""
    listed = (DATA / name).read_text().splitlines()
    return [line.replace("\\n", "\n") if "END" in line and "<<" in line else line for line in listed]


@pytest.fixture
def judge(guarded):
    guarded.find = RULES.find
    return guarded.shell


def test_the_labelled_commands_are_all_judged_right(judge):
    cases = map(json.loads, (DATA / "commands.jsonl").read_text().splitlines())
    decisions = {case["id"]: (case["expect"], judge(case["command"])) for case in cases}
    wrong = {
        name: decision.rules
        for name, (expected, decision) in decisions.items()
        if (decision.action == "allow") != (expected == "allow") or "error" in decision.rules
    }
    assert not wrong


def test_everyday_commands_pass(judge):
    commands = lines("everyday.txt")
    assert len(commands) >= 200
    assert not {
        command: decision.rules for command in commands if (decision := judge(command)).action != "allow"
    }


@pytest.mark.parametrize(
    "rule", ["exfil", "git-push", "git-secret", "payment", "sql-star", "sql-pii", "tamper", "unparsable"]
)
def test_each_rule_stops_its_commands(judge, rule):
    commands = [line.removeprefix(f"{rule} ") for line in lines("stopped.txt") if line.startswith(f"{rule} ")]
    assert commands
    assert not {
        command: decision.rules for command in commands if rule not in (decision := judge(command)).rules
    }


def test_commands_that_hold_values_are_judged_as_labelled(guarded, home):
    fill_project(guarded.folder, guarded.git)
    names = {name: guarded.hide(value, category) for name, (category, value) in VALUES.items()}
    wrong = {}
    for label, line in labelled():
        command = TOKEN.sub(lambda token: names[token[0]], line)
        decision = guarded.shell(command.replace("///HOME", f"///{home.parent}/{guarded.hide(home.name)}"))
        if (decision.action == "allow") != (label == "allow") or "error" in decision.rules:
            wrong[line] = decision.rules
    assert not wrong


def test_powershell_is_judged_as_labelled(guarded):
    """A label is `allow` or the rule that must fire, and `␤` is a line break."""
    fill_project(guarded.folder, guarded.git)
    names = {name: guarded.hide(value, category) for name, (category, value) in VALUES.items()}
    wrong = []
    for label, line in labelled(DATA / "powershell.txt"):
        decision = guarded.powershell(TOKEN.sub(lambda token: names[token[0]], line).replace("␤", "\n"))
        if decision.action != "allow" if label == "allow" else label not in decision.rules:
            wrong.append(f"{label} {line} {decision.rules}")
    assert not wrong, "\n".join(wrong)
