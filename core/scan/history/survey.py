"""Finds the secrets in each host's stores, leaving out the conversations that are in use."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from pii.core.errors import PiiError
from pii.core.hosts import Host
from pii.core.policy import Policy
from pii.core.scan.history.redaction import Redactor
from pii.core.scan.history.stores import DatabaseStore, FileStore, Patches, Store
from pii.core.system import paths

# The system counts a process's start from boot, which it knows to the second only.
_CLOCK_SLACK_SECONDS = 1


@dataclass
class Survey:
    """Of one host."""

    title: str
    stores: list[Store] = field(default_factory=list)
    open_conversations: int = 0
    secrets: list[str] = field(default_factory=list, repr=False)
    patches: dict[Store, Patches] = field(default_factory=dict, repr=False)
    failures: dict[Path, str] = field(default_factory=dict)


Progress = Callable[[Sequence[tuple[Survey, Store]], str], Iterable[tuple[Survey, Store]]]


def survey(hosts: Iterable[Host], policy: Policy, progress: Progress) -> list[Survey]:
    processes = list(_other_processes())
    held = {Path(file.path) for process in processes for file in process.info["open_files"] or ()}
    surveys = [_locate(host, _running_since(host, processes), held) for host in hosts]
    work, redactor = [(one, store) for one in surveys for store in one.stores], Redactor(policy)
    for one, store in progress(work, "Reading"):
        with _noting_failure(one.failures, store.path):
            for _, record in store.records():
                redactor.learn(record)
    for one, store in progress(work, "Counting"):
        with _noting_failure(one.failures, store.path):
            found = ((address, redactor.patches(record, one.secrets)) for address, record in store.records())
            if patches := [entry for entry in found if entry[1]]:
                one.patches[store] = patches
    return surveys


def write(patches: Mapping[Store, Patches]) -> dict[Path, str]:
    """Returns the stores that were not wholly patched, each with the reason."""
    failures: dict[Path, str] = {}
    for store, store_patches in patches.items():
        with _noting_failure(failures, store.path):
            if missed := store.write(store_patches):
                failures[store.path] = f"It has changed, so {missed} of its places were left alone."
    return failures


def _locate(host: Host, running_since: float | None, held: set[Path]) -> Survey:
    result = Survey(host.title)
    with _noting_failure(result.failures, Path(host.name)):
        found = host.setup().transcripts(running_since)
        named = {file for file in found.files if any(name in str(file) for name in found.open_ids)}
        in_use = {file for file in found.files if file.resolve() in held} - named
        result.open_conversations = len(found.open_ids) + len(in_use)
        result.stores += [FileStore(file) for file in found.files if file not in named and file not in in_use]
        result.stores += [
            DatabaseStore(file, tuple(found.tables), frozenset(found.open_ids)) for file in found.databases
        ]
    return result


def _other_processes() -> Iterator[psutil.Process]:
    for process in psutil.process_iter():
        # Windows has processes of its own about which any question fails.
        with contextlib.suppress(psutil.Error, OSError):
            process.info = process.as_dict(["name", "create_time", "open_files"])
            if process.pid != os.getpid():
                yield process


def _running_since(host: Host, processes: list[psutil.Process]) -> float | None:
    """When the oldest running copy of the host started, of those that use this home."""
    starts = []
    for process in processes:
        if (process.info["name"] or "").lstrip(".").removesuffix(".exe") == host.switches.program:
            with contextlib.suppress(psutil.Error):
                if process.environ().get(paths.HOME_VARIABLE) in (None, str(Path.home())):
                    starts.append(process.info["create_time"] - _CLOCK_SLACK_SECONDS)
    return min(starts, default=None)


@contextlib.contextmanager
def _noting_failure(failures: dict[Path, str], path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        failures[path] = f"{error.strerror}."
    except sqlite3.Error as error:
        failures[path] = f"SQLite reported {error.sqlite_errorname}. Close the host and try again."
    except PiiError as error:
        failures[path] = str(error)
