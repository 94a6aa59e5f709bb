"""The course of `pii uninstall`. It must work when the config, the key or the service is broken."""

import sys
from pathlib import Path

import typer

from pii.cli.client import ServiceClient
from pii.cli.confirm import confirm
from pii.cli.exit_codes import FAILED
from pii.core.errors import PiiError
from pii.core.setup import Place, Scope
from pii.core.system import paths
from pii.core.system.crashes import explain
from pii.installer import operations, summary
from pii.installer.purge import purge as erase_stored_data
from pii.installer.targets import Target, known_targets, named

_PURGE_QUESTION = (
    "Erase the vault, its key and the backups of cleaned transcripts? "
    "Placeholders in old conversations can then never be restored."
)


def run(names: list[str], scope: Scope | None, purge: bool, yes: bool) -> int:
    known = known_targets()
    recorded = [one.place for one in operations.usable_receipt().installations.values()]
    places = _select(recorded, known, names, scope)
    if purge and (staying := [place for place in recorded if place not in places and _is_host(place, known)]):
        raise PiiError(
            f"--purge would erase what {staying[0].target} still needs.", "Leave out --target and --scope."
        )
    if not yes and places and sys.stdin.isatty():
        listed = "".join(f"  {place.target} ({summary.where(place)})\n" for place in places)
        confirm(f"{listed}Remove pii from these?")
    erases = purge and (yes or _agrees_to_erase())
    if not places:
        print("pii is not installed there." if names or scope else "No host has pii in its settings.")
    succeeded = [_remove(place, known.get(place.target)) for place in places]
    if not all(succeeded):
        return FAILED
    remaining = operations.usable_receipt().installations.values()
    if not any(_is_host(one.place, known) for one in remaining):
        ServiceClient().stop()
    data, policy = paths.short(paths.data_dir()), paths.short(paths.config_file())
    if erases:
        erase_stored_data()
        print(summary.wrapped(f"Erased the data in {data} and the key. Your policy stays in {policy}."))
    elif purge:
        print(f"Nothing was erased in {data}.")
    return 0


def _is_host(place: Place, known: dict[str, Target]) -> bool:
    return place.target not in known or known[place.target].is_host


def _select(
    recorded: list[Place], known: dict[str, Target], names: list[str], scope: Scope | None
) -> list[Place]:
    # A host stays removable after the plugin that added it is gone.
    orphans = {place.target for place in recorded} - set(known)
    everything = not names or "all" in names
    targets = named([name for name in names if name not in orphans], known)
    if everything:
        targets = list(known.values())
    wanted = {target.name for target in targets} | (orphans if everything else orphans & set(names))
    places = [
        place
        for place in recorded
        if place.target in wanted
        and scope in (None, place.scope)
        and (scope != "project" or Path.cwd().is_relative_to(place.project))
    ]
    scopes: list[Scope] = [scope] if scope else ["user", "project"]
    unrecorded = (
        place for target in targets for place in operations.unrecorded_places(target, scopes, Path.cwd())
    )
    return places + [place for place in unrecorded if place.scope in scopes]


def _agrees_to_erase() -> bool:
    """A no keeps the data, and the uninstall goes on. Ctrl-C stops both."""
    if not sys.stdin.isatty():
        raise PiiError(_PURGE_QUESTION, "There is no terminal to answer in: pass --yes.")
    return typer.confirm(summary.wrapped(_PURGE_QUESTION))


def _remove(place: Place, target: Target | None) -> bool:
    title = f"{target.title if target else place.target} ({summary.where(place)})"
    try:
        operations.uninstall(target.setup() if target else None, place)
    except Exception as error:  # One target must not stop the others.
        print(summary.wrapped(f"{title}: not removed. {explain(error)}"), file=sys.stderr)
        return False
    print(summary.wrapped(f"{title}: removed"))
    return True
