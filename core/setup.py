"""How an adapter describes its installation. It names edits as data; the installer makes and undoes them."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from pii.core.errors import PiiError

Scope = Literal["user", "project"]
Key = tuple[str, ...]

SIGNATURE = "Written by `pii install`"


@dataclass(frozen=True, repr=False)
class SetValue:
    """Sets one key of a JSON or TOML file. Uninstall puts back what stood there."""

    file: Path
    key: Key
    value: Any
    without_pii: Callable[[Any], Any] = lambda found: found
    """Takes our part out of a value that no receipt explains. None stands for an absent key."""


@dataclass(frozen=True)
class AddItem:
    """Keeps one item of ours in a JSON list. `marker` is text that only our items hold."""

    file: Path
    key: Key
    item: Any
    marker: str


@dataclass(frozen=True)
class AddLine:
    """With `SIGNATURE` in the line, it is known even without a receipt."""

    file: Path
    line: str


@dataclass(frozen=True)
class OwnFile:
    """A file that is ours alone. With `SIGNATURE` in its text, it is known even without a receipt."""

    file: Path
    text: str
    executable: bool = False


@dataclass(frozen=True)
class RenameTable:
    """Renames a TOML table of the user's, for good."""

    file: Path
    key: Key
    name: str


Edit = SetValue | AddItem | AddLine | OwnFile


@dataclass(frozen=True)
class Place:
    """Where and how one target is installed."""

    target: str
    scope: Scope
    folder: Path
    project: Path
    """In user scope, the same as `folder`."""
    direct: bool = False
    """Without the gateway."""

    @property
    def reinstall(self) -> str:
        """The fix for most problems."""
        options = " --scope project" * (self.scope == "project") + " --no-gateway" * self.direct
        return f"Run `pii install --target {self.target}{options}`."


class Settings(Protocol):
    """The user's files, as the edits named so far would leave them."""

    def read(self, file: Path, comments: bool = True) -> Mapping[str, Any]:
        """Empty for a missing file. With `comments` off, JSON that has any is an error."""

    def original(self, file: Path, key: Key) -> Any:
        """What the key held before pii set it, or None."""

    def gateway_url(self, upstream: str | None) -> str:
        """The address at which the gateway stands in for `upstream`."""


@dataclass(frozen=True)
class Coverage:
    """What install and status tell the user about one installation."""

    covers: str
    uncovered: tuple[str, ...] = ()
    costs: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    """What the user must still do after installing."""


@dataclass(frozen=True)
class Transcripts:
    """Where a host keeps its conversations, for `pii clean-history`."""

    files: Sequence[Path] = ()
    """JSON lines (`.jsonl`), JSON or plain text."""
    databases: Sequence[Path] = ()
    tables: Sequence[str] = ()
    """The SQLite tables that hold conversations. Others can hold the host's own login."""
    open_ids: Set[str] = frozenset()
    """Conversations in use. A file that has one in its path, or a row that has one in a cell, is skipped."""


def files_in(folder: Path, *patterns: str) -> list[Path]:
    return sorted({file for pattern in patterns for file in folder.glob(pattern) if file.is_file()})


class Setup(Protocol):
    """Subclass it to inherit the methods that a host may leave out."""

    uses_gateway: bool = False
    minds_proxies: bool = False
    """Whether it exempts the gateway from a proxy. Otherwise the user's own `NO_PROXY` has to."""
    shared_keys: Set[Key] = frozenset()
    """Values that pii sets and the user may edit too. `problems` judges what they hold."""
    tested_version: str = ""

    def folder(self, scope: Scope, project: Path) -> Path:
        """The host's config folder. Two folders are two installations."""

    def reaches(self, project: Path, cwd: Path) -> bool:
        """Whether the host reads a project's settings when it is started in `cwd`."""
        return cwd.is_relative_to(project)

    def edits(self, place: Place, settings: Settings) -> Iterable[Edit]:
        """In the order of writing. Raises PiiError where the host cannot be protected."""

    def coverage(self, place: Place, settings: Settings) -> Coverage: ...

    def problems(self, place: Place, settings: Settings, cwd: Path) -> Iterable[PiiError]:
        """Other settings that switch pii off in `cwd`. It must be quick: it only reads files."""
        return ()

    def confirm(self, place: Place, cwd: Path) -> Iterable[PiiError]:
        """Asks the host itself whether it will run pii."""
        return ()

    def before_removal(self, place: Place, settings: Settings) -> Iterable[RenameTable]:
        """Keeps the user's own settings working once our entries are gone."""
        return ()

    def transcripts(self, running_since: float | None) -> Transcripts:
        """`running_since` is when the oldest running copy of the host started, if one runs."""
        return Transcripts()


def value_at(data: Any, key: Key) -> Any:
    for name in key:
        data = data.get(name) if isinstance(data, Mapping) else None
    return data
