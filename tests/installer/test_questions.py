"""The questions of `pii install`, in a real terminal."""

import os
import re
import shutil

import pytest

from pii.core.system import paths
from pii.core.system.launch import pii_command
from tests.hosts.terminal import Terminal

TMUX = shutil.which("tmux")


@pytest.fixture
def terminal(machine, tmp_path):
    (tmp_path / "bin/tmux").symlink_to(TMUX)
    (tmp_path / "bin/env").symlink_to("/usr/bin/env")
    (tmp_path / "bin/claude").touch(0o755)
    made = Terminal(tmp_path / "tmux", machine.project, {**os.environ, "LANG": "C.UTF-8", "COLUMNS": ""})
    yield made
    made.close()


def run_in(terminal, *arguments, **size):
    script = 'trap : INT; "$@"; echo "exit $?."'
    return terminal.start("/bin/sh", "-c", script, "sh", *pii_command(*arguments), **size)


def install(terminal, *options):
    return run_in(terminal, "install", *options)


def exit_status(terminal):
    return int(re.search(r"exit (\d+)", terminal.wait_for("exit "))[1])


def test_the_checkbox_marks_hosts_and_the_preset_is_asked_once(machine, terminal):
    machine.install("pi")
    screen = install(terminal).wait_for("Pi ")
    for line in (
        "● Claude Code  (found)",
        "○ Codex        (not found)",
        "● Pi           (not found, protected)",
    ):
        assert line in screen
    terminal.keys("Down", "Down", "Space", "Enter")
    terminal.wait_for("keys and passwords only")
    terminal.keys("Down", "Enter")
    assert exit_status(terminal) == 0, terminal.screen()
    assert [machine.status(host)["installed"] for host in ("claude-code", "codex", "opencode")] == [
        True,
        False,
        True,
    ]
    assert 'preset = "secrets"' in paths.config_file().read_text()


def test_a_chosen_preset_is_not_asked_for_again(machine, terminal, configure):
    configure('detector = "rules"\npreset = "all"\n')
    assert exit_status(install(terminal, "--target", "claude-code")) == 0


def test_a_ticked_host_stays_without_the_gateway(machine, terminal, configure):
    configure('detector = "rules"\npreset = "all"\n')
    machine.install("claude-code", "--no-gateway")
    install(terminal).wait_for("Pi ")
    terminal.keys("Enter")
    assert exit_status(terminal) == 0
    assert not machine.status("claude-code")["gateway"]


@pytest.mark.parametrize("keys", [("Space", "Enter"), ("C-c",)])
def test_selecting_nothing_exits_64_and_changes_nothing(machine, terminal, keys):
    before = machine.snapshot()
    install(terminal).wait_for("Pi ")
    terminal.keys(*keys)
    assert exit_status(terminal) == 64
    assert machine.snapshot() == before


def test_the_summary_for_every_host_fits_80_by_24_and_breaks_no_word(machine, terminal, tmp_path):
    for program in ("opencode", "pi"):
        (tmp_path / "bin" / program).touch(0o755)
    run_in(terminal, "install", "--target", "all", "--yes", columns=80)
    assert exit_status(terminal) == 0
    lines = terminal.screen().partition("exit 0")[0].splitlines()
    assert 10 < len(lines) < 23  # tmux scrolls the first line away when the program ends.
    assert max(len(line.rstrip()) for line in lines) <= 80


@pytest.mark.parametrize(("answer", "erased"), [("n", False), ("y", True)])
def test_either_answer_about_erasing_uninstalls(machine, terminal, answer, erased):
    before = machine.snapshot()
    machine.install("pi")
    run_in(terminal, "uninstall", "--purge").wait_for("Remove pii from these?")
    terminal.keys("y", "Enter")
    terminal.wait_for("Erase the vault")
    terminal.keys(answer, "Enter")
    assert exit_status(terminal) == 0
    assert machine.snapshot() == before and (paths.data_dir() / "install.lock").exists() != erased
