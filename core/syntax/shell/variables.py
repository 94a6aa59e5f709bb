"""A shell's variables, each with the commands that its value came from."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from pii.core.syntax.shell.command import Command

_FOLDERS = re.compile(r"XDG_\w+_HOME|PII_CONFIG|(?:LOCAL)?APPDATA")


class Variables:
    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self.assigned: dict[str, list[Command]] = defaultdict(list)
        self.exports: set[str] = set()
        self._setters: list[Command] = []
        self.arrays: dict[str, list[str]] = {}
        self.parameters: Sequence[str] | None = None
        """`$1` and on, where they are known."""
        self.copies: list[str] = []
        """Texts that a variable carried to another spot."""
        self.split: list[Command] = []
        """The origins of texts that were expanded without quotes, so that the shell splits and globs them."""
        self.computed: list[Command] = []
        """The origins of texts that the shell evaluates as arithmetic."""

    def set(self, name: str, value: str, *origins: Command) -> None:
        self._values[name] = value
        self.assigned[name] += origins

    def exported(self) -> dict[str, str]:
        return {name: self._values[name] for name in sorted(self.exports) if name in self._values}

    def notice(self, command: Command) -> None:
        if command.program == "export":
            self.exports.update(command.arguments)
        if command.program == "shift" and self.parameters:
            count = "".join(command.arguments)
            self.parameters = self.parameters[int(count) if count.isdecimal() else 1 :]
        if command.words[:2] == ("set", "--"):
            self.parameters = None
        if command.has("stores"):
            self._setters.append(command)
            for word in command.arguments:
                name = word.partition("=")[2].lower() if command.is_cmdlet else word
                self._values.pop(name, None)
                self.arrays.pop(name, None)
        if command.has("fills_object"):
            origins = (source for each in command.piped or [command] for source in each.feeders())
            for name in [name for source in origins if not source.words for name in source.env]:
                self.assigned[name].append(command)

    def text(self, name: str, inherited: Mapping[str, str]) -> str | None:
        """What it expands to, if the call or the user's folders tell."""
        value = self._values.get(name, inherited.get(name))
        if value is None and self.parameters is not None and re.fullmatch(r"[1-9]\d?", name):
            value = "".join(self.parameters[int(name) - 1 : int(name)])
        if value is None and name in ("HOME", "USERPROFILE"):
            value = str(Path.home())
        self.copies.append(value or "")
        return os.environ.get(name) if value is None and _FOLDERS.fullmatch(name) else value

    def origins(self, name: str) -> list[Command]:
        """Every assignment so far counts, since branches decide at run time which one holds."""
        return self.assigned[name] + ([] if name in self._values else self._setters)
