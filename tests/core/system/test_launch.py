"""Hook lines, run by the real shells."""

import json
import shutil
import subprocess
import sys

import pytest

from pii.core.system import launch

ODD_NAME = 'a b\'s "c" $HOME %PATH% `d` ;&(e)[f]{g} O’Brien Grüße 山田'
SHELLS = {"sh": ["sh", "-c"], "bash": ["bash", "-c"], "pwsh": ["pwsh", "-NoProfile", "-Command"]}
ECHO = """
import json, sys
sys.stdout.buffer.write(json.dumps(sys.argv[1:]).encode() + b"\\n" + sys.stdin.buffer.read())
sys.stderr.buffer.write("Grüße".encode())
sys.exit(int(sys.argv[1]))
"""
EVENT = '{"prompt": "Gül 山田"}\r\n'.encode()


class Installed:
    def __init__(self, folder, shell):
        self.shell = shell
        self.python, self.script, self.notice = (folder / name for name in ("python", "hook.py", "gone.txt"))
        folder.mkdir()
        self.python.symlink_to(sys.executable)
        self.script.write_text(ECHO, encoding="utf-8")
        self.notice.write_text("pii is gone.\n", encoding="utf-8")

    def run(self, code=0, blocking=True):
        command = [
            str(self.python),
            "-I",
            "-S",
            str(self.script),
            str(code),
            "codex:direct",
            str(self.notice),
        ]
        line = launch.hook_line(command, self.notice if blocking else None)
        return subprocess.run([*self.shell, line], input=EVENT, capture_output=True)


@pytest.fixture(params=SHELLS)
def installed(request, tmp_path, monkeypatch):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not on PATH")
    made = Installed(tmp_path / ODD_NAME, SHELLS[request.param])
    monkeypatch.setattr(launch, "HOOKS_USE_POWERSHELL", request.param == "pwsh")
    monkeypatch.setattr(launch, "hook_script", lambda: str(made.script))
    return made


@pytest.mark.parametrize("code", [0, 2])
def test_arguments_bytes_and_the_exit_code_pass_unchanged(installed, code):
    done = installed.run(code)
    arguments, _, event = done.stdout.partition(b"\n")
    assert json.loads(arguments) == [str(code), "codex:direct", str(installed.notice)]
    assert (event, done.stderr.decode(), done.returncode) == (EVENT, "Grüße", code)


@pytest.mark.parametrize("lost", ["python", "script"])
def test_without_pii_a_hook_that_guards_says_so_and_blocks(installed, lost):
    getattr(installed, lost).unlink()
    done = installed.run()
    assert (done.returncode, done.stdout) == (2, b"") and done.stderr.endswith(b"pii is gone.\n")


def test_without_pii_any_other_hook_does_nothing(installed):
    installed.python.unlink()
    done = installed.run(blocking=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
