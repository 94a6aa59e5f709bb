"""What an adapter tells the rest of pii about its host."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from pii.core.calls import Switches, Tool, ToolCall, ToolKind

if TYPE_CHECKING:
    from pii.core.events import Events
    from pii.core.setup import Setup
    from pii.core.trial import Trial


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    switches: Switches
    tools: Mapping[str, Tool | tuple[ToolKind, str]]
    """The built-in tools. Any other counts as outbound."""
    setup: Callable[[], Setup] = field(repr=False)
    """Installing. It and `events` are built on demand, so that listing hosts imports little."""
    events: Callable[[], Events] | None = field(default=None, repr=False)
    """Hook commands and gateway traffic. A host whose shim calls the session API has neither."""
    trial: Callable[[], Trial] | None = field(default=None, repr=False)
    """Running the host offline. Without it, `pii verify` cannot try this host."""

    def tool(self, name: str) -> Tool:
        return Tool(*self.tools.get(name, Tool(ToolKind.OUTBOUND)))

    def call(self, tool: str, arguments: Mapping[str, Any], cwd: Path, shell: str = "") -> ToolCall:
        """`shell` is the program behind the shell tool, on a host where that need not be bash."""
        kind, subject, roles = self.tool(tool)
        kind = shell_kind(shell) if kind is ToolKind.SHELL else kind
        return ToolCall(tool, kind, arguments, cwd, subject, roles)


def shell_kind(program: str) -> ToolKind:
    kinds = {"pwsh": ToolKind.POWERSHELL, "powershell": ToolKind.POWERSHELL, "cmd": ToolKind.CMD}
    return kinds.get(PureWindowsPath(program).stem.lower(), ToolKind.SHELL)


def on_demand(target: str) -> Callable[[], Any]:
    """A factory that imports `module:Class` only when it is called."""
    return lambda: pkgutil.resolve_name(target)()
