"""All that `pii status` says: gathered once, then written as text or as JSON."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pii import __version__
from pii.adapters.registry import hosts
from pii.core.errors import PiiError
from pii.core.policy import Policy
from pii.core.policy.source import InForce, PolicySource
from pii.core.store import check_stores
from pii.core.store.keys import key_store
from pii.core.system import paths
from pii.core.system.plugins import broken
from pii.installer import summary
from pii.installer.receipt import DamagedReceipt, Receipt, load_receipt
from pii.installer.status import Service, TargetStatus, status_of
from pii.installer.targets import known_targets

RULES_ONLY = (
    "names, addresses and other details in free text are missed unless a label or a pattern shows them"
)
KEY_STORES = {"keyring": "in the OS keyring", "file": "in an owner-only file", None: "not made yet"}
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


class Verdict(NamedTuple):
    state: Literal["protected", "not protected", "blocked", "not installed", "unknown"]
    rest: str

    @property
    def sentence(self) -> str:
        return self.state + self.rest


@dataclass(frozen=True)
class Report:
    targets: list[TargetStatus]
    service: Service | None
    in_force: InForce | None
    faults: list[PiiError]
    """What stops every host."""

    @property
    def protected(self) -> bool:
        """At least one host is protected here, and none is installed without being so."""
        installed = [status for status in self.targets if status.here]
        has_host = any(status.target.is_host for status in installed)
        return has_host and all(status.protected for status in installed) and not self.faults


def gather(running_service: Callable[[], Service | None], cwd: Path) -> Report:
    faults: list[PiiError] = []
    service, in_force, receipt = None, None, Receipt()
    try:
        service = running_service()
    except PiiError as error:
        faults.append(error)
    try:
        in_force = PolicySource().current(cwd)
    except PiiError as error:
        faults.append(error)
    try:
        receipt = load_receipt()
    except DamagedReceipt as error:
        faults.append(error)
    if in_force:
        faults += _working_faults(in_force.policy)
    targets = [status_of(target, receipt, service, cwd) for target in known_targets().values()]
    shown = [status for status in targets if status.target.is_host or status.here or status.elsewhere]
    return Report(shown, service, in_force, faults)


def _working_faults(policy: Policy) -> Iterator[PiiError]:
    if policy.plugins:
        try:
            hosts(policy.plugins)
        except PiiError as error:
            yield error
        except Exception as error:  # Importing a plugin runs its code.
            yield broken("`, `".join(policy.plugins), f"failed to load ({type(error).__name__})")
    # A keyring may open a dialog, so it is left to `pii doctor`.
    if policy.vault == "disk" and key_store() != "keyring":
        try:
            check_stores(every_entry=False)
        except PiiError as error:
            yield error
        except OSError:
            pass  # An agent's sandbox lets status read the data folder, and not lock it.


def as_text(report: Report, verbose: bool = False) -> str:
    """A line for each host, and whatever weakens or stops all of them."""
    lines = []
    for status in report.targets:
        lines.append(f"{status.target.title}: {_verdict(status, report.faults).sentence}")
        lines += _details(status) if verbose else []
    if verbose:
        service = f"running (pid {report.service['pid']})" if report.service else "stopped; hosts start it"
        lines += ["", f"Service: {service}", f"Key: {KEY_STORES[key_store()]}"]
    if report.in_force:
        lines += _policy_lines(report.in_force, verbose)
    lines += (f"Problem: {fault}" for fault in report.faults)
    if not verbose and any(status.here for status in report.targets):
        lines.append("`pii status --verbose` lists what is not covered.")
    return "\n".join(map(summary.wrapped, lines))


def _policy_lines(in_force: InForce, verbose: bool) -> Iterator[str]:
    policy = in_force.policy
    if verbose or policy.preset != Policy().preset:
        yield f"Preset: {policy.preset}"
    if policy.detector == "rules":
        yield f"Detector: rules only, so {RULES_ONLY}"
    if policy.vault == "memory":
        yield "Vault: in memory, so placeholders do not outlast the service"
    if in_force.pending:
        yield f"Not in force until `pii policy trust`: {', '.join(in_force.pending)}"


def as_data(report: Report) -> dict[str, Any]:
    policy = report.in_force.policy if report.in_force else None
    return {
        "version": __version__,
        "protected": report.protected,
        "problems": _problem_data(report.faults),
        "hosts": {status.target.name: _target_data(status, report.faults) for status in report.targets},
        "service": report.service,
        "socket": str(paths.socket_file()),
        "key_store": key_store(),
        "preset": policy and policy.preset,
        "detector": policy and policy.detector,
        "detector_limit": RULES_ONLY if policy and policy.detector == "rules" else None,
        "vault": policy and policy.vault,
        "pending": list(report.in_force.pending) if report.in_force else [],
    }


def _verdict(status: TargetStatus, faults: list[PiiError]) -> Verdict:
    if any(isinstance(fault, DamagedReceipt) for fault in faults):
        return Verdict("unknown", ", since the record of what is installed is damaged.")
    if not (standing := status.deciding):
        install = f" Run `pii install --target {status.target.name}`." if status.target.found else ""
        return Verdict("not installed", f"{' here' * bool(status.elsewhere)}.{install}")
    if standing.problems:
        return Verdict("not protected", f". {' '.join(map(str, standing.problems))}")
    if faults:
        return Verdict("blocked", ", until a problem with pii itself is mended.")
    scope = " in this project" if standing.place.scope == "project" else ""
    weaker = ", in part: there is no gateway" if standing.place.direct else ""
    used = f" Last used {_ago(max(status.seen.values()))}." if status.seen else ""
    return Verdict("protected", f"{scope}{weaker}.{used}")


def _details(status: TargetStatus) -> list[str]:
    elsewhere = summary.labelled("elsewhere", map(summary.where, status.elsewhere))
    if not (standing := status.deciding):
        return elsewhere
    traffic = [f"{kind} {_ago(moment)}" for kind, moment in sorted(status.seen.items(), reverse=True)]
    return [
        *summary.labelled("installed", [summary.where(standing.place)]),
        *summary.labelled("last seen", [", ".join(traffic) or "never"] if status.target.is_host else []),
        *summary.limits(standing.coverage),
        *summary.labelled("also", [summary.where(one.place) for one in status.here if one is not standing]),
        *elsewhere,
    ]


def _target_data(status: TargetStatus, faults: list[PiiError]) -> dict[str, Any]:
    standing, verdict = status.deciding, _verdict(status, faults)
    return {
        "title": status.target.title,
        "state": verdict.state,
        "summary": verdict.sentence[0].upper() + verdict.sentence[1:],
        "found": status.target.found,
        "installed": standing is not None,
        "protected": status.protected and not faults,
        "scope": standing and standing.place.scope,
        "gateway": bool(standing and standing.installation.gateway),
        "problems": _problem_data(standing.problems + faults) if standing else [],
        "covers": standing and standing.coverage.covers,
        "uncovered": list(standing.coverage.uncovered) if standing else [],
        "costs": list(standing.coverage.costs) if standing else [],
        "last_request": _timestamp(status.seen.get("request")),
        "last_hook": _timestamp(status.seen.get("hook")),
        "folders": [str(place.folder) for place in (*(one.place for one in status.here), *status.elsewhere)],
    }


def _problem_data(problems: list[PiiError]) -> list[dict[str, str]]:
    return [{"cause": problem.cause, "fix": problem.fix} for problem in problems]


def _timestamp(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def _ago(moment: float) -> str:
    seconds = max(time.time() - moment, 1)
    unit, count = next((name, int(seconds // size)) for name, size in _UNITS if seconds >= size)
    return f"{count} {unit}{'s' * (count > 1)} ago"
