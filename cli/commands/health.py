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
    """Check each part of pii, each host and its way to the provider, and name the fix for each failure."""
    from pii.cli.client import ServiceClient
    from pii.installer.doctor import Doctor
    from pii.installer.summary import wrapped

    levels = []
    for part, finding in Doctor(Path.cwd(), ServiceClient()).examine():
        print(wrapped(f"{finding.level:<5} {part:<12} {finding.text}", indent=19), flush=True)
        levels.append(finding.level)
    passed = "pii works, but see the warning above." if "warn" in levels else "Everything works."
    print(f"\nFailed checks: {levels.count('FAIL')}." if "FAIL" in levels else f"\n{passed}")
    raise typer.Exit(int("FAIL" in levels))
