"""The course of `pii install`: choose, write each target, then get the service ready."""

import sys
from dataclasses import dataclass
from pathlib import Path

import pii
from pii.cli.client import ServiceClient
from pii.cli.exit_codes import FAILED, NOTHING_SELECTED
from pii.core.errors import PiiError
from pii.core.policy.file import read_table
from pii.core.policy.source import PolicySource, use_preset
from pii.core.setup import Place, Scope
from pii.core.system import paths
from pii.core.system.crashes import explain
from pii.core.system.files import change_stamp
from pii.installer import operations, summary
from pii.installer.gateway_address import readable_routes, secure_address
from pii.installer.purge import erase_downloaded_models
from pii.installer.receipt import Installation, owner_of
from pii.installer.targets import Target, known_targets, named

_LAST_WORDS = """
The service is running. `pii verify` shows what a provider receives.
`pii status --verbose` lists what is not covered. `pii uninstall` undoes this."""


@dataclass(frozen=True)
class InstallChoices:
    targets: list[str]
    scope: Scope
    direct: bool
    dry_run: bool
    yes: bool

    @property
    def may_ask(self) -> bool:
        return sys.stdin.isatty() and not self.yes


def run(request: InstallChoices) -> int:
    table = read_table(paths.config_file())
    known = known_targets()
    chosen = named(request.targets, known)
    if not chosen and not sys.stdin.isatty() and (installed := _installed(known)):
        return _refresh(known, installed, request)
    chosen = chosen or _ask_for_hosts(request, known)
    has_hosts = any(target.is_host for target in chosen)
    needs_preset = has_hosts and request.may_ask and not request.dry_run and "preset" not in table
    if not chosen or needs_preset and not _ask_for_preset():
        print("Nothing was selected, so nothing was changed.", file=sys.stderr)
        return NOTHING_SELECTED
    if request.dry_run:
        succeeded = [_attempt(target, request) for target in chosen]
        print("This was a dry run: nothing was written.")
        return 0 if all(succeeded) else FAILED
    if has_hosts:
        _clear_the_way()
    succeeded = [_attempt(target, request) for target in chosen]
    succeeded += [
        _attempt(known[place.target], request, place) for place in _outdated(known, chosen, request)
    ]
    if any(done and target.is_host for done, target in zip(succeeded, chosen, strict=False)):
        _get_ready()
    return 0 if all(succeeded) else FAILED


def _refresh(known: dict[str, Target], installed: list[Installation], request: InstallChoices) -> int:
    """With no one to choose, what is installed is brought up to date, and nothing is added."""
    places = [installation.place for installation in installed]
    needs_service = not request.dry_run and any(known[place.target].is_host for place in places)
    if needs_service:
        _clear_the_way()
    succeeded = [_attempt(known[place.target], request, place) for place in places]
    if needs_service and any(succeeded):
        _get_ready()
    return 0 if all(succeeded) else FAILED


def _ask_for_hosts(request: InstallChoices, known: dict[str, Target]) -> list[Target]:
    if not sys.stdin.isatty():
        choices = "|".join([*known, "all"])
        print(f"There is no terminal to choose in. Pass --target {choices}.", file=sys.stderr)
        return []
    hosts = [target for target in known.values() if target.is_host]
    if request.yes:
        return [host for host in hosts if host.found]
    from pii.cli.commands.install_questions import choose_hosts

    return choose_hosts(hosts, ServiceClient().running())


def _ask_for_preset() -> bool:
    from pii.cli.commands.install_questions import choose_preset

    if preset := choose_preset():
        PolicySource().apply(use_preset(preset))
    return bool(preset)


def _clear_the_way() -> None:
    """Stops a service that is out of date or has no port, and finds another port if ours is taken."""
    client, routes = ServiceClient(), readable_routes()
    service = client.running()
    has_port = service and routes and service["port"] == routes.port and not service["gateway_error"]
    if service and not (has_port and service["version"] == pii.__version__ and _started_after_package()):
        client.stop()
        service = None
    secure_address(service["port"] if service else None)


def _started_after_package() -> bool:
    """Installing anew from a clone changes the code and keeps the version."""
    return (paths.socket_file().stat().st_mtime_ns,) >= (change_stamp(Path(pii.__file__)) or ())


def _outdated(known: dict[str, Target], chosen: list[Target], request: InstallChoices) -> list[Place]:
    """Other installations that name an earlier version, place or port. They share one service."""
    tried = set()
    for target in chosen:
        try:
            tried.add(owner_of(target.place(request.scope, Path.cwd())))
        except PiiError:
            continue
    return [
        installation.place
        for installation in _installed(known)
        if owner_of(installation.place) not in tried
        and not operations.is_current(installation, known[installation.place.target].setup())
    ]


def _installed(known: dict[str, Target]) -> list[Installation]:
    recorded = operations.usable_receipt().installations.values()
    return [one for one in recorded if one.place.target in known and one.place.folder.exists()]


def _place(target: Target, request: InstallChoices) -> Place:
    """A host that is ticked in the checkbox, and not named, stays without the gateway if it was so."""
    place = target.place(request.scope, Path.cwd(), request.direct)
    earlier = operations.usable_receipt().installations.get(owner_of(place))
    return earlier.place if earlier and earlier.place.direct and not request.targets else place


def _attempt(target: Target, request: InstallChoices, place: Place | None = None) -> bool:
    try:
        place = place or _place(target, request)
        if request.dry_run:
            outcome = operations.preview(target.setup(), place)
        else:
            outcome = operations.install(target.setup(), place, Path.cwd())
    except Exception as error:  # One target must not stop the others.
        print(summary.wrapped(f"{target.title}: not installed. {explain(error)}"), file=sys.stderr)
        return False
    title, *details = map(summary.wrapped, _report(target, place, outcome, request.dry_run))
    print(title, *(summary.diff(outcome.changed) if request.dry_run else ()), *details, sep="\n", flush=True)
    return True


def _report(target: Target, place: Place, outcome: operations.Outcome, dry_run: bool) -> list[str]:
    state = "would be installed" if dry_run else "installed"
    if not outcome.changed:
        state = "already installed"
    if outcome.problems:
        state += ", but not protected yet"
    missing = [] if target.found else [f"Install {target.title}: `{target.program}` is not on PATH."]
    steps = (
        [*outcome.coverage.steps, *summary.commit_warnings(place, outcome.changed)] if outcome.changed else []
    )
    # Without the gateway, what stays open is too much to leave to `pii status --verbose`.
    limits = summary.limits(outcome.coverage) if dry_run or place.direct else []
    costs = summary.labelled("costs", outcome.coverage.costs if outcome.changed else ())
    return [
        f"{target.title} ({summary.where(place)}): {state}",
        *(limits or costs),
        *summary.labelled("to do", [*missing, *outcome.problems, *steps]),
    ]


def _get_ready() -> None:
    client = ServiceClient()
    client.start()
    if freed := erase_downloaded_models():
        print(f"Freed {freed / 1e9:.1f} GB of downloaded models, which pii no longer needs.")
    client.warm()
    print(_LAST_WORDS)
