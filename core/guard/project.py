"""Which commands are known to keep a value here: local programs, plain code, and the project's own code."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from pii.core.guard.traffic import request_parts, traffic_of
from pii.core.syntax.shell.code import Code, code_of
from pii.core.syntax.shell.command import Command, is_dynamic
from pii.core.syntax.shell.sed import SedScript
from pii.core.syntax.urls import URL, host_of, is_loopback
from pii.core.system import git
from pii.core.system.path_names import folded

_SYSTEM = re.compile(
    r"(?i)/(?:s?bin|lib\w*|etc|nix|snap|usr|opt/homebrew|home/linuxbrew|applications)/"
    r"|/\w/(?:windows|program ?[^/]*|users/[^/]+/(?:scoop|appdata(?!/local/temp/)))/"
)
# What a package manager put there, and files of settings that happen to be sourced.
_NOT_OWN = re.compile(
    r"/(?:node_modules|(?:site|dist)-packages|vendor|(?:ana|mini)(?:conda|forge)\d?|google-cloud-sdk)/"
    r"|/(?:(?:activate|gradlew|mvnw)(?:\.ps1)?|\.env[^/]*|[^/]*\.env)\Z"
)
_RELATIVE_MODULE = re.compile(r"""['"]?(?:\.|[@~]/|__DIR__)""")


def started_file(command: Command) -> tuple[str, str, list[str]]:
    """The program that runs a script file, if the command names one; the file; and its arguments."""
    words = command.words or ("",)
    if command.has("script") or command.has("runs_input"):
        piped = [name for feeder in command.piped if feeder.has("concatenates") for name in feeder.arguments]
        names = command.find("script")[:1] or [*piped, *command.input_files][-1:]
        return command.program, "".join(names), command.find("parameters")
    if command.prefix[-1:] == ("-m",):
        return "python", words[0].replace(".", "/") + ".py", list(words[1:])
    # `uv run send.py` needs no interpreter.
    runner = "python" if command.prefix and command.program.endswith(".py") else ""
    return runner, words[0] if runner or re.search(r"[\\/]", words[0]) else "", list(words[1:])


class Project:
    def __init__(self, cwd: Path, changed: Iterable[Path]) -> None:
        """`changed` holds the files that the call itself changes."""
        self._cwd, self._changed = cwd, set(changed)

    @cached_property
    def _root(self) -> Path:
        return Path(os.path.realpath(git.root_of(self._cwd) or self._cwd))

    def is_installed(self, path: Path) -> bool:
        home = Path(os.path.realpath(Path.home()))
        if os.path.exists(path.parent.parent / "pyvenv.cfg"):
            return True
        if path.is_relative_to(self._root) and not home.is_relative_to(self._root):
            return bool(_NOT_OWN.search(f"/{folded(path.relative_to(self._root))}"))
        # Version managers and the shell's start-up files lie in the home folder, under a dot.
        name = str(folded(path))
        return bool(name.startswith(f"{folded(home)}/.") or _SYSTEM.match(name) or _NOT_OWN.search(name))

    def is_understood(self, command: Command) -> bool:
        """Whether it reaches no host but those of its traffic. What a wrapper starts is judged on its own."""
        if command.has("escapes") or any(SedScript(text).runs_commands for text in command.find("sed")):
            return False
        if code := code_of(command):
            return not code.root.has_error and (self.runs_own_code(command) or self._knows(code, command))
        return bool(traffic_of(command)) or command.has("local") or self.runs_own_code(command)

    def runs_own_code(self, command: Command) -> bool:
        """That code can read the project's files anyway, so a question would protect nothing."""
        name = started_file(command)[1]
        if command.has("project"):
            return command.elsewhere or self._holds(command.cwd)
        if command.prefix[-1:] == ("-m",):
            return self._has_module(command.words[0], command)
        if not name or is_dynamic(name) or re.match(r"\w\w+:", name) or command.path(name) in self._changed:
            return False
        return not _SYSTEM.match(name) if command.elsewhere else self._holds(command.path(name))

    def _holds(self, path: Path) -> bool:
        path = Path(os.path.realpath(path))
        return path.is_relative_to(self._root) and not self.is_installed(path)

    def _has_module(self, name: str, command: Command) -> bool:
        top = re.split(r"[./\\:]", name)[0]
        folders = (*(self._root / each for each in ("", "src", "lib")), Path(), Path(command.script).parent)
        endings = ("", ".py", ".rb", ".pm")
        places = (command.cwd / folder / f"{top}{end}" for folder in folders for end in endings)
        return bool(_RELATIVE_MODULE.match(name)) or (top.isidentifier() and any(map(os.path.exists, places)))

    def _knows(self, code: Code, command: Command) -> bool:
        known = code.uses("offline clients databases services")
        own = [name for name in code.modules if name not in known and self._has_module(name, command)]
        # A module of the project's own can define any global name.
        if not code.is_plain or {*code.modules, *(() if own else code.globals)} - {*known, *own}:
            return False
        if traffic := traffic_of(command):
            return bool(traffic.remote_hosts or not code.nodes("environment", request_parts(code)))
        addresses = filter(URL.match, (*code.strings(), *code.arguments))
        return all(is_loopback(host_of(address)) for address in addresses)
