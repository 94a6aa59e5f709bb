"""`pii dashboard` and `pii report`."""

import os
import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

app = typer.Typer()

_COLUMNS = ("day", "host", "category", "action", "count")


class ReportFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@app.command()
def dashboard(
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open it in the browser.")] = True,
) -> None:
    """Open the local page that shows what your agents saw. Its link works once."""
    from pii.cli.client import ServiceClient

    # Whether a host is protected depends on the variables of the shell that starts it.
    link = ServiceClient().ask("review/dashboard", environment=dict(os.environ))
    print(link, flush=True)
    if open_browser and sys.stdout.isatty():
        typer.launch(link)


@app.command()
def report(
    form: Annotated[ReportFormat, typer.Option("--format")] = ReportFormat.table,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Short for --format csv.")] = False,
    days: Annotated[int, typer.Option(min=0, help="How far back to count; 0 for all.")] = 0,
    verify: Annotated[bool, typer.Option("--verify", help="Check the log's hash chain instead.")] = False,
) -> None:
    """Count decisions by day, host, category and action."""
    from pii.cli.client import ServiceClient

    if verify:
        return print(f"The log is whole: {ServiceClient().ask('review/verify'):,} entries.")
    writers = {ReportFormat.table: _write_table, ReportFormat.csv: _write_csv, ReportFormat.json: _write_json}
    chosen = ReportFormat.json if as_json else ReportFormat.csv if as_csv else form
    writers[chosen](ServiceClient().ask("review/totals", days=days))


def _write_table(rows: list[list[Any]]) -> None:
    from rich import print as show
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*_COLUMNS[:-1], Column(_COLUMNS[-1], justify="right"), box=None, pad_edge=False)
    for *names, count in rows:
        table.add_row(*map(Text, names), f"{count:,}")
    show(table if rows else "Nothing is in the log yet.")


def _write_csv(rows: list[list[Any]]) -> None:
    import csv

    # Plugins name hosts and categories, and a spreadsheet would run such a name as a formula.
    safe = ([f"'{cell}" if str(cell).startswith(tuple("=+-@\t\r")) else cell for cell in row] for row in rows)
    csv.writer(sys.stdout, lineterminator="\n").writerows([_COLUMNS, *safe])


def _write_json(rows: list[list[Any]]) -> None:
    import json

    print(json.dumps([dict(zip(_COLUMNS, row, strict=True)) for row in rows], indent=2))
