"""Commands are classified here, never run. The labels are model-made."""

import json
from pathlib import Path

import pytest

from pii.core.policy import Policy
from pii.core.scan.rule_values import RuleValues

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
