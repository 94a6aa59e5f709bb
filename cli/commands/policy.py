"""`pii policy`."""

import itertools
import sys
from pathlib import Path
from typing import Annotated

import typer

from pii.cli.confirm import Yes, confirm

app = typer.Typer()
policy = typer.Typer(help="Show or change what is masked.", no_args_is_help=True)
app.add_typer(policy, name="policy")

Categories = Annotated[list[str], typer.Argument(metavar="CATEGORY...")]


@policy.command()
def show() -> None:
    """Show the policy in force in this folder, with your always and never rules."""
    from pii.core.guard.question import printable
    from pii.core.policy.commands import describe_policy
    from pii.core.policy.source import PolicySource
    from pii.core.system.paths import short

    policies = PolicySource()
    print(describe_policy(policies, Path.cwd()))
    for rule in policies.current(Path.cwd()).rules:
        # Without a terminal, an agent may be reading.
        is_shown = sys.stdout.isatty() or rule.kind == "never"
        value = rule.value if is_shown else "(shown in a terminal)"
        place = f"In {short(rule.file)}." if rule.file else ""
        kind = f"{rule.kind}{' (pattern)' * rule.is_pattern}"
        print(printable("  ".join(filter(None, [f"  {kind:<6}", value, place, rule.overridden]))))
    print(f"File: {policies.config_file}")


@policy.command()
def preset(name: str, yes: Yes = False) -> None:
    """Use the preset `secrets`, `agent` or `all`."""
    _change("preset", [name], yes)


@policy.command()
def mask(categories: Categories, yes: Yes = False) -> None:
    """Hide these categories from the model."""
    _change("mask", categories, yes)


@policy.command()
def allow(categories: Categories, yes: Yes = False) -> None:
    """Leave these categories readable."""
    _change("allow", categories, yes)


@policy.command()
def ask(categories: Categories, yes: Yes = False) -> None:
    """Ask about these categories in your own prompts, and mask them elsewhere."""
    _change("ask", categories, yes)


@policy.command()
def never(value: str, yes: Yes = False) -> None:
    """Never mask this value. It mends a false alarm."""
    _change_rule("never", value, yes)


@policy.command()
def always(value: str, yes: Yes = False) -> None:
    """Always mask this value."""
    _change_rule("always", value, yes)


@policy.command()
def undo(value: str, yes: Yes = False) -> None:
    """Take back this value's never rule, or else its always rule."""
    _change_rule("undo", value, yes)


@policy.command()
def reset(yes: Yes = False) -> None:
    """Go back to the default modes and levels. Your own lists stay."""
    _change("reset", [], yes)


@policy.command()
def trust(yes: Yes = False) -> None:
    """Accept the config file, and this project's .pii.toml, as they stand."""
    _change("trust", [], yes)


def _change(command: str, words: list[str], yes: bool) -> None:
    from pii.core.policy.commands import change_policy
    from pii.core.policy.source import PolicySource

    policies = PolicySource()
    outcome = change_policy(policies, Path.cwd(), command, words, yes)
    if outcome.needs_yes:
        confirm(outcome.text)
        outcome = change_policy(policies, Path.cwd(), command, words, confirmed=True)
    print(outcome.text)


def _change_rule(command: str, value: str, yes: bool) -> None:
    """Through the service, which alone knows what the value was masked as."""
    from pii.cli.client import ServiceClient

    for yeses in itertools.count():
        outcome = ServiceClient().ask("text/rule", command=command, value=value, yeses=yeses)
        if not outcome["needs_yes"]:
            print(outcome["text"])
            return
        if not yes:
            confirm(outcome["text"])
