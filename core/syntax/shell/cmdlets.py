"""Turns the arguments of a PowerShell command into words that its record can pick from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pii.core.syntax.programs import Record, short_names
from pii.core.syntax.shell.command import UNKNOWN, Command, with_feeders
from pii.core.syntax.shell.powershell_tree import REDIRECT
from pii.core.syntax.shell.wrappers import listed_paths

_PARAMETER = re.compile(r"[-–—]([A-Za-z]\w*)(:?)")
# In Windows PowerShell these are Invoke-WebRequest, and in PowerShell 7 the real programs.
_WEB_PROGRAMS = ("curl", "wget")
_WEB_PARAMETER = re.compile("(?i)-(?:uri|method|body|infile|outfile|headers|form|usebasicparsing):?")


class Argument(NamedTuple):
    written: str
    gap: str
    values: list[str]


def called(arguments: Sequence[Argument], around: Command) -> Command:
    """The first argument is the command's name."""
    given: list[Argument] = []
    rest = (argument for argument in arguments if argument.written != "&")
    for argument in rest:
        if not re.fullmatch(REDIRECT, argument.written):
            given.append(argument)
        elif "&" not in argument.written:
            around = _redirected(around, argument.written, " ".join(next(rest, argument).values))
    words = _native_words(given) or ["Write-Output"]
    name = words[0].lower()
    if name not in _WEB_PROGRAMS or any(map(_WEB_PARAMETER.fullmatch, words)):
        words[0] = short_names().get(name, words[0])
    command = replace(around, words=(words[0],))
    if not command.is_cmdlet:
        return replace(around, words=tuple(words))
    return _bound(command, _parameters(given[1:], command.record))


def items_of(commands: Sequence[Command]) -> list[str]:
    """The paths or lines that these commands may hand on, one by one."""
    paths = [path for source in with_feeders(*commands) for path in listed_paths(source)]
    lines = [
        line for each in commands if each.has("passes_input") for line in (each.stdin or "").splitlines()
    ]
    return paths or lines or [UNKNOWN]


def _redirected(around: Command, sign: str, name: str) -> Command:
    if sign == "<":
        return replace(around, input_files=(name,))
    if name.lower() in ("", "nul"):
        return around
    if sign[0] in "23456":
        return replace(around, error_files=(*around.error_files, name))
    return replace(around, output_files=(name,), appends=">>" in sign)


def _native_words(arguments: Sequence[Argument]) -> list[str]:
    words: list[str] = []
    for written, gap, values in arguments:
        if written.startswith("--%"):
            words += [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"?|[^\s"])+', written[3:])]
        elif words and (gap == "," or (not gap and words[-1].endswith(":"))):
            words[-1] += gap + " ".join(values)
        else:
            words += values
    return words


def _parameters(arguments: Sequence[Argument], record: Record) -> list[tuple[str, list[str]]]:
    """Each parameter's full name in lower case, or nothing for one given by position, with its values."""
    valued, waiting = sorted(record.valued.split(), key=len), False
    found: list[tuple[str, list[str]]] = []
    for written, gap, values in arguments:
        if parameter := _PARAMETER.fullmatch(written):
            name = re.sub("^-(?:file|ps)path$", "-path", f"-{parameter[1].lower()}")
            # Any start of a name will do. A single letter is more often a switch, as in `rm -r`.
            full = next((each for each in valued if each == name or name[2:] and each.startswith(name)), "")
            found.append((full or name, []))
            waiting = bool(full or parameter[2])
        elif re.fullmatch(r"@\w+", written) and all(re.match(r"\w+: ", value) for value in values):
            for key, _, value in (value.partition(": ") for value in values):
                found.append((re.sub("^-filepath$", "-path", f"-{key.lower()}"), [value]))
        elif found and (waiting or gap == ","):
            found[-1][1].extend(values)
            waiting = False
        else:
            found.append(("", list(values)))
    return found


def _bound(command: Command, parameters: list[tuple[str, list[str]]]) -> Command:
    """Writes every argument as `-name=value`. What the cmdlet takes as its input becomes `stdin`."""
    record, taken = command.record, {name.replace("-literal", "-") for name, _ in parameters}
    positions = record.text("positional").split() or ["-argument"]
    free = [name for name in positions if name not in taken]
    bound = [(name or (free.pop(0) if free else positions[-1]), values) for name, values in parameters]
    if "-path" in free and command.piped and record.text("takes_paths"):
        bound.append(("-literalpath", items_of(command.piped)))
    inputs = record.text("input").split()
    lines = [value for name, values in bound if name in inputs for value in values]
    words = [f"{name}={value}" for name, values in bound if name not in inputs for value in values or [""]]
    stdin = "".join(f"{line}\n" for line in lines) if lines else command.stdin
    return replace(command, words=(*command.words, *words), stdin=stdin)
