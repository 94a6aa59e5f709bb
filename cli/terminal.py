"""Asking the user, where there is one."""

import sys

import typer

from pii.core.errors import PiiError

FAILED = 2
NOTHING_SELECTED = 64


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agreed(question: str, yes: bool) -> bool:
    """For steps that cannot be taken back, so silence is no yes."""
    if not yes and not is_interactive():
        raise PiiError("This needs a yes, and there is no terminal to ask in.", "Pass --yes.")
    return yes or typer.confirm(question)
