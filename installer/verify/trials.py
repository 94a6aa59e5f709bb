"""Which hosts `pii verify` tries, each set up as the user has it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from pii.adapters.registry import hosts
from pii.core.errors import PiiError
from pii.core.hosts import Host
from pii.core.policy import Policy
from pii.installer.receipt import load_receipt
from pii.installer.status import Service, status_of
from pii.installer.targets import known_targets, named
from pii.installer.verify.provider import Provider
from pii.installer.verify.sandbox import Sandbox
from pii.installer.verify.scenario import USER, TrialResult, play

# What decides whether a planted value is masked. The user's own values stay out of the sandbox.
_MIRRORED_KEYS = (
    "preset",
    "detector",
    "plugins",
    "threshold",
    "never_mask_patterns",
    "categories",
    "thresholds",
)


@dataclass(frozen=True)
class Subject:
    host: Host
    installed: bool
    direct: bool = False
    problems: tuple[PiiError, ...] = ()
    """Faults of the user's own installation, which a fresh one in a sandbox would not show."""

    def __str__(self) -> str:
        if not self.installed:
            return f"{self.host.title} (pii is not installed for it here)"
        return f"{self.host.title} (without the gateway)" if self.direct else self.host.title


def subjects(names: Sequence[str], policy: Policy, service: Service | None) -> list[Subject]:
    """The named hosts. With no name, or `all`, those that pii is installed for in this folder."""
    known, receipt = hosts(policy.plugins), load_receipt()
    targets = {name: target for name, target in known_targets().items() if target.is_host}
    insisted = named([name for name in names if name != "all"], targets)
    found = []
    for target in named(names or ["all"], targets):
        if standing := status_of(target, receipt, service, Path.cwd()).deciding:
            found.append(Subject(known[target.name], True, standing.place.direct, tuple(standing.problems)))
        elif target in insisted:
            found.append(Subject(known[target.name], installed=False))
    return found


def try_out(subject: Subject, policy: Policy) -> TrialResult:
    with Provider() as provider, Sandbox(subject.host, provider, user=USER) as box:
        if subject.installed:
            box.configure(tomlkit.dumps({key: getattr(policy, key) for key in _MIRRORED_KEYS}))
            box.install(*(["--no-gateway"] if subject.direct else []))
        return play(box, policy, subject.direct)
