"""The records' own examples. Commands are classified here, never run."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from pii.core.syntax import programs
from pii.core.syntax.programs import Record, record, tables

FOLDER = Path(programs.__file__).parent
PROGRAMS = [name for name, table in tables().items() if not name.startswith("_") or "stopped" in table]
OF_WINDOWS = tomllib.loads((FOLDER / "windows.toml").read_text())
DOCUMENTED = set(re.findall(r"`(\w+)`", (FOLDER / "README.md").read_text()))


def records(within=None):
    for each in map(record, tables()) if within is None else within.subcommands.values():
        yield each
        yield from records(each)


def test_every_program_has_examples_and_is_judged_as_they_say(guarded):
    email, wrong = guarded.hide("ines.varga@fernpost.test", "email"), {}
    for name in PROGRAMS:
        examples = [line.split(": ", 1) for line in tables()[name]["stopped"]]
        for rule, command in [*examples, *((None, line) for line in tables()[name]["allowed"])]:
            decision = (guarded.powershell if name in OF_WINDOWS else guarded.shell)(
                command.replace("VALUE", email)
            )
            if rule not in decision.rules if rule else decision.action != "allow":
                wrong[command] = decision.rules
    assert not wrong, "\n".join(map(str, wrong.items()))


def test_no_name_has_two_records():
    keys = [
        key
        for path in FOLDER.glob("*.toml")
        for key in re.findall(r'(?m)^\["?([^]."]+)"?]', path.read_text())
    ]
    others = [
        n for table in tables().values() for key in ("also", "aliases") for n in table.get(key, "").split()
    ]
    assert not [name for name, count in Counter(map(str.lower, keys + others)).items() if count > 1]


def test_a_misspelt_key_or_source_cannot_go_unnoticed():
    every = list(records())
    sources = {
        source
        for each in every
        for role in each.roles
        for selector in each.selectors(role)
        for source in (*selector.sources, *selector.needs, *selector.unless)
    }
    keys, referred = {key for each in every for key in each.table}, {s[1:] for s in sources if s[0] == "@"}
    assert keys - DOCUMENTED - referred == set()
    assert referred - keys == set()
    assert {source for source in sources if source[0].isalpha()} - DOCUMENTED == set()


@pytest.mark.parametrize(
    "selector, words",
    [
        ("-o --out", ["x", "y"]),
        ("[1:] if -v", ["b", "c"]),
        ("[-1] unless -q", ["c"]),
        ("[0] unless -v", []),
        ("[:-1] ~ ^b", ["b"]),
        ("args ~ ^--out=(.*)", ["y"]),
        ("--", ["c"]),
        ("$TO =text", ["ops", "text"]),
    ],
)
def test_a_selector_picks_its_words(monkeypatch, selector, words):
    from pii.core.syntax.shell import command

    monkeypatch.setattr(command, "record", lambda _: Record({"valued": "-o", "role": selector}))
    line = ("tool", "-vox", "a", "--out=y", "b", "--", "c")
    assert command.Command(line, Path(), {"TO": "ops"}).find("role") == words
