"""Keeps a value from becoming a program, an option, a file to send or a sum, by where its word stands."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pii.core.restore.shell import escapes
from pii.core.restore.shell.escapes import MARKER, Escape
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import names

_TAKES_ANY_VALUE = (
    "-e --regexp -m --message -u --user --password -a -d --data --data-raw -name -iname = == !="
)
_NO_OPTION = escapes.only("(?!-).*", "where it would be read as an option. Put `--` before it")
_NO_FILE = escapes.only("(?![@<=]).*", "where it would name a file to send")
_NO_ECHO_OPTION = escapes.only(r"(?!-[neE]+\Z).*", "where echo would read it as an option")
_IN_OPTION_NAME = escapes.never("in the name of an option. Put a space or `=` before it")
_AS_PROGRAM = escapes.never("as the name of a program")
_STARTS_OPTION = re.compile(rf"(-[\w-]*?)({MARKER.pattern})")
_STARTS_FIELD = re.compile(rf"(?:-d|[\w-]*=)?({MARKER.pattern})")


def position_escapes(command: Command) -> Iterator[tuple[str, Escape]]:
    words = command.words
    if words and "/" not in words[0]:
        yield from ((marker, _AS_PROGRAM) for marker in MARKER.findall(words[0]))
    # Bash evaluates these as arithmetic, in which an array index can run a command.
    if command.program == "let" or (
        command.program == "[[" and names("-eq -ne -lt -le -gt -ge") & set(words)
    ):
        yield from ((marker, escapes.number) for marker in MARKER.findall(" ".join(words)))
    end_of_options = words.index("--") if "--" in words else len(words)
    for previous, word in pairwise(words[: 2 if command.program == "printf" else end_of_options]):
        yield from _among_options(command, previous, word)


def _among_options(command: Command, previous: str, word: str) -> Iterator[tuple[str, Escape]]:
    program, valued = command.program, f"{command.record.valued} {command.record.text('glued')}"
    start, glued, field = MARKER.match(word), _STARTS_OPTION.match(word), _STARTS_FIELD.match(word)
    if start and program == "echo":
        yield start[0], _NO_ECHO_OPTION
    elif start and previous not in names(_TAKES_ANY_VALUE):
        yield start[0], _NO_OPTION
    elif glued and program != "echo" and (len(glued[1]) != 2 or glued[1] not in names(valued)):
        yield glued[2], _IN_OPTION_NAME
    if (
        field
        and command.record.selectors("bodies")
        and previous not in names("-u --user --data-raw --form-string")
    ):
        yield field[1], _NO_FILE
