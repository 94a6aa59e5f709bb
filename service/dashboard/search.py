"""Finds steps by a value, a placeholder or some text, and by date, project, host and kind."""

import json
import math
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from ahocorasick_rs import AhoCorasick

from pii.core.errors import PiiError
from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.store.journal import Stored, Thread, Value
from pii.service.dashboard.conversations import Shown, projects_of
from pii.service.dashboard.display import folder
from pii.service.dashboard.visit import Asked, Page, address

_STEPS = 25
_FILTERS = ("from", "to", "project", "host", "kind")


class Words:
    """Matches what the user sees: a text with its values put back. There is no index that could leak."""

    def __init__(self, words: str, entries: Sequence[Entry]) -> None:
        self._words = words.casefold()
        self._real = {entry.placeholder: entry.decoded.casefold() for entry in entries}
        self.stored = [it for it in entries if self._holds(it.placeholder, self._real[it.placeholder])]
        # What was typed can also be longer than a value, as a whole name is.
        signs = [name for name, value in self._real.items() if value in self._words]
        signs += [entry.placeholder for entry in self.stored]
        written = json.dumps(self._words, ensure_ascii=False)[1:-1]
        self._signs = AhoCorasick([written, *map(str.casefold, signs)])

    def may_be_in(self, written: str) -> bool:
        return bool(self._signs.find_matches_as_indexes(written.casefold()))

    def are_in(self, *texts: str) -> bool:
        text = "\n".join(texts)
        return self._holds(text, PLACEHOLDER.sub(lambda it: self._real.get(it[0], ""), text))

    def values_in(self, stored: Stored) -> list[Value]:
        """Those that match themselves, or else those that stand beside the words."""
        values = stored.values if self.may_be_in(stored.values_json) else []
        matching = [value for value in values if self.are_in(value.masked)]
        return matching or [value for value in values if value.line and self.are_in(value.line)]

    def _holds(self, masked: str, real: str) -> bool:
        """A search for `person` is not one for every placeholder of that category."""
        is_placeholder = self._words.startswith("pii_")
        return self._words in (masked if is_placeholder else real).casefold()


def submit(asked: Asked) -> str:
    words = asked.text("words").strip()
    filters = {name: asked.text(name) for name in _FILTERS}
    return address("search", filters, typed=words and asked.forms.hold({"words": words}))


def results(asked: Asked) -> Page:
    records = asked.session.records
    typed = asked.forms.get(asked.text("typed"))["words"] if asked.text("typed") else ""
    words = Words(typed, list(records.entries())) if typed else None
    threads = records.threads()
    projects = projects_of(asked.session, threads)
    project, host = projects.get(asked.text("project")), asked.text("host")
    chosen = {it.name: it for it in threads if project in (None, it.project) and host in ("", it.host)}
    found = list(islice(_matches(asked, chosen, words), _STEPS + 1))
    values = {
        "words": typed,
        "stored": words.stored if words else [],
        "steps": found[:_STEPS],
        "earlier": found[_STEPS:] and found[_STEPS - 1].id,
        "projects": {name: folder(path) for name, path in projects.items()},
        "is_filtered": any(map(asked.text, _FILTERS)),
    }
    return Page("search", values)


def _matches(asked: Asked, threads: dict[str, Thread], words: Words | None) -> Iterator[Shown]:
    start, end = _midnight(asked.text("from"), 0) or 0, _midnight(asked.text("to"), 1) or math.inf
    threads = {name: it for name, it in threads.items() if it.first < end and start <= it.last}
    for stored in asked.session.records.steps(before=asked.number("before")) if threads else ():
        if stored.thread not in threads or (
            words and not words.may_be_in(stored.step_json + stored.values_json)
        ):
            continue
        step = stored.step
        if not start <= step.time < end or asked.text("kind") not in ("", step.kind):
            continue
        values = words.values_in(stored) if words else []
        if values or not words or words.are_in(step.text, step.tool, step.reason, step.destination):
            yield Shown.of(stored, threads[stored.thread], values or stored.values)


def _midnight(day: str, days_later: int) -> float | None:
    try:
        return (datetime.fromisoformat(day) + timedelta(days_later)).timestamp() if day else None
    except (ValueError, OverflowError, OSError):
        raise PiiError("That is not a date that can be searched.", "Write it like 2027-01-31.") from None
