"""`pii check` and `pii scan`: the guard and the rules, outside any agent."""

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
) -> None:
    """Say whether a text holds values, or the guard would stop a command. Exits with 1 if so."""
    if text == "-":
        from pii.cli.commands.text import read_text

        text = read_text(None)
    if (_check_command if command else _check_text)(text):
        raise typer.Exit(1)


def _check_text(text: str) -> bool:
    from pii.cli.client import ServiceClient

    spans = ServiceClient().detect([text])[0]
    for span in spans:
        print(f"{span.start}-{span.end}: {span.category} ({span.rule})")
    if not spans:
        print("Nothing found.")
    return bool(spans)


def _check_command(text: str) -> bool:
    from pii.adapters.registry import hosts
    from pii.core.calls import ToolCall, ToolKind
    from pii.core.errors import PiiError
    from pii.core.guard.engine import Guard, built_in_rules
    from pii.core.policy.source import PolicySource
    from pii.core.scan.rule_values import RuleValues
    from pii.core.system.plugins import plugin_manager

    policy = PolicySource().current(Path.cwd()).policy
    switches = [host.switches for host in hosts(policy.plugins).values()]
    guard = Guard(plugin_manager(built_in_rules(), policy.plugins), switches)
    call = ToolCall("shell", ToolKind.SHELL, {"command": text}, Path.cwd(), "command")
    decision = guard.decide(call, RuleValues(policy), policy)
    if "error" in decision.rules:
        raise PiiError(decision.reason, "In an agent, the command would be blocked.")
    print(f"{decision.action}: {decision.reason}" if decision.reason else decision.action)
    return decision.action != "allow"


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
    """List the secrets and account numbers in files, without showing them. Exits with 1 if there are any."""
    from pii.core.policy import CATEGORIES
    from pii.core.policy.source import PolicySource
    from pii.core.scan import reports
    from pii.core.scan.files import scan_paths, scan_staged, scanning_for

    in_force = PolicySource().current(Path.cwd())
    if in_force.pending:
        print("pii: a looser policy is not in force until you run `pii policy trust`.", file=sys.stderr)
    policy = scanning_for(in_force.policy, CATEGORIES if every else category or ())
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
