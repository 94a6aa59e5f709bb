"""Which script file a command starts, and whether the guard reads it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pii.core.guard.project import Project, started_file
from pii.core.syntax.grammars import has_grammar
from pii.core.syntax.shell.changes import paths, written_files, written_text
from pii.core.syntax.shell.command import Command, Unparsable
from pii.core.system import git
from pii.core.system.text_files import text_at

LARGEST_SCRIPT = 64 * 2**10
MOST_SCRIPTS = 64

# What reads a file, by its ending or by the program that starts it.
_RUNNERS = {
    **dict.fromkeys((".ts", ".mts", ".cts", "npx"), "tsx"),
    **{"uv": "python", ".ps1": "pwsh", ".cmd": "cmd", ".bat": "cmd"},
}
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/env[ \t]+(?:-\S+[ \t]+)*)?(\S+)")


@dataclass(frozen=True, repr=False)
class ScriptFile:
    path: Path
    text: str
    runner: Command
    """The shell or interpreter, with the script's arguments."""


class ScriptFiles:
    """The scripts of one call. With `as_committed`, each has the text of its last commit."""

    def __init__(self, project: Project, as_committed: bool = False) -> None:
        self._project = project
        self._as_committed = as_committed
        self._written: dict[Path, str] = {}
        self._texts: dict[Path, str] = {}

    def notice(self, command: Command) -> None:
        """A call can write a script and then run it."""
        for path in () if command.elsewhere else written_files(command):
            path, text = Path(os.path.realpath(path)), written_text(command)
            appends = command.appends or command.has("appends")
            if text is not None:
                earlier = (self._written.get(path) or _small_text(path)) if appends else ""
                self._written[path] = earlier + text
                self._texts.pop(path, None)

    def started_by(self, command: Command) -> Iterator[ScriptFile]:
        program, name, arguments = started_file(command)
        for path in paths(name, command) if name and not command.elsewhere else ():
            text = self._text(Path(os.path.realpath(path)))
            runner = program or (line[1] if (line := _SHEBANG.match(text)) else "sh")
            runner = _RUNNERS.get(path.suffix.lower()) or _RUNNERS.get(runner, runner)
            known = Command((runner, *arguments), command.cwd)
            if text and (
                known.has("is_shell") or known.has("same_shell") or has_grammar(known.record.text("language"))
            ):
                yield ScriptFile(path, text, known)

    def _text(self, path: Path) -> str:
        """Empty for a file that is not read."""
        if path not in self._texts:
            text = self._written.get(path) or ("" if self._project.is_installed(path) else _small_text(path))
            committed = git.committed_text(path) if text else ""
            if text.splitlines() == committed.splitlines():
                text = committed = ""
            self._texts[path] = (committed if self._as_committed else text).replace("\r\n", "\n")
            if sum(map(bool, self._texts.values())) > MOST_SCRIPTS:
                raise Unparsable
        return self._texts[path]


def _small_text(path: Path) -> str:
    return text_at(path) if os.path.isfile(path) and path.stat().st_size <= LARGEST_SCRIPT else ""
