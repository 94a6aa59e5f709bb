"""Asking before something is loosened or erased."""

import sys
from typing import Annotated

import typer

from pii.core.errors import PiiError

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Ask no question.")]


def confirm(question: str) -> None:
    if not sys.stdin.isatty():
        raise PiiError(question, "There is no terminal to answer in: pass --yes.")
    typer.confirm(question, abort=True)
