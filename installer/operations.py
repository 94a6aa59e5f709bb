"""Installs or removes one target."""

import contextlib
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pii import __version__
from pii.core.errors import PiiError
from pii.core.setup import Coverage, Place, Scope, Setup
from pii.core.store.routes import Routes, ensure_routes
from pii.core.system import paths
from pii.core.system.files import locked
from pii.core.system.launch import hook_script
from pii.installer.apply import apply
from pii.installer.draft import Draft
from pii.installer.gateway_address import readable_routes
from pii.installer.plan import Plan
from pii.installer.receipt import (
    DamagedReceipt,
    Installation,
    Receipt,
    RecordedEdit,
    gateway_digest,
    load_receipt,
    owner_of,
    save_receipt,
)
from pii.installer.targets import Target

# Stands in before the first install, in plans that are never written.
_NO_ROUTES = Routes(port=0, prefix="0" * 32)


@dataclass(frozen=True)
class Outcome:
    changed: Sequence[Draft]
    coverage: Coverage
    problems: Sequence[PiiError] = ()


def usable_receipt() -> Receipt:
    """Our entries are known by their marks too, so a damaged receipt stops nothing."""
    try:
        return load_receipt()
    except DamagedReceipt:
        return Receipt()


def new_plan(place: Place, receipt: Receipt) -> Plan:
    return Plan(place, receipt, readable_routes() or _NO_ROUTES)


def preview(setup: Setup, place: Place) -> Outcome:
    plan = new_plan(place, usable_receipt())
    plan.install(setup)
    return Outcome(plan.changed(), setup.coverage(place, plan))


def install(setup: Setup, place: Place, cwd: Path) -> Outcome:
    with _only_writer():
        ensure_routes()
        receipt = usable_receipt()
        plan = new_plan(place, receipt)
        plan.install(setup)
        for upstream in plan.upstreams:
            ensure_routes(place.target, upstream)
        installation, earlier = _as_of_now(setup, place), receipt.installations.get(plan.owner)
        if earlier and not plan.changed():
            installation = replace(installation, since=earlier.since)
        apply(plan, receipt, installation)
        problems = gathered(setup.problems(place, plan, cwd))
        doubts = [] if problems else gathered(setup.confirm(place, cwd))
        if doubts:
            _note_doubts(installation, doubts)
    return Outcome(plan.changed(), setup.coverage(place, plan), problems + doubts)


def uninstall(setup: Setup | None, place: Place) -> None:
    with _only_writer():
        receipt = usable_receipt()
        plan = new_plan(place, receipt)
        plan.uninstall(setup)
        apply(plan, receipt, None)


def is_current(installation: Installation, setup: Setup) -> bool:
    """False after an upgrade, or once the package or the gateway has moved."""
    now = _as_of_now(setup, installation.place)
    plan = new_plan(installation.place, usable_receipt())
    with contextlib.suppress(PiiError):  # Settings that cannot be read are a problem of their own.
        plan.install(setup)
    recorded = {_gist(file, change) for file, change in plan.recorded()}
    wanted = {
        _gist(file, one) for file in plan.order for one in plan.draft(file).changes if one.owner == plan.owner
    }
    return replace(installation, since=now.since, doubts=()) == now and wanted <= recorded


def _gist(file: Path, change: RecordedEdit) -> object:
    """A value can depend on the shell that pii runs in, so it does not count."""
    return file, change.key, change.marker, change.digest if change.kind == "file" else ""


def unrecorded_places(target: Target, scopes: Iterable[Scope], cwd: Path) -> Iterator[Place]:
    """Where our entries stand although no receipt says so: it was lost, or the project was moved."""
    receipt = usable_receipt()
    seen = set(receipt.installations)
    for scope in scopes:
        for direct in (False, True):
            with contextlib.suppress(PiiError):
                plan = new_plan(target.place(scope, cwd, direct), receipt)
                if plan.owner not in seen and (plan.place.direct or not direct):
                    plan.uninstall(target.setup())
                    if plan.changed():
                        seen.add(plan.owner)
                        yield plan.place


def gathered(problems: Iterable[PiiError]) -> list[PiiError]:
    """A check that cannot finish is a problem too."""
    found: list[PiiError] = []
    try:
        for problem in problems:
            found.append(problem)
    except PiiError as error:
        found.append(error)
    return found


def _as_of_now(setup: Setup, place: Place) -> Installation:
    programs = (sys.executable, hook_script())
    routes = readable_routes() if setup.uses_gateway and not place.direct else None
    return Installation(place, __version__, programs, gateway_digest(routes) if routes else "", time.time())


def _note_doubts(installation: Installation, doubts: Sequence[PiiError]) -> None:
    receipt = load_receipt()
    noted = replace(installation, doubts=tuple((doubt.cause, doubt.fix) for doubt in doubts))
    receipt.installations[owner_of(installation.place)] = noted
    save_receipt(receipt)


def _only_writer() -> contextlib.AbstractContextManager[object]:
    return locked(paths.data_dir() / "install.lock")
