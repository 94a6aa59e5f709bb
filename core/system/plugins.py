"""Builds a plugin manager. A plugin sees every secret, so only those that the user lists are loaded."""

import importlib
from collections.abc import Iterable

import pluggy

from pii.core import hookspecs
from pii.core.errors import PiiError


def plugin_manager(built_in: Iterable[object], listed: Iterable[str] = ()) -> pluggy.PluginManager:
    """`listed` holds module names, from the `plugins` key of the user's config."""
    manager = pluggy.PluginManager("pii")
    manager.add_hookspecs(hookspecs)
    for plugin in built_in:
        manager.register(plugin)
    for name in listed:
        try:
            manager.register(importlib.import_module(name))
        except ImportError as error:
            raise PiiError(
                f"The plugin `{name}` cannot be imported.",
                "Install it beside pii, or take it out of `plugins` in the config.",
            ) from error
    return manager
