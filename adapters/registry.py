"""The built-in hosts, and those that the user's plugins add."""

from collections.abc import Iterable

from pii.adapters import claude_code, codex, opencode, pi
from pii.core.hookspecs import hookimpl
from pii.core.hosts import Host
from pii.core.system.plugins import plugin_manager


class _BuiltIn:
    @hookimpl(tryfirst=True)
    def pii_hosts(self) -> list[Host]:
        return [claude_code.HOST, codex.HOST, opencode.HOST, pi.HOST]


def hosts(plugins: Iterable[str] = ()) -> dict[str, Host]:
    """By name, in the order of installing."""
    answers = plugin_manager([_BuiltIn()], plugins).hook.pii_hosts()
    return {host.name: host for answer in answers for host in answer}
