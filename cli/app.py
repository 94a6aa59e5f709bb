"""Gathers the commands. Their modules import their work inside each command, which keeps `--help` quick."""

import importlib
from typing import Annotated

import typer

from pii import __version__

_GROUPS = (
    *("install", "health", "verify", "text", "describe", "check", "policy"),
    *("vault", "service", "review", "history"),
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"pii {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Keep personal data and secrets away from the models behind coding agents."""


def build_app() -> typer.Typer:
    # Typer's own tracebacks print local variables, which hold values.
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in _GROUPS:
        app.add_typer(importlib.import_module(f"pii.cli.commands.{name}").app)
    return app
