"""Finds the placeholders that a command hands to `pii describe`, which needs them as they are."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pii.core.restore.refusal import Refusal
from pii.core.syntax.shell import wrappers
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import Command, all_texts, with_feeders

_PRINTERS = ("", "echo", "printf", "read", "Write-Output", "Write-Host", "ForEach-Object")
_FILTERS = ("cat", "sort", "uniq")
_BOTH = (
    "One placeholder goes to `pii describe`, which takes it as it is, and to a command that needs its value. "
    "Run `pii describe` in a call of its own."
)


def described_in(commands: Sequence[Command], marker: re.Pattern[str]) -> set[str]:
    """Each use of a placeholder stands in the commands as a `marker` of its own."""

    def markers(texts: Iterable[str]) -> set[str]:
        return set(marker.findall(" ".join(texts)))

    if not (asking := {it for it in commands if "placeholders" in it.record.table}):
        return set()
    passing = (it for each in asking for it in each.feeders() if _passes_on(it))
    described = markers(text for it in (*asking, *passing) for text in _given(it))
    if described & markers(text for it in commands for text in _needed(it, asking)):
        raise Refusal("restore", _BOTH)
    return described


def _given(command: Command) -> Iterable[str]:
    """Not the program's own path, a file for its output, or a variable that it merely inherits."""
    return (*command.arguments, command.stdin or "") if command.words else command.env.values()


def _needed(command: Command, asking: set[Command]) -> Iterator[str]:
    """The texts in which it needs values. A reader of `pii describe` expects placeholders."""
    yield from (*command.input_files, *command.output_files)
    if command not in asking and not _passes_on(command):
        sources = with_feeders(command)
        yield from all_texts(sources) if asking.isdisjoint(sources) else command.texts


def _passes_on(command: Command) -> bool:
    """It prints its words or its input, keeps them in a variable, or starts another command with them."""
    names_file = any(not word.startswith("-") for word in command.arguments)
    prints = command.program in _PRINTERS or (command.program in _FILTERS and not names_file)
    return (prints and not command.output_files) or (any(wrappers.nested(command)) and not code_of(command))
