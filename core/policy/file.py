"""Reads and checks the TOML form of a policy."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from pii.core.errors import PiiError, unknown_name
from pii.core.policy import CATEGORIES, DEFAULT_LEVELS, LEVELS, MODES, PRESETS, Policy

Table = dict[str, Any]

_CHOICES: Mapping[str, Collection[str]] = {
    "preset": PRESETS,
    "detector": ("models", "rules"),
    "vault": ("disk", "memory"),
    "categories": MODES,
    "rules": LEVELS,
    "urls": ("off", "mask"),
}


def read_table(path: Path, has_plugins: bool = False) -> Table:
    """A missing file is the default policy. `has_plugins` is for a project's file, which lists none."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        to_policy(table, has_plugins)
    except FileNotFoundError:
        return {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        why = error if isinstance(error, tomllib.TOMLDecodeError) else "it is not UTF-8"
        raise PiiError(f"{path} is not valid TOML: {why}.", "Mend it, or run `pii policy reset`.") from error
    except PiiError as error:
        raise PiiError(f"{path}: {error.cause}", error.fix) from error
    return table


def to_policy(table: Table, has_plugins: bool = False) -> Policy:
    defaults = Policy()
    values: Table = {}
    for key, value in table.items():
        if key not in (known := [field.name for field in fields(Policy)]):
            raise unknown_name("key", key, known)
        default = getattr(defaults, key)
        if isinstance(default, tuple):
            values[key] = _strings(key, value)
        elif isinstance(default, Mapping):
            values[key] = _named_settings(key, value, has_plugins or bool(table.get("plugins")))
        else:
            values[key] = _setting(key, value)
    return Policy(**values)


def _strings(key: str, value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) and item for item in value):
        raise PiiError(f"`{key}` must be a list of non-empty strings.", f'Write it as `{key} = ["..."]`.')
    if key.endswith("_patterns"):
        for number, pattern in enumerate(value, 1):
            _check_pattern(key, number, pattern)
    return tuple(value)


def _check_pattern(key: str, number: int, pattern: str) -> None:
    # Imported late: most configs have no pattern, and `pii status` must be quick.
    import re2

    from pii.core.policy.patterns import compiled

    try:
        compiled(pattern)
    except re2.error as error:
        raise PiiError(
            f"Pattern {number} of `{key}` is not a valid regular expression.",
            "Use RE2 syntax, which has no look-around and no back-references.",
        ) from error


def _named_settings(key: str, value: Any, has_plugins: bool) -> Any:
    if not isinstance(value, dict):
        raise PiiError(f"`{key}` must be a table.", f"Write it as a `[{key}]` section.")
    kind, known = ("rule", DEFAULT_LEVELS) if key == "rules" else ("category", CATEGORIES)
    for name in value:
        # A plugin brings names of its own.
        if key != "urls" and name not in known and not has_plugins:
            raise unknown_name(kind, name, known)
    return {name: _setting(key, setting) for name, setting in value.items()}


def _setting(key: str, value: Any) -> Any:
    if key in _CHOICES:
        if not isinstance(value, str) or value not in _CHOICES[key]:
            raise unknown_name(f"`{key}` setting", str(value), _CHOICES[key])
    elif key == "log":
        if not isinstance(value, bool):
            raise PiiError("`log` must be true or false.", "Write it without quotes.")
    elif isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise PiiError(f"`{key}` takes numbers from 0 to 1.", "A lower number masks more.")
    return value
