"""Whether each host is really protected. It only reads files, and starts nothing."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pii.core.errors import PiiError
from pii.core.setup import Coverage, Place, Setup
from pii.core.store.activity import last_seen
from pii.installer.gateway_address import port_is_taken, proxy_warning, readable_routes
from pii.installer.operations import gathered, new_plan
from pii.installer.plan import Plan
from pii.installer.receipt import Installation, Receipt, gateway_digest
from pii.installer.targets import Target

Service = Mapping[str, object]
"""What the running service says of itself."""


@dataclass(frozen=True)
class Standing:
    """One installation, as it acts in the current folder."""

    installation: Installation
    coverage: Coverage
    problems: list[PiiError]

    @property
    def place(self) -> Place:
        return self.installation.place


@dataclass(frozen=True)
class TargetStatus:
    target: Target
    here: list[Standing]
    elsewhere: list[Place]
    """Installed for another project, or for a config folder that the environment does not select."""
    seen: Mapping[str, float]

    @property
    def deciding(self) -> Standing | None:
        """A project's installation overrides the user's."""
        return min(self.here, key=lambda one: (one.place.scope == "user", bool(one.problems)), default=None)

    @property
    def protected(self) -> bool:
        return self.deciding is not None and not self.deciding.problems


def status_of(target: Target, receipt: Receipt, service: Service | None, cwd: Path) -> TargetStatus:
    seen = last_seen().get(target.name, {})
    here, elsewhere = [], []
    for installation in receipt.installations.values():
        place = installation.place
        if place.target != target.name:
            continue
        setup, plan = target.setup(), new_plan(place, receipt)
        if not _applies(setup, place, cwd):
            elsewhere.append(place)
            continue
        problems = gathered(_problems(installation, setup, plan, cwd)) + gateway_problems(
            installation, service
        )
        if not problems and seen.get("hook", 0) < installation.since:
            problems = [PiiError(*doubt) for doubt in installation.doubts]
        here.append(Standing(installation, _coverage(setup, plan), problems))
    return TargetStatus(target, here, elsewhere, seen)


def gateway_problems(installation: Installation, service: Service | None) -> list[PiiError]:
    if not installation.gateway:
        return []
    routes = readable_routes()
    if routes is None or gateway_digest(routes) != installation.gateway:
        return [
            PiiError(
                "The host is set to an address that the gateway no longer has.", installation.place.reinstall
            )
        ]
    if service.get("gateway_error") if service else port_is_taken(routes.port):
        return [
            PiiError(
                f"Another process holds the gateway's port, {routes.port}.", installation.place.reinstall
            )
        ]
    return []


def _applies(setup: Setup, place: Place, cwd: Path) -> bool:
    if place.scope == "project":
        return setup.reaches(place.project, cwd)
    return setup.folder("user", cwd) == place.folder


def _problems(installation: Installation, setup: Setup, plan: Plan, cwd: Path) -> Iterator[PiiError]:
    if not all(map(os.path.exists, installation.programs)):
        yield PiiError(
            "The host starts pii from a place where it no longer is.", installation.place.reinstall
        )
    ours = (pair for pair in plan.recorded() if pair[1].key not in setup.shared_keys)
    altered = (file for file, change in ours if not plan.draft(file).holds(change))
    for file in dict.fromkeys(altered):
        yield PiiError(f"What pii wrote to {file} has been changed or removed.", installation.place.reinstall)
    if installation.gateway and not setup.minds_proxies and (warning := proxy_warning()):
        yield warning
    yield from setup.problems(plan.place, plan, cwd)


def _coverage(setup: Setup, plan: Plan) -> Coverage:
    try:
        return setup.coverage(plan.place, plan)
    except PiiError:
        return Coverage(covers="unknown until the problem is mended")
