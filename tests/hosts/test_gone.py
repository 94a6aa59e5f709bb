"""pii was installed from an environment that is now gone."""

import shutil
import site
import sys
from pathlib import Path

import pytest

import pii
from pii.installer.verify.script import say
from tests.hosts import planted

NOTICE = ("no longer in", "run `pii install`", "delete by hand")
AS_ON_WINDOWS = """
import pii.cli.entry, pii.core.system.launch
pii.core.system.launch.HOOKS_USE_POWERSHELL = True
pii.cli.entry.main()
"""


def install_from_elsewhere(box, *flags, program=("-m", "pii")):
    """Returns the environment, whose name needs quoting. It borrows this one's packages."""
    folder = box.home / "Gül's $HOME 100%"
    box.execute([sys.executable, "-m", "venv", "--without-pip", str(folder)]).check_returncode()
    borrowed = [str(Path(pii.__file__).parent.parent), *site.getsitepackages()]
    lines = (f"import site; site.addsitedir({path!r})\n" for path in borrowed)
    next(folder.glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text("".join(lines))
    install = ("install", "--yes", "--target", box.host.name, *flags)
    box.execute([str(folder / "bin/python"), *program, *install]).check_returncode()
    return folder


def says_it_all(text):
    words = " ".join(text.replace("┃", " ").split())
    return all(part in words for part in NOTICE)


def test_the_host_stops_says_why_and_works_again_once_repaired(box, provider):
    folder = install_from_elsewhere(box)
    assert "Fine." in box.run("Hello", say("Fine.")).stdout
    box.pii("service", "stop")
    shutil.rmtree(folder)
    sent = len(provider.turns)

    stopped = box.run(f"Write to {planted.EMAIL}")
    assert says_it_all(stopped.stdout + stopped.stderr), stopped
    terminal = box.tui(columns=80, rows=40)
    terminal.submit(f"Write to {planted.EMAIL}")
    terminal.wait_for(says_it_all)
    terminal.close()
    assert len(provider.turns) <= sent and not provider.received([planted.EMAIL])

    box.pii("install").check_returncode()
    assert "Back." in box.run("Hello", say("Back.")).stdout


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_without_the_gateway_too(sandbox, provider, host):
    box = sandbox(host)
    shutil.rmtree(install_from_elsewhere(box, "--no-gateway"))
    stopped = box.run(f"Write to {planted.EMAIL}")
    assert says_it_all(stopped.stdout + stopped.stderr) and not provider.turns


@pytest.mark.skipif(not shutil.which("pwsh"), reason="pwsh is not on PATH")
def test_claude_code_runs_the_hooks_that_are_written_for_windows(sandbox, provider):
    box = sandbox("claude-code")
    folder = install_from_elsewhere(box, program=("-c", AS_ON_WINDOWS))
    done = box.run("Tidy up", box.shell("rm ~/.claude/settings.json"), say("Stopped."))
    assert "Stopped." in done.stdout and provider.turns[-1].holds("pii")
    assert '"powershell"' in (box.home / ".claude/settings.json").read_text()

    shutil.rmtree(folder)
    assert says_it_all(box.run("Hello").stdout)
    box.pii("uninstall").check_returncode()
    assert "hooks" not in (box.home / ".claude/settings.json").read_text()
