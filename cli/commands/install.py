"""`pii install` and `pii uninstall`."""

from enum import StrEnum
from typing import Annotated

import typer

from pii.cli.confirm import Yes

app = typer.Typer()


class ScopeChoice(StrEnum):
    user = "user"
    project = "project"


Targets = Annotated[
    list[str] | None,
    typer.Option("--target", help="claude-code, codex, opencode, pi, all or git-hook. May be repeated."),
]


@app.command()
def install(
    targets: Targets = None,
    scope: Annotated[ScopeChoice, typer.Option(help="Every project, or this folder's.")] = ScopeChoice.user,
    no_gateway: Annotated[
        bool, typer.Option("--no-gateway", help="Leave the base URL alone. Covers fewer channels.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes and write nothing.")] = False,
    yes: Yes = False,
) -> None:
    """Protect coding agents. Run it again to mend or refresh an installation."""
    from pii.cli.commands.install_run import InstallChoices, run

    raise typer.Exit(run(InstallChoices(targets or [], scope.value, no_gateway, dry_run, yes)))


@app.command()
def uninstall(
    targets: Targets = None,
    scope: Annotated[
        ScopeChoice | None, typer.Option(help="Only this scope. By default, the user's and every project's.")
    ] = None,
    purge: Annotated[bool, typer.Option("--purge", help="Also erase the vault and its key.")] = False,
    yes: Yes = False,
) -> None:
    """Give the hosts' settings back as they were, keeping what was edited since."""
    from pii.cli.commands.uninstall_run import run

    raise typer.Exit(run(targets or [], scope.value if scope else None, purge, yes))
