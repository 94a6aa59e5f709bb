"""What is masked and which calls are stopped. `policy_file` reads and writes it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Literal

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


@dataclass(frozen=True, repr=False)
class Policy:
    """Each field is a key of the config file."""

    preset: str = "agent"
    detector: Literal["models", "rules"] = "models"
    vault: Literal["disk", "memory"] = "disk"
    log: bool = True
    plugins: tuple[str, ...] = ()

    categories: Mapping[str, Mode] = field(default_factory=dict)
    threshold: float = 0.5
    thresholds: Mapping[str, float] = field(default_factory=dict)
    always_mask: tuple[str, ...] = ()
    always_mask_patterns: tuple[str, ...] = ()
    never_mask: tuple[str, ...] = ()
    never_mask_patterns: tuple[str, ...] = ()
    allow_email_domains: tuple[str, ...] = ()
    urls: Mapping[str, Literal["off", "mask"]] = field(default_factory=dict)

    rules: Mapping[str, Level] = field(default_factory=dict)
    allow_values: tuple[str, ...] = ()
    allow_paths: tuple[str, ...] = ()
    trusted_tools: tuple[str, ...] = ()
    trusted_hosts: tuple[str, ...] = ()
    sql_extra_columns: tuple[str, ...] = ()
    sql_extra_tables: tuple[str, ...] = ()
    sql_ignored_columns: tuple[str, ...] = ()
    sql_ignored_tables: tuple[str, ...] = ()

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
