"""`pii check` and `pii scan`: what pii would do, outside any agent."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


class ScanFormat(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"


@app.command()
def check(
    text: Annotated[str, typer.Argument(help="The text, or - for standard input.")],
    command: Annotated[
        bool, typer.Option("--command", help="Judge it as a shell command. It is not run.")
    ] = False,
    powershell: Annotated[bool, typer.Option("--powershell", help="The same, for PowerShell.")] = False,
) -> None:
    """Say what an agent would not see of a text, or whether its command would stop. Exits with 1 if so."""
    from pii.cli.client import ServiceClient

    if text == "-":
        from pii.cli.commands.text import read_text

        text = read_text(None)
    if command or powershell:
        answer = ServiceClient().ask("text/check-command", text=text, is_powershell=powershell)
        is_finding = answer["action"] != "allow"
        print(": ".join(filter(None, (answer["action"], answer["reason"]))))
    else:
        answer = ServiceClient().ask("text/check", text=text)
        lines = [f"{start}-{end}: {category} ({rule})" for start, end, category, rule, _ in answer["spans"]]
        is_finding = bool(lines)
        print("\n".join(lines) or "Nothing found.")
    if answer["notice"]:
        print(f"pii: {answer['notice']}", file=sys.stderr)
    if is_finding:
        raise typer.Exit(1)


@app.command()
def scan(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="This folder, if left out.", show_default=False)
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Scan what the next commit would add.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Report every category.")] = False,
    category: Annotated[list[str] | None, typer.Option(help="Report this category. May be repeated.")] = None,
    form: Annotated[
        ScanFormat, typer.Option("--format", help="How to print the findings.")
    ] = ScanFormat.text,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
) -> None:
    """Find secrets, account numbers and always-masked values in files. Exits with 1 if there are any."""
    from pii.core.policy import CATEGORIES
    from pii.core.policy.source import PolicySource
    from pii.core.scan import reports
    from pii.core.scan.files import scan_paths, scan_staged, scanning_for

    in_force = PolicySource().current(Path.cwd())
    if in_force.pending:
        print("pii: a looser policy is not in force until you run `pii policy trust`.", file=sys.stderr)
    policy = scanning_for(in_force.policy, CATEGORIES if every else category or (), staged)
    findings = (
        scan_staged(Path.cwd(), paths or (), policy)
        if staged
        else scan_paths(Path.cwd(), paths or [Path()], policy)
    )
    form = ScanFormat.json if as_json else form
    render = {
        ScanFormat.text: reports.as_text,
        ScanFormat.json: reports.as_json,
        ScanFormat.sarif: reports.as_sarif,
    }[form]
    print(render(findings), end="")
    if findings:
        advice = "Move real values to an ignored file. List files of invented ones in .piiignore."
        print(f"pii: {len(findings)} found. {advice}", file=sys.stderr)
        raise typer.Exit(1)
