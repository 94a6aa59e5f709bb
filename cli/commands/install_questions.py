"""What `pii install` asks in a terminal."""

from pathlib import Path

import questionary

from pii.installer.operations import usable_receipt
from pii.installer.status import Service, status_of
from pii.installer.targets import Target

_PRESETS = {
    "agent": "secrets and personal data; dates and employers stay readable",
    "secrets": "keys and passwords only",
    "all": "dates, employers, jobs and other context too",
}


def choose_hosts(hosts: list[Target], service: Service | None) -> list[Target]:
    receipt, choices = usable_receipt(), []
    for host in hosts:
        status = status_of(host, receipt, service, Path.cwd())
        marks = ["found" if host.found else "not found"]
        if status.here:
            marks.append("protected" if status.protected else "installed, needs mending")
        title = f"{host.title:<12} ({', '.join(marks)})"
        choices.append(questionary.Choice(title, host.name, checked=host.found or bool(status.here)))
    hint = "(space ticks, enter goes on)"
    chosen = questionary.checkbox("Which hosts should pii protect?", choices, instruction=hint).ask() or []
    return [host for host in hosts if host.name in chosen]


def choose_preset() -> str | None:
    """None if the user cancels."""
    choices = [questionary.Choice(f"{name:<8} {meaning}", name) for name, meaning in _PRESETS.items()]
    answer: str | None = questionary.select("What should be masked?", choices).ask()
    return answer
