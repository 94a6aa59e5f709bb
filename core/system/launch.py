"""The command lines that hosts use to reach pii. They are absolute, so no environment must be active."""

import sys
from importlib.util import find_spec

from pii.core.system import paths


def pii_command(*arguments: str) -> list[str]:
    # -P keeps a `pii.py` in the user's project from running in our place.
    return [sys.executable, "-P", "-m", "pii", *arguments]


def hook_command(host: str, event: str) -> list[str]:
    """Starts without `site`, which alone takes longer than the rest of a hook."""
    script = find_spec("pii.cli.pii_hook")
    assert script and script.origin
    return [sys.executable, "-I", "-S", script.origin, host, event, str(paths.socket_file())]
