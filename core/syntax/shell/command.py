"""One simple command, with its quoting removed and whatever feeds it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import takewhile
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from pii.core.syntax.programs import Record, known_names, record
from pii.core.syntax.shell.options import Options, options
from pii.core.system.path_names import local_path

UNKNOWN = "${unknown}"
"""Stands in a word for text that is only known when the command runs."""

DESCRIPTOR = "/dev/fd/"
"""With its number, the output file of a command that writes to a descriptor which `exec` opened."""

_Result = TypeVar("_Result")
# Also the version that `npx` takes after a package's name.
_ENDING = re.compile(
    r"(?i)\.(?:exe|cmd|bat)\Z|(?<=.)@.*|\A(python|pypy|pip|perl|ruby|php|lua)[\d.]+(?:\.exe)?\Z"
)
_ARGUMENTS_IN_LINE = 256


class Unparsable(Exception):
    """The command is not valid in its shell, or is past a limit."""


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
    """The script file in which it stands."""
    by_powershell: bool = False
    """Whether PowerShell or cmd starts it, for which a backslash parts a path on any system."""
    is_file: bool = False
    """Whether it is an interpreter that has the text of that file as its `stdin`."""

    @cached_property
    def _known_as(self) -> tuple[str, str]:
        name = _ENDING.sub(r"\1", re.split(r"[\\/]", self.words[0])[-1]) if self.words else ""
        # Where the disk ignores letter case, `CURL` starts curl.
        return known_names().get(name.lower(), (name, "_unknown" if name else "_assignment"))

    @property
    def program(self) -> str:
        return self._known_as[0]

    @property
    def is_known(self) -> bool:
        return self._known_as[1] != "_unknown"

    @property
    def is_cmdlet(self) -> bool:
        return "positional" in record(self._known_as[1]).table

    @cached_property
    def _parsed(self) -> tuple[Record, Options]:
        known, arguments = record(self._known_as[1]), self.arguments
        given, subcommand = list[tuple[str, str]](), ""
        while known.subcommands:
            before = options(arguments, known, leading=1)
            if (name := "".join(before.operands[:1])) not in known.subcommands:
                break
            known, arguments, subcommand = known.subcommands[name], before.operands[1:], subcommand or name
            given += before.given
        last = options(arguments, known)
        return known, Options((*given, *last.given), last.operands, subcommand)

    @cached_property
    def record(self) -> Record:
        """That of its subcommand, if the program's record knows it."""
        return self._parsed[0]

    @property
    def options(self) -> Options:
        return self._parsed[1]

    def find(self, role: str) -> list[str]:
        """The words that have this role by the program's record."""
        return [
            word
            for selector in self.record.selectors(role)
            if (not selector.needs or self._words_from(selector.needs))
            and not (selector.unless and self._words_from(selector.unless))
            for word in selector.narrow(self._words_from(selector.sources))
        ]

    def has(self, role: str) -> bool:
        return role in self.record.table and bool(self.find(role))

    def _words_from(self, sources: list[str]) -> list[str]:
        return [word for source in sources for word in self._source(source)]

    def _source(self, source: str) -> Sequence[str]:
        arguments, (mark, name) = self.arguments, (source[0], source[1:])
        match source if source == "--" or mark.isalpha() else mark:
            case "-":
                return self.options.values(source)
            case "[":
                start, colon, end = name[:-1].partition(":")
                stop = int(end or 0) if colon else int(start) + 1
                return self.options.operands[int(start or 0) : stop or None]
            case "@":
                return self.find(name)
            case "$":
                return [self.env[name]] if name in self.env else []
            case "=":
                return [name]
            case "--":
                return arguments[arguments.index("--") + 1 :] if "--" in arguments else []
            case "args":
                return arguments
            case "operands":
                return [" ".join(self.options.operands[:_ARGUMENTS_IN_LINE])]
            case "before_options":
                return list(takewhile(lambda word: len(word) < 3 or word[0] != "-", arguments))
            case "stdin":
                return [] if self.stdin is None else [self.stdin]
            case "piped":
                return [word for feeder in self.piped for word in feeder.words]
            case "fed":
                return [""] if self.piped or self.input_files or self.stdin is not None else []
        # Free text, such as a title or a message, could quote a subcommand.
        return [
            " ".join("text" if re.search(r"\s", word) else word for word in arguments[:_ARGUMENTS_IN_LINE])
        ]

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
        return local_path(word.replace("\\", "/") if self.by_powershell else word, self.cwd)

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


def with_feeders(*commands: Command) -> list[Command]:
    return list(dict.fromkeys(source for each in commands for source in (each, *each.feeders())))


def all_texts(commands: Iterable[Command]) -> list[str]:
    return [text for command in commands for text in command.texts]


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
