"""The command lines that hosts use to reach pii. They are absolute, so no environment must be active."""

import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from pii.core.system import by_system, paths

HOOKS_USE_POWERSHELL = by_system(linux=False, macos=False, windows=True)


def pii_command(*arguments: str) -> list[str]:
    # -P keeps a `pii.py` in the user's project from running in our place.
    return [sys.executable, "-P", "-m", "pii", *arguments]


def hook_script() -> str:
    script = find_spec("pii.cli.pii_hook")
    assert script and script.origin
    return script.origin


def hook_command(host: str, event: str) -> list[str]:
    """Starts without `site`, which alone takes longer than the rest of a hook."""
    return [sys.executable, "-I", "-S", hook_script(), host, event, str(paths.socket_file())]


def hook_line(command: list[str], notice: Path | None, silent_mode: str = "") -> str:
    """For the host's shell. If pii is gone it prints `notice` and blocks, or without one does nothing.

    A host that was started with the argument `silent_mode` shows nothing that a hook says. Linux then lets
    the hook write to the host's own standard error.
    """
    if HOOKS_USE_POWERSHELL:
        return _powershell_line(command, notice)
    show = f"cat {shlex.quote(str(notice))}"
    past_host = f"grep -qszx {silent_mode} /proc/$PPID/cmdline && {show} >>/proc/$PPID/fd/2; "
    gone = f"{past_host * bool(silent_mode)}{show} >&2; exit 2" if notice else "exit 0"
    return f"{if_installed(command)}; {gone}"


def if_installed(command: list[str]) -> str:
    """For `sh`, which goes on to what follows only if pii is gone. Both tests are built into the shell."""
    python, script = map(shlex.quote, (command[0], hook_script()))
    return f"[ -x {python} ] && [ -f {script} ] && exec {shlex.join(command)}"


def _powershell_line(command: list[str], notice: Path | None) -> str:
    """PowerShell would turn exit code 2 into 1. Cmdlets load slowly, so none runs on the usual path."""
    script, run = _powershell_quote(hook_script()), " ".join(map(_powershell_quote, command))
    text = f"Get-Content -Raw -Encoding UTF8 -LiteralPath {_powershell_quote(str(notice))}"
    gone = f"[Console]::Error.Write(({text})); exit 2" if notice else "exit 0"
    return (
        f"try {{ & {run} }} catch {{}}; if ($LASTEXITCODE -eq 0) {{ exit 0 }}; "
        f"if ($LASTEXITCODE -eq 2 -and (Test-Path -LiteralPath {script})) {{ exit 2 }}; {gone}"
    )


def _powershell_quote(text: str) -> str:
    """It takes the typographic single quotes for the plain one."""
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
