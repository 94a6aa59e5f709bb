"""Finds the placeholders that a command hands to `pii describe`, which needs them as they are."""

import re
from collections.abc import Iterable, Sequence

from pii.core.restore.refusal import Refusal
from pii.core.syntax.shell import wrappers
from pii.core.syntax.shell.command import Command

_PRINTERS = ("", "echo", "Write-Output", "printf", "cat", "read", "sort", "uniq")
_BOTH = (
    "One placeholder goes to `pii describe`, which takes it as it is, and to a command that needs its value. "
    "Run `pii describe` in a call of its own."
)


def described_in(commands: Sequence[Command], marker: re.Pattern[str]) -> set[str]:
    """Each use of a placeholder stands in the commands as a `marker` of its own."""

    def markers(some: Iterable[Command]) -> set[str]:
        # Not the program's own path, nor a file for its output.
        texts = (text for it in some for text in (*it.arguments, *it.env.values(), it.stdin or ""))
        return set(marker.findall(" ".join(texts)))

    if not (asking := {it for it in commands if "placeholders" in it.record.table}):
        return set()
    described = markers([*asking, *(it for each in asking for it in each.feeders() if _passes_on(it))])
    if described & markers(it for it in commands if it not in asking and not _passes_on(it)):
        raise Refusal("restore", _BOTH)
    return described


def _passes_on(command: Command) -> bool:
    """It prints its words, keeps them in a variable, or starts another command with them."""
    names_file = command.output_files or (command.program == "cat" and command.arguments)
    return any(wrappers.nested(command)) or (command.program in _PRINTERS and not names_file)
