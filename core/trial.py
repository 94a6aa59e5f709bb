"""What an adapter knows about running its host offline, for `pii verify` and the tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

DUMMY_KEY = "dummy-key-for-a-scripted-provider"


@dataclass(frozen=True)
class Site:
    """A throwaway home and project, and the scripted provider that serves them."""

    home: Path
    project: Path
    provider_url: str
    variants: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ScriptedCall:
    tool: str
    arguments: Mapping[str, Any] | str = field(repr=False)
    """Text is the input of a free-form tool."""
    namespace: str | None = None


class Trial(Protocol):
    variants: tuple[str, ...]
    """The logins and wire formats that a site can choose in place of the default ones."""
    instructions_file: str
    ready_text: str
    """What the terminal UI shows once it takes input."""

    def prepare(self, site: Site) -> Mapping[str, str]:
        """Writes the settings, with the provider where a user puts a base URL, and returns the variables."""

    def add_mcp_server(self, site: Site, name: str, command: Sequence[str]) -> None: ...

    def headless(self, prompt: str, flags: Sequence[str], resume: bool) -> list[str]:
        """The program's arguments for one turn in which tools run without a question."""

    def shell(self, site: Site, command: str) -> ScriptedCall: ...

    def read(self, site: Site, path: str) -> ScriptedCall: ...

    def write(self, site: Site, path: str, content: str) -> ScriptedCall: ...

    def edit(self, site: Site, path: str, old: str, new: str) -> ScriptedCall:
        """`old` is whole lines without the last line break, since a patch can match nothing less."""

    def mcp(self, site: Site, server: str, tool: str, arguments: Mapping[str, Any]) -> ScriptedCall: ...
