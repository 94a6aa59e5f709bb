"""Checks every part on its own, so that one broken part hides nothing about the others."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from pii import __version__
from pii.adapters.registry import hosts
from pii.core.errors import PiiError
from pii.core.policy.source import PolicySource
from pii.core.setup import Place
from pii.core.store import check_stores
from pii.core.system import paths
from pii.core.system.crashes import explain
from pii.core.system.processes import find_program
from pii.installer import operations, summary
from pii.installer.gateway_address import port_is_taken, readable_routes
from pii.installer.receipt import load_receipt
from pii.installer.status import Service, Standing, status_of
from pii.installer.status_report import KEY_STORES, RULES_ONLY
from pii.installer.targets import Target, known_targets

_REINSTALL = "Run `pii install` again."
_VERSION_SECONDS = 20
_LOW_DISK_BYTES = 20_000_000


class Diagnosis(NamedTuple):
    level: Literal["ok", "note", "warn", "FAIL"]
    text: str


Check = Callable[[], Iterator[Diagnosis]]


class Client(Protocol):
    """Of the service."""

    def start(self) -> Service: ...

    def running(self) -> Service | None: ...

    def ask(self, verb: str, **payload: object) -> Any: ...


@dataclass(frozen=True)
class Doctor:
    cwd: Path
    client: Client

    def examine(self) -> Iterator[tuple[str, Diagnosis]]:
        """Each finding, with the part that it is about."""
        checks: dict[str, Check] = {
            "disk": _disk,
            "policy": self._policy,
            "key": _key,
            "vault": _vault,
            "tagger": _tagger,
            "service": self._service,
            "port": self._port,
            "receipt": _receipt,
            "crashes": _crashes,
            "hosts": self._any_host,
        }
        for name, check in checks.items():
            yield from ((name, finding) for finding in _findings(check))
        targets = list(known_targets().values())
        with ThreadPoolExecutor() as pool:
            results = pool.map(_findings, (partial(self._target, target) for target in targets))
            for target, findings in zip(targets, results, strict=True):
                yield from ((target.title, finding) for finding in findings)

    def _policy(self) -> Iterator[Diagnosis]:
        in_force = PolicySource().current(self.cwd)
        hosts(in_force.policy.plugins)
        yield Diagnosis("ok", f"preset {in_force.policy.preset}, from {paths.short(paths.config_file())}")
        if in_force.pending:
            pending = ", ".join(in_force.pending)
            yield Diagnosis("note", f"A file loosens {pending}, which waits for `pii policy trust`.")

    def _service(self) -> Iterator[Diagnosis]:
        service = self.client.start()
        if service["version"] != __version__:
            raise PiiError(f"Version {service['version']} is running, and this is {__version__}.", _REINSTALL)
        yield Diagnosis("ok", f"running, pid {service['pid']}")

    def _port(self) -> Iterator[Diagnosis]:
        service, routes = self.client.running(), readable_routes()
        if routes is None:
            raise PiiError("The gateway's address is missing or damaged.", _REINSTALL)
        if service.get("gateway_error") if service else port_is_taken(routes.port):
            raise PiiError(
                f"Another process holds port {routes.port}.", "Run `pii install` to move to another."
            )
        yield Diagnosis("ok", f"127.0.0.1:{routes.port} is {'held by the service' if service else 'free'}")

    def _any_host(self) -> Iterator[Diagnosis]:
        receipt = operations.usable_receipt()
        targets = (target for target in known_targets().values() if target.is_host)
        if not any(status_of(one, receipt, None, self.cwd).here or self._unrecorded(one) for one in targets):
            raise PiiError("pii is installed into no host for this folder.", "Run `pii install`.")
        yield from ()

    def _target(self, target: Target) -> Iterator[Diagnosis]:
        status = status_of(target, operations.usable_receipt(), self.client.running(), self.cwd)
        if status.deciding:
            yield from self._installation(target, status.deciding)
            yield from self._connection(target, status.deciding)
            yield from _version(target)
        elif place := self._unrecorded(target):
            option = " Add `--no-gateway` if you used it." * target.setup().uses_gateway
            raise PiiError(
                "Its settings hold pii, but the receipt does not say so.", place.reinstall + option
            )
        elif target.is_host and target.found:
            yield Diagnosis(
                "note", f"It is on PATH and unprotected. Run `pii install --target {target.name}`."
            )

    def _connection(self, target: Target, standing: Standing) -> Iterator[Diagnosis]:
        """The service tries it, since the service makes it. Without the gateway, pii has no part in it."""
        if standing.installation.gateway and not standing.problems and self.client.running():
            findings = self.client.ask("network/check", host=target.name, variables=dict(os.environ))
            yield from map(Diagnosis._make, findings)

    def _unrecorded(self, target: Target) -> Place | None:
        return next(operations.unrecorded_places(target, ("user", "project"), self.cwd), None)

    def _installation(self, target: Target, standing: Standing) -> Iterator[Diagnosis]:
        setup, place, installation = target.setup(), standing.place, standing.installation
        # Where the host can be asked now, its answer replaces the one that it gave at install.
        problems = [
            problem
            for problem in standing.problems
            if not (target.found and (problem.cause, problem.fix) in installation.doubts)
        ]
        if not problems and target.found:
            problems = operations.gathered(setup.confirm(place, self.cwd))
        if not problems and not operations.is_current(installation, setup):
            problems = [PiiError("It was installed by another version or copy of pii.", place.reinstall)]
        yield from (Diagnosis("FAIL", str(problem)) for problem in problems)
        if not problems:
            route = "; routed through the gateway" if installation.gateway else ""
            yield Diagnosis("ok", f"protected ({summary.where(place)}){route}")


def _findings(check: Check) -> list[Diagnosis]:
    findings = []
    try:
        for finding in check():
            findings.append(finding)
    except Exception as error:  # The doctor must outlast whatever is broken.
        words = explain(error).replace(
            "Run `pii doctor`.", "Mend any failure above, or reinstall the package."
        )
        findings.append(Diagnosis("FAIL", words))
    return findings


def _disk() -> Iterator[Diagnosis]:
    folder = next(path for path in (paths.data_dir(), *paths.data_dir().parents) if path.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise PiiError(f"{folder} is not a folder that pii can write to.", "Mend its owner and mode.")
    if shutil.disk_usage(folder).free < _LOW_DISK_BYTES:
        raise PiiError(f"The disk of {folder} is full, so new values cannot be stored.", "Free some space.")
    yield Diagnosis("ok", paths.short(paths.data_dir()))


def _crashes() -> Iterator[Diagnosis]:
    log = paths.crash_log()
    if log.exists():
        last = time.strftime("%Y-%m-%d %H:%M", time.localtime(log.stat().st_mtime))
        yield Diagnosis("note", f"The last was on {last}. {paths.short(log)} has the trace, and no value.")
    else:
        yield Diagnosis("ok", f"none in {paths.short(log)}")


def _receipt() -> Iterator[Diagnosis]:
    load_receipt()
    yield from ()


def _key() -> Iterator[Diagnosis]:
    from pii.core.store.keys import key_store, load_key

    if key_store() or paths.vault_file().exists():
        load_key()
    yield Diagnosis("ok", KEY_STORES[key_store()])


def _vault() -> Iterator[Diagnosis]:
    check_stores(every_entry=True)
    yield Diagnosis("ok", "every entry opens" if paths.vault_file().exists() else "nothing is stored yet")


def _tagger() -> Iterator[Diagnosis]:
    from pii.core.detect.tagger.plugin import loaded

    try:
        rules_only = PolicySource().current().policy.detector == "rules"
    except PiiError:
        rules_only = False
    if rules_only:
        yield Diagnosis("note", f'With `detector = "rules"`, {RULES_ONLY}.')
    else:
        loaded()
        yield Diagnosis("ok", "it loads")


def _version(target: Target) -> Iterator[Diagnosis]:
    if not target.is_host:
        return
    if not target.found:
        yield Diagnosis("note", f"`{target.program}` is not on PATH, so its version was not checked.")
        return
    found, tested = _ask_version(target.program), target.setup().tested_version
    if not found:
        raise PiiError(f"`{target.program} --version` gave no version.", f"Reinstall {target.title}.")
    if tested and _numbers(found) < _numbers(tested):
        yield Diagnosis("note", f"Version {found} is older than {tested}. Upgrade it, or run `pii verify`.")
    elif tested and found != tested:
        yield Diagnosis("note", f"Version {found} is newer than the tested {tested}. `pii verify` tries it.")
    else:
        yield Diagnosis("ok", f"version {found}")


def _ask_version(program: str) -> str:
    # Some hosts fill their home folder even to print a version.
    with tempfile.TemporaryDirectory() as scratch:
        for home in (scratch, str(Path.home())):  # A version manager's shim needs the real one.
            command, environment = (
                [find_program(program) or program, "--version"],
                {**os.environ, paths.HOME_VARIABLE: home},
            )
            done = subprocess.run(
                command, env=environment, input=b"", capture_output=True, timeout=_VERSION_SECONDS
            )
            if found := re.search(rb"\d+\.\d+\.\d+", done.stdout):
                return found[0].decode()
    return ""


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
