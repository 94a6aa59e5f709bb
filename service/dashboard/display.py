"""How values, times and paths are written on a page."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any

from pii.core.placeholders import PLACEHOLDER, value_of
from pii.core.session.session import Session
from pii.core.system.paths import short

EVERYTHING = "all"

_NAME_OR_VALUE = re.compile(
    rf"((?:(?=PII_PERSON){PLACEHOLDER.pattern} (?=PII_PERSON))*{PLACEHOLDER.pattern})"
)


class Values:
    """The vault as one page may show it. A real value comes out only if the user asked for it."""

    def __init__(self, session: Session, shown: str) -> None:
        self._session = session
        self._shown = shown
        self._real = cache(self._look_up)

    def shows(self, name: str) -> bool:
        return self._shown in (name, EVERYTHING)

    @property
    def shows_everything(self) -> bool:
        return self._shown == EVERYTHING

    def revealed(self, masked: str) -> str:
        return self._real(masked) if self.shows(masked) else ""

    def is_stored(self, masked: str) -> bool:
        return bool(self._real(masked))

    def never_rule(self, masked: str) -> str:
        """The id of the rule that lets models read the value now."""
        rules, value = self._session.in_force.rules, self._real(masked)
        return next((rule.id for rule in rules if rule.kind == "never" and rule.is_for(value)), "")

    def _look_up(self, masked: str) -> str:
        return value_of(masked, self._session.records.entries_in(masked))


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it stands for a value."""
    return ((piece, bool(index % 2)) for index, piece in enumerate(_NAME_OR_VALUE.split(text)) if piece)


def _visible(text: str) -> str:
    """A model could hide a part of its command, or turn it round, with characters that show as nothing."""
    return "".join(it if it.isprintable() or it.isspace() else ascii(it)[1:-1] for it in text)


def _with_code(text: str) -> Iterator[tuple[str, bool]]:
    """pii's messages mark commands with backticks."""
    return ((piece, bool(index % 2)) for index, piece in enumerate(text.split("`")))


def folder(path: str | Path) -> str:
    return "~" if Path(path) == Path.home() else short(Path(path))


def _day(when: float) -> str:
    day, today = date.fromtimestamp(when), date.today()
    year = "" if day.year == today.year else f" {day.year}"
    return {0: "Today", 1: "Yesterday"}.get((today - day).days, f"{day:%a} {day.day} {day:%b}{year}")


def _clock(when: float) -> str:
    return f"{datetime.fromtimestamp(when):%H:%M}"


FILTERS: Mapping[str, Callable[..., Any]] = {
    "pieces": _pieces,
    "visible": _visible,
    "with_code": _with_code,
    "day": _day,
    "clock": _clock,
    "moment": lambda when: f"{_day(when)} {_clock(when)}",
    "number": "{:,}".format,
    "counted": lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
    "folder_name": lambda path: Path(folder(path)).name or path,
    "folder": folder,
}
