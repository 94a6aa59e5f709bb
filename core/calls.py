"""A tool call and the guard's answer to it, in no host's terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Protocol

from pii.core.placeholders import Entry
from pii.core.spans import Span


class ToolKind(Enum):
    SCREEN = auto()
    """Questions to the user, to-do lists and plans."""
    READ = auto()
    """Local file reads and searches."""
    WRITE = auto()
    """Writes and edits of the one file that `ToolCall.subject` names."""
    PATCH = auto()
    """An `apply_patch` text, which names its own files."""
    SHELL = auto()
    POWERSHELL = auto()
    CMD = auto()
    MODEL = auto()
    """Subagent prompts, which go to a model again, and scripts whose own calls are judged one by one."""
    OUTBOUND = auto()
    """Web, MCP and unknown tools."""


SHELLS = {ToolKind.SHELL: "bash", ToolKind.POWERSHELL: "powershell", ToolKind.CMD: "cmd"}


class Role(Enum):
    """What an argument is to its tool, where that changes how a value goes into it."""

    FOLDER = auto()
    """Where a command runs."""
    REPLACED = auto()
    """Text that an edit looks for in the file."""
    CELL = auto()
    """The source of a notebook cell, which the tool encodes itself."""
    MENTION = auto()
    """A path that may start with the `@` of a file mention."""
    REGEX = auto()
    IS_LITERAL = auto()
    """A switch that makes the `REGEX` argument plain text."""
    GLOB = auto()
    URL = auto()
    """The one address that the tool is known to contact."""


class Tool(NamedTuple):
    kind: ToolKind
    subject: str = ""
    """The argument that holds the command, the patch or the path."""
    roles: Mapping[str, Role] = MappingProxyType({})
    """By the name of the argument, at any depth."""


@dataclass(frozen=True)
class ToolCall:
    name: str
    kind: ToolKind
    arguments: Mapping[str, Any] = field(repr=False)
    cwd: Path = field(repr=False)
    subject: str = ""
    """The argument that holds the command, the patch or the path."""
    roles: Mapping[str, Role] = field(default_factory=dict)

    def argument(self, role: Role, arguments: Mapping[str, Any] | None = None) -> Any:
        """The argument that has this role, or None. `arguments` stands in for the call's own."""
        given = self.arguments if arguments is None else arguments
        return next((item for name, item in given.items() if self.roles.get(name) is role), None)


@dataclass(frozen=True)
class Decision:
    action: Literal["allow", "ask", "block"]
    arguments: Mapping[str, Any] = field(repr=False)
    """What the tool gets if it runs, which for `ask` is after a yes. Unchanged for `block`."""
    reason: str = ""
    """Which rule fired and what to do instead; with `allow`, a warning. A model may read it."""
    rules: tuple[str, ...] = ()
    restored: tuple[Entry, ...] = ()
    released: tuple[Entry, ...] = ()
    """The values that a yes lets off this machine, placeholders and raw ones alike."""
    destination: str = ""
    programs: tuple[str, ...] = ()
    """Those of the destinations that are programs on this machine, which may or may not send a value on."""
    places: tuple[str, ...] = field(default=(), repr=False)
    """Each question's rule with its host, tool or program. Empty if a question has no such fixed place."""
    runs_own_code: bool = False
    """Whether the project's own code gets a value."""
    if_allowed: "Decision | None" = None
    """For a block that the user may lift once: the call as it would run then."""
    written: ToolCall | None = field(default=None, compare=False)
    """The call as the model wrote it, for the journal."""


class Values(Protocol):
    """What the guard may ask about values."""

    def lookup(self, placeholder: str) -> Entry | None: ...

    def entries_in(self, text: str) -> Mapping[str, Entry]:
        """The issued placeholders of a text, in one question."""

    def find(self, text: str) -> list[Span]:
        """Raw values in the text, by the rules and the vault. It runs no model, so it is quick."""


@dataclass(frozen=True)
class Switches:
    """What turns protection off in one host. The `tamper` rule guards these."""

    program: str
    files: tuple[str, ...]
    """Globs for the ends of paths, such as `.tool/settings*.json`."""
    folder_variables: Mapping[str, str] = field(default_factory=dict)
    """A variable that moves a config folder, and the leading part of `files` that it replaces."""
    flags: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    other_config: tuple[str, ...] = ()
    """Instruction and config files that the agent may change, but that must not get a secret."""
