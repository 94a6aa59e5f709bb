"""The one list of always and never rules: those in policy files, and those that commands made.

Commands keep theirs encrypted, in a plain file that a sandboxed `pii scan` can read.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from pii.core.errors import PiiError
from pii.core.policy import Policy
from pii.core.policy.accepted import late_cipher
from pii.core.policy.file import Table
from pii.core.system import paths
from pii.core.system.files import locked, write_atomically

Kind = Literal["always", "never"]
KINDS: tuple[Kind, ...] = ("always", "never")
_REPAIR = "Put it back from a backup, or move it away to lose the rules that commands and the dashboard made."


@dataclass(frozen=True, repr=False)
class Rule:
    kind: Kind
    value: str
    category: str = ""
    """What the value had been masked as."""
    time: float = 0
    file: Path | None = None
    """The policy file that lists it, unless a command made it."""
    is_pattern: bool = False
    overridden: str = ""
    """Why it does not hold, or not in full. This names no value."""

    @property
    def key(self) -> str:
        return f"{self.kind}_mask{'_patterns' * self.is_pattern}"

    @property
    def id(self) -> str:
        """Python salts the hash for each process, so it tells nothing of the value."""
        return f"rule-{hash((self.key, self.value, self.file)) % 2**48:x}"

    def is_for(self, value: str) -> bool:
        """An always rule holds in any letter case, and a never rule in one."""
        if self.is_pattern:
            from pii.core.policy.patterns import compiled  # Late: `pii status` must be quick.

            return bool(compiled(self.value).fullmatch(value))
        return self.value == value if self.kind == "never" else self.value.lower() == value.lower()


def with_rules(policy: Policy, files: Mapping[Path, Table]) -> tuple[Policy, tuple[Rule, ...]]:
    """The policy with the stored rules too, and all its rules. `files` starts with the user's config."""
    if _awaits_move():
        edit_stored(list)
    stored = _read()
    rules = [*_from_files(policy, files), *stored]
    always, never = (tuple(rule.value for rule in stored if rule.kind == kind) for kind in KINDS)
    policy = replace(policy, always_mask=policy.always_mask + always, never_mask=policy.never_mask + never)
    return policy, tuple(rules)


def explained(rules: Sequence[Rule], policy: Policy) -> tuple[Rule, ...]:
    """Each with what overrides it."""
    exempting = [rule for rule in rules if rule.kind == "never"]
    return tuple(replace(rule, overridden=_overridden(rule, exempting, policy)) for rule in rules)


def _from_files(policy: Policy, files: Mapping[Path, Table]) -> Iterator[Rule]:
    for blank in (Rule(kind, "", is_pattern=is_pattern) for kind in KINDS for is_pattern in (False, True)):
        listed = {value: path for path in reversed([*files]) for value in files[path].get(blank.key, ())}
        for value in dict.fromkeys(getattr(policy, blank.key)):
            # One that was deleted from the config holds until that is accepted.
            yield replace(blank, value=value, file=listed.get(value) or next(iter(files)))


def _overridden(rule: Rule, exempting: Sequence[Rule], policy: Policy) -> str:
    if not policy.masks("custom"):
        return "The category `custom` is off, which overrides it." if rule.kind == "always" else ""
    if rule.kind == "never":
        whole = rule.value.lower()
        parts = (part for part in map(str.lower, policy.always_mask) if part != whole and part in whole)
        is_cut = not rule.is_pattern and any(re.search(rf"\b{re.escape(it)}\b", whole) for it in parts)
        return "An always rule still masks a part of it." if is_cut else ""
    if rule.value in policy.allow_values:
        return "`allow_values` overrides it."
    if any(never.is_for(rule.value) for never in exempting):
        return "A never rule overrides it."
    return "A never rule overrides it in one spelling." if any(map(rule.is_for, policy.never_mask)) else ""


def edit_stored(edit: Callable[[list[Rule]], list[Rule]]) -> None:
    with locked(paths.data_dir() / "rules.lock"):
        if _awaits_move():
            _move_from_format_1()
        _write(edit(_read()))


def _awaits_move() -> bool:
    return not paths.rules_file().exists() and paths.corrections_file().exists()


def _read() -> list[Rule]:
    path = paths.rules_file()
    if not (sealed := path.exists() and path.read_bytes()):
        return []
    cipher = late_cipher()
    try:
        return [Rule(*row) for row in json.loads(cipher.open(sealed))["rules"]]
    except PiiError as error:
        raise PiiError(f"{path} is damaged.", _REPAIR) from error


def _write(rules: Sequence[Rule]) -> None:
    """With no rule the file is empty, and reading it needs no key."""
    content = {"version": 2, "rules": [(it.kind, it.value, it.category, it.time) for it in rules]}
    write_atomically(paths.rules_file(), late_cipher().seal(json.dumps(content).encode()) if rules else b"")


def _move_from_format_1() -> None:
    """It kept the dashboard's rules in a table, among labels that nothing reads now."""
    from pii.core.store.database import Database

    cipher = cache(late_cipher)
    with (
        closing(Database(paths.corrections_file(), "SELECT 1", _REPAIR)) as old,
        old.transaction() as connection,
    ):
        query = connection.execute("SELECT id, sealed FROM corrections ORDER BY id")
        rows = {number: json.loads(cipher().open(sealed)) for number, sealed in query}
        rules = {number: Rule(*row) for number, row in rows.items() if row[0] in KINDS}
        _write([*rules.values()])
        connection.executemany("DELETE FROM corrections WHERE id = ?", zip(rules))
