import json
import sqlite3
from contextlib import closing

import pytest

from pii.core.errors import PiiError
from pii.core.policy.source import PolicySource
from pii.core.session import rules
from pii.core.session.commands import run_command
from pii.core.store.cipher import Cipher
from pii.core.store.keys import load_key
from pii.core.system import paths

EMAIL = "ines@fernpost.de"
PASSWORD = "tern-Harbour-4471"


@pytest.fixture
def fresh(sessions, home):
    return lambda: sessions.session("pi", "first", str(home))


def listed(cwd=None):
    return [(rule.kind, rule.value, bool(rule.overridden)) for rule in PolicySource().current(cwd).rules]


def yeses_needed(fresh, line):
    for count in range(4):
        if not (choices := run_command(fresh(), line).choices):
            return count
        line = choices[-1].command


def test_files_and_commands_give_one_list_and_commands_leave_no_value_in_clear(configure, fresh, home):
    configure('detector = "rules"\nalways_mask = ["Project Tern"]\n')
    (home / ".pii.toml").write_text('always_mask_patterns = ["EMP-[0-9]+"]\n')
    run_command(fresh(), f"always {PASSWORD}")
    assert [value for _, value, _ in listed(home)] == ["Project Tern", "EMP-[0-9]+", PASSWORD]
    assert [rule.file for rule in fresh().in_force.rules] == [paths.config_file(), home / ".pii.toml", None]
    assert PASSWORD not in fresh().mask_text(f"see {PASSWORD}")
    assert not [path for path in home.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]


def test_undoing_a_never_rule_brings_back_the_always_rule_that_it_overrode(fresh):
    rules.add(fresh(), "always", "Tern")
    assert "overrides your always rule" in rules.add(fresh(), "never", "Tern")
    assert listed() == [("always", "Tern", True), ("never", "Tern", False)]
    assert fresh().mask_text("Tern") == "Tern"
    assert run_command(fresh(), "undo Tern").text.endswith("now always masked.")
    assert listed() == [("always", "Tern", False)]
    assert fresh().mask_text("Tern") != "Tern"
    assert (yeses_needed(fresh, "undo Tern"), listed()) == (1, [])


def test_always_replaces_a_never_rule_also_in_the_config(configure, fresh):
    configure('detector = "rules"\nnever_mask = ["Tern", "Skua"]  # Birds.\n')
    rules.add(fresh(), "always", "tern")
    assert listed() == [("never", "Skua", False), ("always", "tern", False)]
    assert "# Birds." in paths.config_file().read_text()


@pytest.mark.parametrize(
    "line",
    ['never_mask = ["Tern"]', 'never_mask = ["TERN"]', 'never_mask_patterns = ["T.*"]']
    + ['allow_values = ["Tern"]', 'categories = { custom = "off" }'],
)
def test_a_rule_that_a_project_overrides_says_so(fresh, home, line):
    (home / ".pii.toml").write_text(line)
    run_command(fresh(), "trust --yes")
    assert "overrides it" in rules.add(fresh(), "always", "Tern")


def test_a_never_rule_says_that_a_part_stays_masked(fresh):
    rules.add(fresh(), "always", "Tern")
    assert "still masks a part" in rules.add(fresh(), "never", "Project Tern")
    assert "still masks a part" not in rules.add(fresh(), "never", "Eastern")


def test_a_projects_rule_is_undone_in_its_file(fresh, home):
    (home / ".pii.toml").write_text('always_mask = ["Tern"]')
    with pytest.raises(PiiError, match=r"\.pii\.toml"):
        rules.undo(fresh(), *fresh().in_force.rules)


@pytest.mark.parametrize(
    ("always", "texts", "value", "yeses"),
    [
        (False, [EMAIL], EMAIL, 1),
        (False, [f"DB_PASSWORD={PASSWORD}"], PASSWORD, 2),
        (True, [f"DB_PASSWORD={PASSWORD}"], PASSWORD, 2),
        (True, [], "Project Tern", 2),
        (False, ["first_name: Ottoline", "DB_PASSWORD=Ottoline"], "Ottoline", 2),
    ],
)
def test_a_secret_or_an_always_masked_value_needs_a_second_yes(fresh, always, texts, value, yeses):
    if always:
        rules.add(fresh(), "always", value)
    assert not [text for text in texts if value in fresh().mask_text(text)]
    assert yeses_needed(fresh, f"never {value}") == yeses
    assert ("never", value, False) in listed()


def test_never_takes_a_placeholder_and_says_if_a_value_was_never_seen(fresh):
    assert "never masked that" not in run_command(fresh(), f"never {fresh().mask_text(EMAIL)} --yes").text
    assert fresh().mask_text(EMAIL) == EMAIL
    assert "has never masked that value" in run_command(fresh(), "never Winston --yes").text
    assert "same letter case" in run_command(fresh(), f"never {EMAIL.upper()}").text
    assert "no such placeholder" in run_command(fresh(), "never PII_EMAIL_aaaaaaaa").text


def test_forgetting_takes_a_values_rules_away_and_says_what_follows(configure, fresh, home):
    configure('detector = "rules"\nalways_mask = ["Tern"]\n')
    (home / ".pii.toml").write_text('always_mask = ["Skua"]')
    rules.add(fresh(), "always", PASSWORD)
    gone, kept = rules.forget(fresh(), {"tern", "Skua", PASSWORD})
    assert ("sent in clear" in gone, ".pii.toml still holds it" in kept) == (True, True)
    assert listed(home) == [("always", "Skua", False)]


def test_the_rules_of_format_1_move_over_once(configure):
    configure()
    cipher = Cipher(load_key())
    rows = ["always", "Tern", "custom", 1], ["correct", "PII_EMAIL_aaaaaaaa", "email", 2]
    with closing(sqlite3.connect(paths.corrections_file())) as database, database:
        database.execute("CREATE TABLE corrections (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL)")
        for row in rows:
            database.execute(
                "INSERT INTO corrections VALUES (NULL, ?)", [cipher.seal(json.dumps(row).encode())]
            )
    assert listed() == [("always", "Tern", False)]
    paths.rules_file().unlink()
    assert listed() == []


def test_damaged_rules_block_with_their_fix(fresh):
    rules.add(fresh(), "always", "Tern")
    paths.rules_file().write_bytes(b"damaged" * 9)
    with pytest.raises(PiiError, match=r"rules\.sealed is damaged"):
        fresh().mask_text("Tern")
