"""Which of two policies is stricter, key by key."""

from dataclasses import replace
from typing import Any

from pii.core.policy import CATEGORIES, DEFAULT_LEVELS, LEVELS, MODES, Policy

_STRICT_SETTINGS = {"detector": "models", "vault": "memory", "log": True}
_TIGHTENING_LISTS = ("always_mask", "always_mask_patterns", "sql_extra_columns", "sql_extra_tables")
_LOOSENING_LISTS = (
    *("never_mask", "never_mask_patterns", "allow_email_domains", "allow_values", "allow_paths"),
    *("trusted_tools", "trusted_hosts", "sql_ignored_columns", "sql_ignored_tables"),
)


def without_loosening(held: Policy, proposed: Policy) -> tuple[Policy, tuple[str, ...]]:
    """`proposed` with each loosening of `held` undone, and the keys where that happened."""
    undone: dict[str, Any] = {}
    for key, strict in _STRICT_SETTINGS.items():
        if getattr(held, key) == strict != getattr(proposed, key):
            undone[key] = strict
    for key in _TIGHTENING_LISTS:
        if dropped := tuple(item for item in getattr(held, key) if item not in getattr(proposed, key)):
            undone[key] = getattr(proposed, key) + dropped
    for key in _LOOSENING_LISTS:
        if set(getattr(proposed, key)) - set(getattr(held, key)):
            undone[key] = tuple(item for item in getattr(proposed, key) if item in getattr(held, key))
    # A new plugin sees every secret, and a dropped one finds none.
    if held.plugins != proposed.plugins:
        undone["plugins"] = held.plugins
    loosened = list(undone)
    for key, stricter in _stricter_names(held, proposed).items():
        if stricter:
            undone[key] = {**getattr(proposed, key), **stricter}
            loosened += [f"{key}.{name}" for name in stricter]
    if "categories" in undone and held.preset != proposed.preset:
        # Status shows the preset's name, so it must be the one that still holds.
        modes = {name: proposed.mode(name) for name in CATEGORIES}
        undone |= {"preset": held.preset, "categories": modes | undone["categories"]}
    if "urls" in undone:
        undone["urls"] = {host: mode for host, mode in undone["urls"].items() if mode}
    return (replace(proposed, **undone) if undone else proposed), tuple(loosened)


def _stricter_names(held: Policy, proposed: Policy) -> dict[str, dict[str, Any]]:
    categories = dict.fromkeys((*CATEGORIES, *held.categories, *proposed.categories))
    url_order = ("off", None, "mask")
    return {
        "categories": {
            name: held.mode(name)
            for name in categories
            if MODES.index(held.mode(name)) > MODES.index(proposed.mode(name))
        },
        "thresholds": {
            name: held.threshold_for(name)
            for name in categories
            if held.masks(name) and held.threshold_for(name) < proposed.threshold_for(name)
        },
        "rules": {
            name: held.level(name)
            for name in {**DEFAULT_LEVELS, **held.rules, **proposed.rules}
            if LEVELS.index(held.level(name)) > LEVELS.index(proposed.level(name))
        },
        "urls": {
            host: held.urls.get(host)
            for host in {**held.urls, **proposed.urls}
            if url_order.index(held.urls.get(host)) > url_order.index(proposed.urls.get(host))
        },
    }
