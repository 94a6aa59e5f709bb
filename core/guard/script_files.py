"""Which script file a command starts, and whether the guard reads it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pii.core.syntax.shell import inline, wrappers
from pii.core.syntax.shell.changes import paths, written_files, written_text
from pii.core.syntax.shell.command import Command, Unparsable
from pii.core.syntax.shell.options import names
from pii.core.system import git
from pii.core.system.text_files import text_at

LARGEST_SCRIPT = 64 * 2**10
MOST_SCRIPTS = 64
SAME_SHELL = "source"

_SYSTEM = re.compile(r"/(?:s?bin|lib\w*|etc|nix|snap|usr|opt/homebrew|home/linuxbrew|Library|Applications)/")
# What a package manager put there, and files of settings that happen to be sourced.
_NOT_OWN = re.compile(
    r"/(?:node_modules|(?:site|dist)-packages|vendor|(?:ana|mini)(?:conda|forge)\d?|google-cloud-sdk)/"
    r"|/(?:activate|gradlew|mvnw|\.env[^/]*|[^/]*\.env)\Z"
)
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/env[ \t]+(?:-\S+[ \t]+)*)?(\S+)")


@dataclass(frozen=True, repr=False)
class ScriptFile:
    path: Path
    text: str
    program: str
    """The shell or interpreter that runs it, or `SAME_SHELL`."""
    arguments: tuple[str, ...]


class ScriptFiles:
    """The scripts of one call. With `as_committed`, each has the text of its last commit."""

    def __init__(self, cwd: Path, as_committed: bool = False) -> None:
        self._project = Path(os.path.realpath(cwd))
        self._as_committed = as_committed
        self._written: dict[Path, str] = {}
        self._texts: dict[Path, str] = {}

    def notice(self, command: Command) -> None:
        """A call can write a script and then run it."""
        for path in () if command.elsewhere else written_files(command):
            path, text = Path(os.path.realpath(path)), written_text(command)
            appends = command.appends or (command.program == "tee" and "-a" in command.words)
            if text is not None:
                earlier = (self._written.get(path) or _small_text(path)) if appends else ""
                self._written[path] = earlier + text
                self._texts.pop(path, None)

    def started_by(self, command: Command) -> Iterator[ScriptFile]:
        program, name, arguments = _start(command)
        for path in paths(name, command) if name and not command.elsewhere else ():
            text = self._text(Path(os.path.realpath(path)))
            if text and (runner := program or _runner(text)):
                yield ScriptFile(path, text, runner, arguments)

    def _text(self, path: Path) -> str:
        """Empty for a file that is not read."""
        if path not in self._texts:
            text = self._written.get(path) or (
                "" if _is_installed(path, self._project) else _small_text(path)
            )
            committed = git.committed_text(path) if text else ""
            if text.splitlines() == committed.splitlines():
                text = committed = ""
            self._texts[path] = (committed if self._as_committed else text).replace("\r\n", "\n")
            if sum(map(bool, self._texts.values())) > MOST_SCRIPTS:
                raise Unparsable
        return self._texts[path]


def _small_text(path: Path) -> str:
    return text_at(path) if os.path.isfile(path) and path.stat().st_size <= LARGEST_SCRIPT else ""


def _is_installed(path: Path, project: Path) -> bool:
    home = Path(os.path.realpath(Path.home()))
    if os.path.exists(path.parent.parent / "pyvenv.cfg"):
        return True
    if path.is_relative_to(project) and not home.is_relative_to(project):
        return bool(_NOT_OWN.search(f"/{path.relative_to(project)}"))
    # Version managers and the shell's start-up files lie in the home folder, under a dot.
    return bool(str(path).startswith(f"{home}/.") or _SYSTEM.match(str(path)) or _NOT_OWN.search(str(path)))


def _start(command: Command) -> tuple[str, str, tuple[str, ...]]:
    """The program that runs the file, if the command names one; the file; and its arguments."""
    program, words = command.program, command.words
    if program in ("source", "."):
        return SAME_SHELL, "".join(words[1:2]), words[2:]
    if (is_shell := program in names(wrappers.SHELLS)) or inline.is_interpreter(command):
        operands = wrappers.script_operands(command) if is_shell else inline.script_operands(command)
        if operands is None:
            return "", "", ()
        name = operands[0] if operands and operands[0] != "-" else _input_file(command)
        return program, name, operands[1:]
    if command.prefix[-1:] == ("-m",):
        return "python", words[0].replace(".", "/") + ".py", words[1:]
    # `uv run send.py` needs no interpreter.
    if command.prefix and program.endswith(".py"):
        return "python", words[0], words[1:]
    return "", words[0] if words and "/" in words[0] else "", words[1:]


def _input_file(command: Command) -> str:
    piped = [name for feeder in command.piped if feeder.program == "cat" for name in feeder.arguments]
    return "".join([*piped, *command.input_files][-1:])


def _runner(text: str) -> str:
    """Empty for a language that the guard does not read."""
    line = _SHEBANG.match(text)
    runner = Command((line[1] if line else "sh",), Path())
    if runner.program in ("uv", "npx"):
        return "python" if runner.program == "uv" else "node"
    return runner.program if runner.program in names(wrappers.SHELLS) or inline.is_interpreter(runner) else ""
