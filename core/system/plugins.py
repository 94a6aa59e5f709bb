"""Loads plugins and calls their hooks. A plugin sees every secret, so only those that the user lists load."""

import copyreg
import importlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any, TypeVar

import pluggy

from pii.core import hookspecs
from pii.core.errors import PiiError

_Answer = TypeVar("_Answer")

# Plugins get copies, and `deepcopy` does not know read-only mappings.
copyreg.pickle(MappingProxyType, lambda mapping: (MappingProxyType, (dict(mapping),)))


def plugin_manager(built_in: Iterable[object], listed: Iterable[str] = ()) -> pluggy.PluginManager:
    """`listed` holds module names, from the `plugins` key of the user's config."""
    manager = pluggy.PluginManager("pii")
    manager.add_hookspecs(hookspecs)
    for plugin in built_in:
        manager.register(plugin)
    for name in dict.fromkeys(listed):
        try:
            manager.register(importlib.import_module(name))
            manager.check_pending()  # A misspelt hook would otherwise never run.
        except ImportError as error:
            raise PiiError(
                f"The plugin `{name}` cannot be imported.",
                "Install it beside pii, or take it out of `plugins` in the config.",
            ) from error
        except pluggy.PluginValidationError as error:
            raise broken(name, "has a hook, or a hook argument, that pii does not know") from error
    return manager


def is_built_in(plugin: pluggy.HookImpl) -> bool:
    return plugin.function.__module__.startswith("pii.")


def broken(name: str, fault: str) -> PiiError:
    return PiiError(f"The plugin `{name}` {fault}.", "Mend it, or take it out of `plugins` in the config.")


def answers(
    manager: pluggy.PluginManager,
    hook: str,
    arguments: Callable[[pluggy.HookImpl], Mapping[str, object]],
    read: Callable[[pluggy.HookImpl, Any], _Answer],
) -> Iterator[tuple[pluggy.HookImpl, _Answer]]:
    """Each plugin's answer as `read` gives it, before the next plugin is asked.

    pluggy's own call hands all plugins the same arguments, and lets a wrapper replace what the others said.
    """
    registered = [name for name, _ in manager.list_name_plugin()]
    plugins = sorted(
        getattr(manager.hook, hook).get_hookimpls(),
        key=lambda plugin: (plugin.trylast - plugin.tryfirst, registered.index(plugin.plugin_name)),
    )

    def call(plugin: pluggy.HookImpl) -> Any:
        given = arguments(plugin)
        return plugin.function(*(given[name] for name in plugin.argnames))

    wrappers = {plugin: call(plugin) for plugin in plugins if plugin.wrapper or plugin.hookwrapper}
    for wrapper in wrappers.values():
        next(wrapper)
    said: list[_Answer] = []
    for plugin in plugins:
        if plugin not in wrappers:
            said.append(read(plugin, call(plugin)))
            yield plugin, said[-1]
    for plugin, wrapper in reversed(wrappers.items()):
        for returned in _resumed(plugin, wrapper, deepcopy(said)):
            if (answer := read(plugin, returned)) not in said:
                said.append(answer)
                yield plugin, answer


def _resumed(plugin: pluggy.HookImpl, wrapper: Generator[None, Any, Any], said: list[Any]) -> Any:
    outcome = pluggy.Result(said, None)
    try:
        wrapper.send(outcome if plugin.hookwrapper else said)
    except StopIteration as end:
        return (outcome.get_result() if plugin.hookwrapper else end.value) or ()
    raise broken(plugin.plugin_name, "has a wrapper that yields twice")
