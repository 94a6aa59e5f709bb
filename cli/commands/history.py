"""`pii clean-history`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pii.cli.confirm import Yes, confirm

if TYPE_CHECKING:
    from pii.core.scan.history.survey import Survey

app = typer.Typer()


@app.command("clean-history")
def clean_history(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Put back what the last cleaning replaced.")] = False,
    yes: Yes = False,
) -> None:
    """Count the secrets in the hosts' local transcripts and, on a yes, replace them."""
    if undo and dry_run:
        raise typer.BadParameter("--undo has no dry run.")
    failures = _undo(yes) if undo else _clean(dry_run, yes)
    for path, reason in failures.items():
        print(f"Skipped {path}: {reason}", file=sys.stderr)
    raise typer.Exit(2 if failures else 0)


def _clean(dry_run: bool, yes: bool) -> Mapping[Path, str]:
    from pii.core.scan.history import backup
    from pii.core.scan.history.redaction import MARK
    from pii.core.scan.history.survey import write

    surveys = _survey()
    print("\n".join(map(_counts, surveys)))
    failures = {path: reason for one in surveys for path, reason in one.failures.items()}
    patches = {store: found for one in surveys for store, found in one.patches.items()}
    if not patches:
        return failures
    if dry_run or not (yes or sys.stdin.isatty()):
        print("Nothing was changed. `pii clean-history --yes` replaces them.")
        return failures
    if not yes:
        confirm(f"Replace them with {MARK}, keeping an encrypted backup?")
    saved = backup.save(patches)
    failures |= write(patches)
    print(f"Replaced. `pii clean-history --undo` puts them back from {saved}.")
    print("A provider may have seen these secrets already, so replace those that are still valid.")
    return failures


def _undo(yes: bool) -> Mapping[Path, str]:
    from pii.core.scan.history import backup
    from pii.core.scan.history.survey import write

    file = backup.newest()
    if not yes:
        confirm("Write the secrets of the last cleaning back into the transcripts?")
    patches = backup.reversed_patches(file)
    failures = write({store: found for store, found in patches.items() if store.path.exists()})
    if failures:
        print(f"The backup stays in {file}. Delete it to reach an earlier one.")
    else:
        file.unlink()
        print("The transcripts are as they were before the last cleaning.")
    return failures


def _survey() -> list["Survey"]:
    from rich.console import Console
    from rich.progress import track

    from pii.core.policy.source import PolicySource
    from pii.core.scan.history.survey import survey
    from pii.installer.targets import known_hosts

    policy, console = PolicySource().current().policy, Console(stderr=True)
    return survey(
        known_hosts(),
        policy,
        lambda work, title: track(
            work, title, console=console, transient=True, disable=not console.is_terminal
        ),
    )


def _counts(one: "Survey") -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'' if number == 1 else 's'}"

    found = counted(len(set(one.secrets)), "secret")
    if one.secrets:
        found += f", standing {counted(len(one.secrets), 'time')} in {counted(len(one.patches), 'file')}"
    skipped = (
        f"; skipped {counted(one.open_conversations, 'open conversation')}" if one.open_conversations else ""
    )
    return f"{one.title}: {found} ({counted(len(one.stores), 'file')} read{skipped})"
