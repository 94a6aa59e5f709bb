"""Splits a program's arguments into options and operands, as getopt would, but accepting any option."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from pii.core.syntax.programs import Record


@cache
def names(listed: str) -> frozenset[str]:
    """Tables of programs and options are written as words, which keeps them short enough to read."""
    return frozenset(listed.split())


@dataclass(frozen=True, repr=False)
class Options:
    given: tuple[tuple[str, str], ...]
    operands: tuple[str, ...]
    subcommand: str = ""

    def has(self, listed: str) -> bool:
        return any(name in names(listed) for name, _ in self.given)

    def values(self, listed: str) -> list[str]:
        return [value for name, value in self.given if name in names(listed)]


def options(arguments: Sequence[str], record: Record, leading: int = 0) -> Options:
    """The operand with the number `leading`, or else the record's own, ends the options."""
    valued, glued = names(record.valued), names(record.text("glued"))
    leading = leading or record.table.get("leading", 0)
    given: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(arguments)
    for word in rest:
        name, equals, value = word.partition("=")
        name = name.lower() if record.text("any_case") else name
        last = given[-1][0] if given else ""
        if last in names(record.text("ends")):
            operands += [word, *rest]
        elif word == "--":
            operands += rest
        elif word == "-" or not word.startswith("-"):
            # The empty word of macOS's `sed -i ''` is the option's value.
            operands += [word] if word or last not in glued else []
            operands += rest if leading and len(operands) == leading else ()
        elif word.startswith("--") or (len(name) > 2 and (name in valued or record.text("single_dash"))):
            if name in names(record.text("paired")):
                next(rest, "")
            given.append((name, next(rest, "") if name in valued and not equals else value))
        else:
            for end, letter in enumerate(word[1:], start=2):
                option = f"-{letter}"
                if option in valued or option in glued:
                    given.append((option, word[end:] or ("" if option in glued else next(rest, ""))))
                    break
                given.append((option, ""))
    return Options(tuple(given), tuple(operands))
