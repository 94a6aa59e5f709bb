"""Which hosts `pii verify` tries, each set up as the user has it."""

from collections.abc import Sequence
from dataclasses import dataclass

import tomlkit

from pii.adapters.registry import hosts
from pii.core import paths
from pii.core.errors import unknown_name
from pii.core.hosts import Host
from pii.core.policy import Policy
from pii.installer.receipt import load_receipt
from pii.installer.verify.provider import Provider
from pii.installer.verify.sandbox import Sandbox
from pii.installer.verify.scenario import USER, Outcome, play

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

    def __str__(self) -> str:
        if not self.installed:
            return f"{self.host.title} (pii is not installed for it)"
        return f"{self.host.title} (without the gateway)" if self.direct else self.host.title


def subjects(targets: Sequence[str], policy: Policy) -> list[Subject]:
    """The named hosts, or with no name every host that pii is installed for."""
    known = hosts(policy.plugins)
    for name in set(targets).difference(known, ["all"]):
        raise unknown_name("target", name, [*known, "all"])
    places = [installation.place for installation in load_receipt().installations.values()]
    found = []
    for name, host in known.items():
        modes = sorted({place.direct for place in places if place.target == name})
        if name in targets and not modes:
            found.append(Subject(host, installed=False))
        elif name in targets or "all" in targets or not targets:
            found += [Subject(host, installed=True, direct=direct) for direct in modes]
    return found


def try_out(subject: Subject, policy: Policy) -> Outcome:
    shared = {"PII_MODEL_DIR": str(paths.model_dir())}
    with Provider() as provider, Sandbox(subject.host, provider, user=USER, variables=shared) as box:
        if subject.installed:
            box.configure(tomlkit.dumps({key: getattr(policy, key) for key in _MIRRORED_KEYS}))
            box.install(*(["--no-gateway"] if subject.direct else []))
        return play(box, policy, subject.direct)
