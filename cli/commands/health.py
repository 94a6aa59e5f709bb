"""`pii status` and `pii doctor`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def status(
    as_json: Annotated[bool, typer.Option("--json", help="For scripts.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Add scopes, limits and costs.")] = False,
) -> None:
    """Say whether each host is protected in this folder, and why not. Exits 1 if one is not, or none is."""
    from pii.cli.status import show

    raise typer.Exit(show(as_json, verbose))


@app.command()
def doctor() -> None:
    """Check the service, key, vault, tagger, policy, port and hosts, and name the fix for each failure."""
    from pii.cli.client import ServiceClient
    from pii.installer.doctor import Doctor

    client, failures = ServiceClient(), 0
    for part, finding in Doctor(Path.cwd(), client.start, client.running).examine():
        print(f"{finding.level:<5} {part:<12} {finding.text}", flush=True)
        failures += finding.level == "FAIL"
    print(f"\nFailed checks: {failures}." if failures else "\nEverything works.")
    raise typer.Exit(1 if failures else 0)
