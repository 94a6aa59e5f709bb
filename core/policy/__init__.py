"""What is masked and which calls are stopped. `file.py` reads and writes it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal

from pii.core.policy.directions import Direction, fewer_paths, fixed, free, longer, ranked, shorter

Mode = Literal["off", "ask", "mask"]
Level = Literal["off", "warn", "ask", "block"]

# Loosest first.
MODES: tuple[Mode, ...] = ("off", "ask", "mask")
LEVELS: tuple[Level, ...] = ("off", "warn", "ask", "block")

PRIVATE_CATEGORIES = (
    *("person", "email", "phone", "address", "birthdate", "account", "passport", "license"),
    *("vehicle", "secret", "location", "ip", "mac", "url", "custom"),
)
CONTEXT_CATEGORIES = ("date", "organization", "occupation", "demographic", "sensitive", "title")
CATEGORIES = PRIVATE_CATEGORIES + CONTEXT_CATEGORIES

PRESETS: Mapping[str, tuple[str, ...]] = {
    "secrets": ("secret", "custom"),
    "agent": PRIVATE_CATEGORIES,
    "all": CATEGORIES,
}

DEFAULT_LEVELS: Mapping[str, Level] = {
    "exfil": "ask",
    "git-secret": "block",
    "git-push": "ask",
    "sql-pii": "ask",
    "sql-star": "ask",
    "payment": "ask",
    "tamper": "block",
}


def _setting(default: object, stricter: Direction) -> Any:
    return field(default=default, metadata={"stricter": stricter})


def _table(stricter: Direction, in_force: Callable[["Policy", str], object], names: Iterable[str]) -> Any:
    """`in_force` gives an entry's value with defaults applied, and `names` are the entries that have one."""
    return field(default_factory=dict, metadata={"stricter": stricter, "in_force": in_force, "names": names})


@dataclass(frozen=True, repr=False)
class Policy:
    """Each field is a key of the config file, and declares which way is stricter."""

    preset: str = _setting("agent", free)
    detector: Literal["models", "rules"] = _setting("models", ranked("rules", "models"))
    vault: Literal["disk", "memory"] = _setting("disk", ranked("disk", "memory"))
    log: bool = _setting(True, ranked(False, True))
    # A new plugin sees every secret, and a dropped one finds none.
    plugins: tuple[str, ...] = _setting((), fixed)

    categories: Mapping[str, Mode] = _table(ranked(*MODES), lambda self, name: self.mode(name), CATEGORIES)
    threshold: float = _setting(0.5, min)
    thresholds: Mapping[str, float] = _table(min, lambda self, name: self.threshold_for(name), ())
    always_mask: tuple[str, ...] = _setting((), longer)
    always_mask_patterns: tuple[str, ...] = _setting((), longer)
    never_mask: tuple[str, ...] = _setting((), shorter)
    never_mask_patterns: tuple[str, ...] = _setting((), shorter)
    allow_email_domains: tuple[str, ...] = _setting((), shorter)
    urls: Mapping[str, Literal["off", "mask"]] = _table(
        ranked("off", None, "mask"), lambda self, host: self.urls.get(host), ()
    )

    rules: Mapping[str, Level] = _table(ranked(*LEVELS), lambda self, name: self.level(name), DEFAULT_LEVELS)
    allow_values: tuple[str, ...] = _setting((), shorter)
    allow_paths: tuple[str, ...] = _setting((), fewer_paths)
    trusted_tools: tuple[str, ...] = _setting((), shorter)
    trusted_programs: tuple[str, ...] = _setting((), shorter)
    trusted_hosts: tuple[str, ...] = _setting((), shorter)
    sql_extra_columns: tuple[str, ...] = _setting((), longer)
    sql_extra_tables: tuple[str, ...] = _setting((), longer)
    sql_ignored_columns: tuple[str, ...] = _setting((), shorter)
    sql_ignored_tables: tuple[str, ...] = _setting((), shorter)

    def mode(self, category: str) -> Mode:
        """A category that only a plugin knows is masked."""
        by_preset = category in PRESETS[self.preset] or category not in CATEGORIES
        return self.categories.get(category, "mask" if by_preset else "off")

    def masks(self, category: str) -> bool:
        return self.mode(category) != "off"

    def threshold_for(self, category: str) -> float:
        return self.thresholds.get(category, self.threshold)

    def level(self, rule: str) -> Level:
        return self.rules.get(rule, DEFAULT_LEVELS.get(rule, "ask"))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two policies that mask alike, so that a change to the guard keeps history stable."""
        about_guard = ("rules", "allow_paths", "trusted_", "sql_", "log", "vault")
        by_category = ("preset", "categories", "threshold")
        plain = [
            getattr(self, key.name)
            for key in fields(self)
            if not key.name.startswith(about_guard + by_category)
        ]
        parts = [sorted(value.items()) if isinstance(value, Mapping) else value for value in plain]
        modes = [(name, self.threshold_for(name)) for name in CATEGORIES if self.masks(name)]
        of_plugins = sorted({*self.categories, *self.thresholds}.difference(CATEGORIES))
        parts += [(name, self.masks(name), self.threshold_for(name)) for name in of_plugins]
        return hashlib.sha256(ascii((parts, modes)).encode()).hexdigest()
