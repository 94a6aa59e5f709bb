"""`pii verify`: proof from the real hosts that planted values do not reach a provider."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pii.core.policy import Policy
    from pii.installer.verify.trials import Subject

app = typer.Typer()
_TARGET = typer.Option("--target", help="A host to try. By default, each one that pii is installed for.")


@app.command()
def verify(target: Annotated[list[str] | None, _TARGET] = None) -> None:
    """Run each host with planted values, and show what a provider receives.

    The host runs in a throwaway home, against a scripted provider on this machine. That costs no tokens,
    and leaves your settings, history and vault alone.
    """
    from pii.cli.client import ServiceClient
    from pii.core.policy.source import PolicySource
    from pii.installer.verify.scenario import planted_categories
    from pii.installer.verify.trials import subjects

    policy = PolicySource().current(Path.cwd()).policy
    if not (chosen := subjects(target or (), policy, ServiceClient().running())):
        print("Not protected: pii is installed for no host here. Run `pii install`.")
        raise typer.Exit(1)
    if not planted_categories(policy):
        print("Not protected: the policy masks no secrets, emails or names. Run `pii policy reset`.")
        raise typer.Exit(1)
    raise typer.Exit(max(_report(subject, policy) for subject in chosen))


def _report(subject: Subject, policy: Policy) -> int:
    """Prints one host's result, and returns its exit code."""
    from textwrap import indent

    from pii.core.errors import PiiError
    from pii.installer.verify.trials import try_out

    print(subject, flush=True)
    try:
        outcome = try_out(subject, policy)
    except PiiError as error:
        print(indent(f"Not tried: {error}", "  "), file=sys.stderr)
        return 2
    for finding in outcome.findings:
        print(f"  {'ok' if finding.fine else 'FAIL':<5} {finding.channel:<15} {finding.words}")
    if outcome.complaint:
        print(f"  The host failed, and said:\n{indent(outcome.complaint, '    ')}")
    for problem in subject.problems:
        print(f"  Not protected with your own settings. {problem}")
    if not outcome.protected:
        print(f"  Not protected. {_fix(subject)}")
    if subject.problems or not outcome.protected:
        return 1
    print("  Protected: no planted value arrived.")
    return 0


def _fix(subject: Subject) -> str:
    install = f"pii install --target {subject.host.name}"
    if not subject.installed:
        return f"Run `{install}`."
    return f"To cover every channel, use the gateway: `{install}`." if subject.direct else "Run `pii doctor`."
