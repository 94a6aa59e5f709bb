"""The rules and the masked values at the command line."""

import sys
from contextlib import closing

import pytest

from tests.hosts.terminal import Terminal

EMAIL, PASSWORD = "ines@fernpost.de", "Vq7mottle2-harbour"


@pytest.fixture
def in_terminal(home, tmp_path, configure):
    configure()
    with closing(Terminal(tmp_path / "tmux", home, {"HOME": str(home), "PATH": "/usr/bin:/bin"})) as terminal:
        terminal.start("sh", columns=80, rows=24)

        def run(line):
            terminal.type(f"clear; {sys.executable} -P -m pii {line}")
            terminal.keys("Enter")
            return terminal

        yield run


def test_only_a_terminal_gets_values_and_a_secret_needs_two_yeses(pii, in_terminal):
    pii("policy", "always", "Te\x07rn")
    pii("mask", stdin=f"{EMAIL} Te\x07rn\nDB_PASSWORD={PASSWORD}")
    piped = pii("vault", "list")
    assert (piped.returncode, piped.stdout, "needs a terminal" in piped.stderr) == (2, "", True)
    assert "Te?rn" not in pii("policy", "show").stdout
    screen = " ".join(in_terminal("vault list").wait_for("3 of 3").split())
    assert f"email {EMAIL} pii mask" in screen and "custom Te?rn" in screen

    terminal = in_terminal(f"policy never {PASSWORD}")
    for question in ("from now on? [y/N]", "Are you sure?"):
        terminal.wait_for(question)
        terminal.keys("y", "Enter")
    terminal.wait_for("Models can read that value")
    screen = " ".join(in_terminal("policy show").wait_for("File:").split())
    assert f"always Te?rn never {PASSWORD}" in screen


def test_scan_follows_the_rules_until_their_values_are_forgotten(pii, configure, home):
    configure()
    (home / "notes.txt").write_text(f"Project Tern\nDB_PASSWORD={PASSWORD}\n")

    def found():
        return [line.split()[1] for line in pii("scan", "notes.txt").stdout.splitlines()]

    pii("policy", "always", "Project Tern")
    pii("policy", "never", PASSWORD, "--yes")
    assert found() == ["custom"]
    assert "sent in clear" in pii("vault", "forget", "Project Tern", PASSWORD, "--yes").stdout
    assert found() == ["secret"]
