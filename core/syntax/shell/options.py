"""Splits a program's arguments into options and operands, as getopt would, but accepting any option."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache


@cache
def names(listed: str) -> frozenset[str]:
    """Tables of programs and options are written as words, which keeps them short enough to read."""
    return frozenset(listed.split())


@dataclass(frozen=True, repr=False)
class Options:
    given: tuple[tuple[str, str], ...]
    operands: tuple[str, ...]

    def has(self, listed: str) -> bool:
        return any(name in names(listed) for name, _ in self.given)

    def values(self, listed: str) -> list[str]:
        return [value for name, value in self.given if name in names(listed)]

    def operand(self, index: int) -> str:
        return self.operands[index] if index < len(self.operands) else ""


def options(arguments: Sequence[str], valued: str = "", *, leading: bool = False) -> Options:
    """`valued` lists the options that take a value. With `leading`, the first operand ends the options."""
    given: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(arguments)
    for word in rest:
        name, equals, value = word.partition("=")
        if word == "--":
            operands += rest
        elif word == "-" or not word.startswith("-"):
            operands += [word, *rest] if leading else [word]
        elif word.startswith("--") or (name in names(valued) and len(name) > 2):
            given.append((name, next(rest, "") if name in names(valued) and not equals else value))
        else:
            for end, letter in enumerate(word[1:], start=2):
                if f"-{letter}" in names(valued):
                    given.append((f"-{letter}", word[end:] or next(rest, "")))
                    break
                given.append((f"-{letter}", ""))
    return Options(tuple(given), tuple(operands))
