"""What `echo`, `printf` and `cat` print, so that a pipe or a file that they feed can be read too."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from pii.core.syntax.shell.command import Command

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_DIRECTIVE = re.compile(r"%[-+ #0-9.]*[a-zA-Z%]")


def printed(commands: Sequence[Command]) -> str | None:
    """None unless the call spells out all of the output."""
    outputs = [_output(command) for command in commands]
    known = [output for output in outputs if output is not None]
    return "".join(known) if known and len(known) == len(outputs) else None


def fed(around: Command, feeders: Sequence[Command]) -> Command:
    return replace(around, piped=tuple(feeders), stdin=printed(feeders), input_files=())


def echo_flags(command: Command) -> list[str]:
    return list(takewhile(re.compile("-[neE]+").fullmatch, command.arguments))


def printf_words(command: Command) -> Sequence[str]:
    """The format, then its arguments."""
    words = command.arguments[2:] if command.arguments[:1] == ("-v",) else command.arguments
    return words[1:] if words[:1] == ("--",) else words


def _output(command: Command) -> str | None:
    if command.has("passes_input"):
        return command.stdin
    if command.has("enters"):
        return ""
    if command.program == "dirname" and command.arguments:
        return f"{os.path.dirname(command.arguments[-1]) or '.'}\n"
    if parts := command.find("prints_path"):
        return f"{command.path('/'.join(parts))}\n"
    if command.program == "echo":
        flags = echo_flags(command)
        text = " ".join(command.arguments[len(flags) :])
        return (_unescaped(text) if "e" in "".join(flags) else text) + "\n"
    if command.program == "printf" and (words := printf_words(command)):
        return _formatted(_unescaped(words[0]), list(words[:0:-1]))
    return None


def _formatted(template: str, waiting: list[str]) -> str:
    def fill(directive: re.Match[str]) -> str:
        return "%" if directive[0] == "%%" else waiting.pop() if waiting else ""

    rounds: list[str] = []
    while True:
        left = len(waiting)
        rounds.append(_DIRECTIVE.sub(fill, template))
        if len(waiting) in (0, left):
            return "".join(rounds)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([ntr\\])", lambda escape: _ESCAPES[escape[1]], text)
