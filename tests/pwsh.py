"""The real PowerShell. It starts slowly, so one process takes many cases."""

import json
import os
import shutil
import subprocess

import pytest

QUIET = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


def program():
    return shutil.which("pwsh") or pytest.skip("pwsh is not installed")


def environment():
    program()
    return {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"], "LANG": "C.UTF-8", **QUIET}


def for_each(texts, code, folder):
    """What the code gives for each text, which it gets as `$_`."""
    (folder / "cases.json").write_text(json.dumps(texts))
    script = (
        f"gc cases.json -Raw | ConvertFrom-Json | % {{ {code} }} | ConvertTo-Json -AsArray > results.json"
    )
    subprocess.run([program(), "-NoProfile", "-Command", script], cwd=folder, env=environment(), check=True)
    return json.loads((folder / "results.json").read_text())
