"""The list of conversations, one conversation's steps, and all the values of one step."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pii.core.errors import PiiError
from pii.core.session.session import Session
from pii.core.store.journal import Step, Stored, Thread, Value
from pii.service.dashboard import health
from pii.service.dashboard.chart import DAYS, chart_of
from pii.service.dashboard.visit import Asked, Page

_CONVERSATIONS, _STEPS, _VALUES, _VALUES_IN_STEP = 15, 50, 100, 6
_GONE = "That conversation is no longer recorded.", "It was erased, or has expired."


class Shown(NamedTuple):
    """A step, with the first few of its values."""

    id: int
    thread: Thread
    step: Step
    values: Sequence[Value]
    categories: Counter[str]

    @classmethod
    def of(cls, stored: Stored, thread: Thread, values: Sequence[Value]) -> "Shown":
        categories = Counter(value.category for value in values)
        return cls(stored.id, thread, stored.step, values[:_VALUES_IN_STEP], categories)


def projects_of(session: Session, threads: Iterable[Thread]) -> dict[str, str]:
    """Each folder under a name for addresses, which a browser's history would keep."""
    folders = dict.fromkeys(thread.project for thread in threads)
    return {session.records.name_for(folder): folder for folder in folders}


def overview(asked: Asked) -> Page:
    session = asked.session
    threads = session.records.threads()
    projects = projects_of(session, threads)
    project = projects.get(asked.text("project"))
    in_project = [thread for thread in threads if project in (None, thread.project)]
    chosen = [
        thread for thread in in_project if not asked.text("kind") or asked.text("kind") in thread.counts
    ]
    start = asked.number("skip")
    folder = Path(project or asked.visit.folder)
    totals = session.records.totals(time.time() - DAYS * 86400)
    values = {
        "threads": chosen[start : start + _CONVERSATIONS],
        "earlier": start + _CONVERSATIONS if chosen[start + _CONVERSATIONS :] else 0,
        "projects": projects,
        "project": project,
        "sizes": Counter(thread.project for thread in threads),
        "kinds": Counter(kind for thread in in_project for kind in thread.counts),
        "total": len(in_project),
        "folder": folder,
        "status": health.status_in(folder, asked.visit.environment),
        "given_up": list(health.given_up(session.policies.current(folder))),
        "chart": chart_of(totals, date.today()),
    }
    return Page("overview", values)


def conversation(asked: Asked) -> Page:
    thread, kind = _thread(asked), asked.text("kind")
    every = asked.session.records.steps(thread.name, asked.number("before"))
    latest = list(islice((it for it in every if kind in ("", it.step.kind)), _STEPS + 1))
    steps = [Shown.of(stored, thread, stored.values) for stored in reversed(latest[:_STEPS])]
    return Page(
        "conversation", {"thread": thread, "steps": steps, "earlier": latest[_STEPS:] and steps[0].id}
    )


def values(asked: Asked) -> Page:
    thread, number = _thread(asked), asked.number("step")
    stored = next(asked.session.records.steps(thread.name, number + 1), None)
    if not stored or stored.id != number:
        raise PiiError(*_GONE)
    every, start = stored.values, asked.number("skip")
    chosen = [value for value in every if asked.text("category") in ("", value.category)]
    shown = Shown.of(stored, thread, every)._replace(values=chosen[start : start + _VALUES])
    return Page("values", {"shown": shown, "start": start, "total": len(chosen), "size": _VALUES})


def _thread(asked: Asked) -> Thread:
    if not asked.text("id") or not (found := asked.session.records.threads(asked.text("id"))):
        raise PiiError(*_GONE)
    return found[0]
