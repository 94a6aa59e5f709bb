"""A user's machine, as far as the installer can tell: a home, a project, and no host on PATH."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from pii.cli.app import build_app
from pii.cli.client import ServiceClient
from pii.core.errors import PiiError
from pii.core.system import paths

CLAUDE = ".claude/settings.json"
CODEX = ".codex/config.toml"
CODEX_HOOKS = ".codex/hooks.json"
OPENCODE = ".config/opencode/opencode.json"
THEIR_HOOK = {"hooks": [{"type": "command", "command": "say hello"}]}


class Machine:
    def __init__(self, home):
        self.home = home
        self.project = home / "shop"
        self._app = build_app()

    def run(self, line, code=0):
        """Runs the command line in this process, and returns all that it printed."""
        result = CliRunner().invoke(self._app, line.split())
        if isinstance(result.exception, PiiError):
            assert code == 2, result.exception
            return result.output + str(result.exception)
        if not isinstance(result.exception, SystemExit | None):
            raise result.exception
        assert result.exit_code == code, result.output
        return result.output

    def install(self, target, flags="", code=0):
        return self.run(f"install --yes --target {target} {flags}", code)

    def status(self, host, code=0):
        return json.loads(self.run("status --json", code))["hosts"][host]

    def put(self, name, content):
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=2) + "\n" if isinstance(content, dict) else content
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def text(self, name):
        return (self.home / name).read_bytes().decode()

    def read(self, name):
        return (tomllib.loads if name.endswith(".toml") else json.loads)(self.text(name))

    def snapshot(self, with_data=False):
        """Every file, link and folder, but for pii's own data."""
        entries = (path for path in self.home.rglob("*") if with_data or not _holds_or_is_data(path))
        return {str(path.relative_to(self.home)): _state(path) for path in entries}

    def git(self, *arguments):
        identity = ("-c", "user.name=Tester", "-c", "user.email=tester@example.com")
        return subprocess.run(
            ["git", *identity, *arguments], cwd=self.project, capture_output=True, text=True
        )


def _holds_or_is_data(path):
    return path.is_relative_to(paths.data_dir()) or paths.data_dir().is_relative_to(path)


def _state(path):
    if path.is_symlink():
        return os.readlink(path)
    return (path.read_bytes() if path.is_file() else None, path.stat().st_mode)


@pytest.fixture
def machine(home, configure, monkeypatch, tmp_path):
    """The service is not started: tests that need it run `pii` as a program."""
    configure()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(Path(shutil.which("git")))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("COLUMNS", "10000")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(ServiceClient, "start", lambda _: {})
    monkeypatch.setattr(ServiceClient, "warm", lambda _: None)
    made = Machine(home)
    made.project.mkdir()
    monkeypatch.chdir(made.project)
    return made
