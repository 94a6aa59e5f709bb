"""The policy in force: the user's file and a project's, less whatever loosening was not accepted."""

import copy
import os
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from pii.core.errors import PiiError
from pii.core.policy import Policy
from pii.core.policy.accepted import accept, accepted_file, accepted_table, is_accepted
from pii.core.policy.file import Table, read_table, to_policy
from pii.core.policy.order import without_loosening
from pii.core.policy.rules import Rule, edit_stored, explained, with_rules
from pii.core.system import paths
from pii.core.system.files import change_stamp, write_atomically

PROJECT_FILE = ".pii.toml"
_USER_ONLY = ("plugins", "vault")

PolicyEdit = Callable[[MutableMapping[str, Any]], None]


@dataclass(frozen=True)
class InForce:
    policy: Policy
    pending: tuple[str, ...] = ()
    """Keys that a file loosens, and that wait for `pii policy trust`."""
    _rules: tuple[Rule, ...] = ()

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """Every always and never rule of the policy, wherever it was made."""
        return explained(self._rules, self.policy)


class PolicySource:
    def __init__(self, config_file: Path | None = None) -> None:
        self.config_file = config_file or paths.config_file()
        self._own_files = self.config_file, accepted_file(), paths.rules_file()
        self._read_once = lru_cache(64)(self._read)

    def current(self, *folders: Path | None) -> InForce:
        """Reads the files again only when one has changed."""
        projects = _project_files(*folders)
        stamps = tuple(map(change_stamp, (*self._own_files, *projects)))
        return self._read_once(projects, stamps)

    def loosening(self, change: PolicyEdit) -> tuple[str, ...]:
        """The keys that `change` would loosen."""
        held = self._held()
        return without_loosening(to_policy(held), to_policy(_changed(held, change)))[1]

    def apply(self, change: PolicyEdit) -> None:
        """Changes the file, keeping its comments. Other edits of the file stay unaccepted."""
        import tomlkit

        read_table(self.config_file)
        held = _changed(self._held(), change)
        to_policy(held)
        text = self.config_file.read_bytes().decode("utf-8-sig") if self.config_file.exists() else ""
        document = tomlkit.parse(text)
        change(document)
        write_atomically(self.config_file, tomlkit.dumps(document).encode())
        accept(self.config_file, held)

    def change_rules(self, add: Sequence[Rule] = (), remove: Sequence[Rule] = ()) -> None:
        """New rules are stored encrypted. One that is removed may also stand in the user's config."""
        for rule in remove:
            if rule.file:
                self.apply(_without(rule))
        gone = {rule.id for rule in (*add, *remove)}
        edit_stored(lambda stored: [*(rule for rule in stored if rule.id not in gone), *add])
        self._read_once.cache_clear()

    def set_aside_if_broken(self) -> Path | None:
        """Puts the last accepted policy in the place of a file that cannot be read, and keeps that file."""
        import tomlkit

        try:
            read_table(self.config_file)
        except PiiError:
            kept = self.config_file.with_suffix(".broken")
            write_atomically(kept, self.config_file.read_bytes())
            write_atomically(self.config_file, tomlkit.dumps(accepted_table(self.config_file) or {}).encode())
            return kept
        return None

    def trust(self, cwd: Path | None = None) -> None:
        own = read_table(self.config_file)
        accept(self.config_file, own)
        for path in _project_files(cwd):
            accept(path, read_table(path, bool(own.get("plugins"))))

    def _held(self) -> Table:
        held = accepted_table(self.config_file)
        return read_table(self.config_file) if held is None else held

    def _read(self, projects: tuple[Path, ...], stamps: object) -> InForce:
        table = read_table(self.config_file)
        policy = to_policy(table)
        pending: tuple[str, ...] = ()
        if not is_accepted(self.config_file, table):
            policy, pending = without_loosening(to_policy(self._held()), policy)
            if not pending:
                accept(self.config_file, table)
        files = {self.config_file: table}
        for project in projects:
            project_table = files[project] = read_table(project, bool(policy.plugins))
            proposed = _overlaid(policy, project_table)
            if is_accepted(project, project_table):
                policy = proposed
            else:
                policy, loosened = without_loosening(policy, proposed)
                pending += tuple(f"{key} ({PROJECT_FILE})" for key in loosened)
        policy, rules = with_rules(policy, files)
        return InForce(policy, pending, rules)


def _project_files(*folders: Path | None) -> tuple[Path, ...]:
    """Outermost first. Were it only the nearest, an untrusted file could loosen by hiding another."""
    above = (one for folder in folders if folder for one in (*reversed(folder.parents), folder))
    return tuple(filter(os.path.isfile, (one / PROJECT_FILE for one in dict.fromkeys(above))))


def use_preset(name: str) -> PolicyEdit:
    def change(table: MutableMapping[str, Any]) -> None:
        table["preset"] = name
        table.pop("categories", None)

    return change


def set_modes(categories: list[str], mode: str) -> PolicyEdit:
    def change(table: MutableMapping[str, Any]) -> None:
        table.setdefault("categories", {})
        table["categories"].update(dict.fromkeys(categories, mode))

    return change


def _without(rule: Rule) -> PolicyEdit:
    def change(table: MutableMapping[str, Any]) -> None:
        while rule.value in table.get(rule.key, ()):
            table[rule.key].remove(rule.value)

    return change


def reset(table: MutableMapping[str, Any]) -> None:
    """Default modes and levels. The user's own lists stay, and so does how pii runs on this machine."""
    for key in ("preset", "categories", "threshold", "thresholds", "rules"):
        table.pop(key, None)


def _changed(table: Table, change: PolicyEdit) -> Table:
    changed = copy.deepcopy(table)
    change(changed)
    return changed


def _overlaid(policy: Policy, table: Table) -> Policy:
    project = to_policy(table, bool(policy.plugins))
    merged: dict[str, Any] = {}
    for key in table.keys() - _USER_ONLY:
        mine, theirs = getattr(policy, key), getattr(project, key)
        if isinstance(mine, tuple):
            theirs = mine + tuple(item for item in theirs if item not in mine)
        elif isinstance(mine, dict):
            theirs = mine | theirs
        merged[key] = theirs
    return replace(policy, **merged)
