"""The built-in hosts, and those that the user's plugins add."""

from collections.abc import Iterable

from pii.adapters import claude_code, codex, opencode, pi
from pii.core.hookspecs import hookimpl
from pii.core.hosts import Host
from pii.core.system.plugins import answers, broken, plugin_manager


class _BuiltIn:
    @hookimpl(tryfirst=True)
    def pii_hosts(self) -> list[Host]:
        return [claude_code.HOST, codex.HOST, opencode.HOST, pi.HOST]


def hosts(plugins: Iterable[str] = ()) -> dict[str, Host]:
    """By name, in the order of installing."""
    found: dict[str, Host] = {}
    manager = plugin_manager([_BuiltIn()], plugins)
    for plugin, answer in answers(manager, "pii_hosts", lambda _: {}, lambda _, given: list(given or ())):
        for host in answer:
            if found.setdefault(host.name, host) != host:
                raise broken(plugin.plugin_name, f"gives a host the name `{host.name}`, which is taken")
    return found
