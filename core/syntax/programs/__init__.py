"""What is known about each program, as data. README.md in this folder describes the records."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_SELECTOR = re.compile(r"(.*?)(?:\bif (.*?))?(?:\bunless (.*?))?(?:~ (.*))?", re.DOTALL)
_NOT_INHERITED = ("also", "aliases", "short", "like", "stopped", "allowed")
_NO_ROLES = ("sub", "leading", "glued", "service", "language", "shell_language", "dialect")


@dataclass(frozen=True)
class Selector:
    sources: list[str]
    needs: list[str]
    unless: list[str]
    pattern: re.Pattern[str] | None

    def narrow(self, words: list[str]) -> list[str]:
        if not self.pattern:
            return words
        if not self.pattern.groups:
            return list(filter(self.pattern.search, words))
        return [found[found.lastindex or 0] for word in words for found in self.pattern.finditer(word)]


@cache
def _selector(text: str) -> Selector:
    parts = _SELECTOR.fullmatch(text)
    assert parts
    sources, needs, unless, pattern = parts.groups("")
    if pattern and not sources:
        pattern = rf"(?<!\S)(?:{pattern})(?:(?<=[ =/@])|(?![\w:-]))"
    compiled = re.compile(pattern) if pattern else None
    return Selector(sources.split() or ["line"], needs.split(), unless.split(), compiled)


class Record:
    def __init__(self, table: dict[str, Any], parent: dict[str, Any] | None = None) -> None:
        inherited = [parent or {}, *(record(name).table for name in table.get("like", "").split())]
        self.table: dict[str, Any] = {
            key: value for other in inherited for key, value in other.items() if key not in _NOT_INHERITED
        } | table

    def text(self, key: str) -> str:
        return str(self.table.get(key, ""))

    @property
    def shell_language(self) -> str:
        return self.text("shell_language") or "bash"

    def selectors(self, role: str) -> Sequence[Selector]:
        if not (listed := self.table.get(role)):
            return ()
        return [
            _selector("" if text is True else text) for text in (listed if type(listed) is list else [listed])
        ]

    @cached_property
    def subcommands(self) -> dict[str, Record]:
        parent = {key: value for key, value in self.table.items() if key != "sub"}
        tables = self.table.get("sub", {}).items()
        return {name: Record(table, parent) for listed, table in tables for name in listed.split()}

    @property
    def roles(self) -> set[str]:
        return self.table.keys() - {*_NOT_INHERITED, *_NO_ROLES}

    @cached_property
    def valued(self) -> str:
        """The options that take a value: those listed as such, and those whose value has a role."""
        sources = (source for role in self.roles for each in self.selectors(role) for source in each.sources)
        return " ".join(source for source in sources if source.startswith("-"))


@cache
def tables() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {name: table for path in files for name, table in tomllib.loads(path.read_text("utf-8")).items()}


@cache
def known_names() -> dict[str, tuple[str, str]]:
    """For each name in lower case: the program that it stands for, and that program's record."""
    return {
        name.lower(): (key if listed == "aliases" else name, key)
        for key, table in tables().items()
        for listed in ("also", "aliases")
        for name in (key, *table.get(listed, "").split())
    }


@cache
def record(key: str) -> Record:
    return Record(tables()[key])


@cache
def short_names() -> dict[str, str]:
    """PowerShell's own aliases, of which some are other programs' names in bash."""
    return {name: key for key, table in tables().items() for name in table.get("short", "").split()}
