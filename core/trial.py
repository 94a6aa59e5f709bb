"""What an adapter knows about running its host offline, for `pii verify` and the tests."""

import json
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


def merge_json(path: Path, settings: Mapping[str, Any]) -> None:
    """Adds to a throwaway JSON file, table by table."""
    present = json.loads(path.read_bytes()) if path.exists() else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(_merged(present, settings), indent=2) + "\n")


def adding_patch(path: str, content: str) -> str:
    return _patch(f"*** Add File: {path}", *_marked("+", content))


def editing_patch(path: str, old: str, new: str) -> str:
    return _patch(f"*** Update File: {path}", "@@", *_marked("-", old), *_marked("+", new))


def _merged(present: Any, added: Any) -> Any:
    if isinstance(present, Mapping) and isinstance(added, Mapping):
        return {**present, **{key: _merged(present.get(key), value) for key, value in added.items()}}
    return added


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.splitlines()]


def _patch(*lines: str) -> str:
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
