import errno
import itertools
import os
import shutil
import sys
from pathlib import Path

import pytest

from pii.core.store.keys import key_file, load_key
from pii.core.system import paths
from pii.installer.receipt import receipt_file
from tests.installer.machine import CLAUDE, CODEX, CODEX_HOOKS, OPENCODE, THEIR_HOOK

STORED = Path(__file__).with_name("format_1")
EMPTY = (b"", None, b"{\n}\n")


class Killed(BaseException):
    pass


@pytest.fixture
def used(machine):
    """A home in which every host has settings, and how it looks."""
    machine.put(CLAUDE, {"env": {"ANTHROPIC_BASE_URL": "https://a.example.com"}, "model": "opus"})
    machine.put(CODEX, '# mine\nopenai_base_url = "https://b.example.com/v1" # too\n\n[tui]\ntheme = "x"\n')
    machine.put(CODEX_HOOKS, {"hooks": {"Stop": [THEIR_HOOK]}})
    machine.put(OPENCODE, '{\n  "$schema": "x",\n  "enabled_providers": ["anthropic"] // mine\n}\n')
    return machine.snapshot()


def fail_at(monkeypatch, step, error):
    """Makes the file write of that number fail. A killed process does not remove its temporary file."""
    count, replace = itertools.count(), os.replace

    def failing(source, target):
        if next(count) != step:
            return replace(source, target)
        if isinstance(error, Killed):
            monkeypatch.setattr(Path, "unlink", lambda *_, **__: None)
        raise error

    monkeypatch.setattr(os, "replace", failing)


def killed(machine, monkeypatch, step, line):
    with monkeypatch.context() as patch:
        fail_at(patch, step, Killed())
        try:
            machine.run(line)
        except Killed:
            return True
    return False


@pytest.mark.parametrize("mend", ["", "install --target all"])
def test_an_install_killed_at_any_write_can_be_mended_and_undone(machine, used, monkeypatch, mend):
    for step in itertools.count():
        was_killed = killed(machine, monkeypatch, step, "install --target all")
        assert machine.read(CLAUDE)["model"] and machine.read(CODEX)["tui"]
        if mend:
            machine.run(mend)
            assert machine.status("claude-code")["protected"]
        machine.run("uninstall")
        assert machine.snapshot() == used
        if not was_killed:
            break
    assert step > 10


def test_an_uninstall_killed_at_any_write_is_finished_by_the_next(machine, used, monkeypatch):
    for step in itertools.count():
        machine.install("all")
        was_killed = killed(machine, monkeypatch, step, "uninstall")
        machine.run("uninstall")
        assert machine.snapshot() == used
        if not was_killed:
            break
    assert step > 5


def test_a_full_disk_leaves_no_half_installation(machine, used, monkeypatch):
    machine.install("codex")
    machine.run("uninstall")
    with monkeypatch.context() as patch:
        fail_at(patch, 2, OSError(errno.ENOSPC, "No space left on device"))
        assert "cannot be written: No space" in machine.install("codex", code=2)
    assert machine.snapshot() == used


def test_it_needs_no_config_no_key_no_routes_and_not_the_old_package(machine, used, monkeypatch, configure):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/old place/python")
        machine.install("all")
    configure("[[[")
    for file in paths.data_dir().iterdir():
        if file != receipt_file():
            file.write_text("damaged")
    machine.run("uninstall")
    configure()
    assert machine.snapshot() == used


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_text('{"version": 1, "files": 3')])
def test_without_a_receipt_our_entries_are_known_by_their_marks(machine, used, lose):
    machine.install("all")
    lose(receipt_file())
    machine.run("uninstall")
    # Only the receipt could tell which of the empty folders and files were ours.
    left = {
        name: state for name, state in machine.snapshot().items() if name in used or state[0] not in EMPTY
    }
    assert left == used


def test_a_moved_project_can_be_uninstalled_where_it_is_now(machine, monkeypatch):
    machine.install("pi,claude-code", "--scope project")
    monkeypatch.chdir(machine.project.rename(machine.home / "moved"))
    machine.run("uninstall")
    assert [file.read_text().split() for file in Path.cwd().rglob("*") if file.is_file()] == [["{", "}"]]
    assert not machine.project.exists() and not receipt_file().exists()


def test_a_receipt_of_format_1_is_always_understood(machine):
    for name, file in ((CLAUDE, "installed.json"), (receipt_file(), "receipt.json")):
        machine.put(name, (STORED / file).read_bytes())
    machine.run("uninstall")
    assert machine.text(CLAUDE) == (STORED / "original.json").read_text()


def test_a_receipt_from_a_newer_pii_is_not_overwritten(machine):
    machine.put(receipt_file(), {"version": 99})
    assert "Upgrade" in machine.install("pi", code=2)
    assert "99" in receipt_file().read_text()


def test_a_base_url_that_the_user_has_set_since_stays(machine, used):
    machine.install("claude-code")
    machine.put(CLAUDE, {**machine.read(CLAUDE), "env": {"ANTHROPIC_BASE_URL": "https://new.example.com"}})
    machine.run("uninstall")
    assert machine.read(CLAUDE) == {"env": {"ANTHROPIC_BASE_URL": "https://new.example.com"}, "model": "opus"}


def test_a_file_of_ours_that_the_user_has_added_to_stays(machine):
    machine.install("claude-code")
    machine.put(CLAUDE, {**machine.read(CLAUDE), "model": "opus"})
    machine.run("uninstall")
    assert machine.read(CLAUDE) == {"model": "opus"}


def test_a_file_that_no_longer_parses_is_left_for_a_later_try(machine, used):
    machine.install("claude-code,pi")
    installed = machine.text(CLAUDE)
    machine.put(CLAUDE, installed + "}")
    assert "line" in machine.run("uninstall", code=2)
    machine.put(CLAUDE, installed)
    machine.run("uninstall")
    assert machine.snapshot() == used


def test_one_target_or_scope_goes_alone(machine):
    machine.install("claude-code,pi")
    machine.install("claude-code", "--scope project")
    machine.run("uninstall --target claude-code --scope project")
    assert machine.status("claude-code")["scope"] == "user"
    machine.run("uninstall --target claude-code")
    assert machine.status("pi")["protected"] and not machine.status("claude-code")["installed"]


def test_uninstalling_what_is_absent_changes_nothing(machine, used):
    assert "not installed" in machine.run("uninstall --target all")
    assert machine.snapshot() == used


def test_settings_deleted_meanwhile_are_not_brought_back(machine, used):
    machine.install("codex")
    shutil.rmtree(machine.home / ".codex")
    machine.run("uninstall")
    assert not (machine.home / ".codex").exists()


def test_purge_asks_first_and_erases_only_what_is_ours(machine):
    machine.install("claude-code,pi")
    load_key()
    ours = machine.put(paths.data_dir() / "backups" / "one", "old")
    assert "--yes" in machine.run("uninstall --purge", code=2)
    assert "claude-code still needs" in machine.run("uninstall --purge --yes --target pi", code=2)
    assert key_file().exists() and machine.status("pi")["protected"]
    machine.run("uninstall --purge --yes")
    assert not paths.data_dir().exists() and not ours.parent.exists()
    assert paths.config_file().exists()


def test_purge_keeps_the_policy_where_it_shares_the_data_folder_as_on_macos(machine, monkeypatch, configure):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(paths.data_dir().parent))
    configure()
    machine.install("pi")
    load_key()
    machine.run("uninstall --purge --yes")
    assert list(paths.data_dir().iterdir()) == [paths.config_file()]
