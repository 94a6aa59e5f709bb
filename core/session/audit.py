"""Turns what happened into rows of the decision log."""

from collections import Counter
from collections.abc import Iterable

from pii.core.calls import Decision
from pii.core.mask.masker import Swap
from pii.core.store.log import Action, Event

# Past this, one large export would push everything else out of the log.
_SINGLE_ROWS = 500


def mask_events(swaps: Iterable[Swap]) -> list[Event]:
    counts = list(Counter((swap.category, swap.rule, swap.placeholder) for swap in swaps).items())
    rest: Counter[tuple[str, str, str]] = Counter()
    for (category, rule, _), times in counts[_SINGLE_ROWS:]:
        rest[category, rule, ""] += times
    rows = [*counts[:_SINGLE_ROWS], *rest.items()]
    return [
        Event("mask", category, rule, times, placeholder) for (category, rule, placeholder), times in rows
    ]


def ran_events(decision: Decision) -> list[Event]:
    local = [entry for entry in decision.restored if entry not in decision.released]
    where = "own-code" if decision.runs_own_code else "local"
    events = [Event("restore", entry.category, where, 1, entry.placeholder) for entry in local]
    if decision.released or decision.action == "ask":
        return events + _call_events("release", decision)
    return events + [Event("warn", rule=rule) for rule in decision.rules]


def refused_events(decision: Decision) -> list[Event]:
    return _call_events("refuse", decision)


def _call_events(action: Action, decision: Decision) -> list[Event]:
    rule = ",".join(decision.rules)
    values = [Event(action, entry.category, rule, 1, entry.placeholder) for entry in decision.released]
    return values or [Event(action, rule=rule)]
