"""One simple command, with its quoting removed and whatever feeds it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

UNKNOWN = "${unknown}"
"""Stands in a word for text that is only known when the command runs."""

DESCRIPTOR = "/dev/fd/"
"""With its number, the output file of a command that writes to a descriptor which `exec` opened."""

_Result = TypeVar("_Result")
_VERSIONED = re.compile(r"(python|pypy|pip|perl|ruby|php|lua)[\d.]+")
_ALIASES = {
    **{"nodejs": "node", "pypy": "python", "gsed": "sed", "gawk": "awk", "mawk": "awk", "nawk": "awk"},
    **{"ggrep": "grep", "ncat": "nc", "netcat": "nc", "nc.openbsd": "nc", "nc.traditional": "nc"},
    **{"podman": "docker", "nerdctl": "docker", "oc": "kubectl", "mariadb": "mysql", "wget2": "wget"},
    **{"mariadb-dump": "mysqldump", "nvim": "vim", "vi": "vim", "hub": "git", "autossh": "ssh"},
    **{"netlify-cli": "netlify", "ntl": "netlify", "firebase-tools": "firebase", "flyctl": "fly"},
}


class Unparsable(Exception):
    """The command is not valid bash, or is past a limit."""


@dataclass(frozen=True, eq=False, repr=False)
class Command:
    words: tuple[str, ...]
    """Empty for a bare assignment or redirection."""
    cwd: Path
    env: Mapping[str, str] = field(default_factory=dict)
    """The variables that the call itself sets for this command."""
    prefix: tuple[str, ...] = ()
    """The words of the programs that only start it, such as `sudo -u app`."""
    stdin: str | None = None
    """The input, where the call spells it out."""
    input_files: tuple[str, ...] = ()
    output_files: tuple[str, ...] = ()
    error_files: tuple[str, ...] = ()
    appends: bool = False
    """Whether its output is added to what the file holds."""
    piped: tuple[Command, ...] = ()
    """The commands whose output is this one's input."""
    substituted: tuple[Command, ...] = ()
    """The commands and assignments whose results stand in this one's words."""
    elsewhere: bool = False
    """Whether it runs in a container or on another machine, where paths mean other files."""
    depth: int = 0
    """How many shells read its text before it runs."""
    script: str = ""
    """The name of the script file in which it stands."""
    is_file: bool = False
    """Whether it is an interpreter that has the text of that file as its `stdin`."""

    @cached_property
    def program(self) -> str:
        name = os.path.basename(self.words[0]).removesuffix(".exe") if self.words else ""
        # As `npx` names a package.
        name = name.partition("@")[0] or name
        name = versioned[1] if (versioned := _VERSIONED.fullmatch(name)) else name
        return _ALIASES.get(name, name)

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    @property
    def texts(self) -> list[str]:
        """Everything that the call hands to this command in writing."""
        assigned = [f"{name}={value}" for name, value in self.env.items()]
        return [*self.prefix, *self.words, *assigned, self.stdin or "", *self.input_files, *self.output_files]

    @property
    def is_fed_by_any(self) -> bool:
        """`>(program)` and `exec 3> file` open a channel into which any other command can write."""
        return UNKNOWN in self.input_files or self.program == "exec"

    def path(self, word: str) -> Path:
        return local_path(word, self.cwd)

    def feeders(self) -> Iterator[Command]:
        """Every command whose output can reach this one, at any remove."""
        seen: set[Command] = set()
        waiting = [*self.piped, *self.substituted]
        while waiting:
            feeder = waiting.pop()
            if feeder not in seen:
                seen.add(feeder)
                waiting += [*feeder.piped, *feeder.substituted]
                yield feeder


def once_per_command(work: Callable[[Command], _Result]) -> Callable[[Command], _Result]:
    """For what every rule asks. A result can hold values, so it goes when its command does."""
    results = WeakKeyDictionary[Command, _Result]()

    @wraps(work)
    def remembered(command: Command) -> _Result:
        if command not in results:
            results[command] = work(command)
        return results[command]

    return remembered


def is_dynamic(word: str) -> bool:
    """An unknown variable stays in a word as `${NAME}`."""
    return "${" in word


def local_path(word: str, cwd: Path) -> Path:
    # No file name holds a NUL or a lone surrogate, and the system calls raise on them.
    return cwd / os.path.expanduser(re.sub("[\0\ud800-\udc7f\udd00-\udfff]", "?", word))
