"""pii as a Windows user has it: installed from the wheel, in a home with a space and non-ASCII letters.

`.ci/wine` runs these. WINDOWS_TOOLS names the folder where it has put Node, Pi, OpenCode and bash.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pii.installer.verify.provider import Provider

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]


class User:
    program = Path(sys.executable).with_name("pii.exe")

    def __init__(self, home):
        self.home, self.project = home, home / "Läden" / "shop"
        self.project.mkdir(parents=True)

    def start(self, *command, stdin=b""):
        return subprocess.run(command, input=stdin, capture_output=True, cwd=self.project, timeout=600)

    def pii(self, *arguments, stdin=b"", code=0):
        """What `pii.exe` printed, byte for byte."""
        done = self.start(self.program, *arguments, stdin=stdin)
        assert done.returncode == code, (done.stdout + done.stderr).decode(errors="replace")
        return done.stdout

    def put(self, name, content):
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file


@pytest.fixture(autouse=True)
def user(home, monkeypatch):
    made = User(home / "Users" / "Zoë Müller-山田")
    monkeypatch.setenv("USERPROFILE", str(made.home))
    yield made
    made.pii("service", "stop")


@pytest.fixture
def provider():
    with Provider() as started:
        yield started


@pytest.fixture
def tools():
    return Path(os.environ["WINDOWS_TOOLS"])
