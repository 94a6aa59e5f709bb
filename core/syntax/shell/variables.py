"""A shell's variables, each with the commands that its value came from."""

from collections import defaultdict
from collections.abc import Sequence

from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import names

_SETTERS = "read readarray mapfile set getopts printf"


class Variables:
    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._origins: dict[str, list[Command]] = defaultdict(list)
        self._exported: set[str] = set()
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
        self._origins[name] += origins

    def export(self, name: str) -> None:
        self._exported.add(name)

    def exported(self) -> dict[str, str]:
        return {name: self._values[name] for name in sorted(self._exported) if name in self._values}

    def notice(self, command: Command) -> None:
        if command.program == "export":
            self._exported.update(command.arguments)
        if command.program == "shift" and self.parameters:
            count = "".join(command.arguments)
            self.parameters = self.parameters[int(count) if count.isdecimal() else 1 :]
        if command.words[:2] == ("set", "--"):
            self.parameters = None
        if command.program in names(_SETTERS) and (command.program != "printf" or "-v" in command.words):
            self._setters.append(command)
            for name in command.arguments:
                self._values.pop(name, None)
                self.arrays.pop(name, None)

    def value(self, name: str) -> str | None:
        return self._values.get(name)

    def parameter(self, name: str) -> str | None:
        if self.parameters is None or not name.isdecimal() or len(name) > 2 or not int(name):
            return None
        return "".join(self.parameters[int(name) - 1 : int(name)])

    def origins(self, name: str) -> list[Command]:
        """Every assignment so far counts, since branches decide at run time which one holds."""
        return self._origins[name] + ([] if name in self._values else self._setters)
