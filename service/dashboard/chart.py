"""Lays out the chart of values masked by day and category."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from pii.core.store.log_queries import Total

DAYS = 30
_COLOURS = 6
_OTHER = "other"


class Segment(NamedTuple):
    category: str
    times: int
    colour: int
    top: float
    height: float
    """Like `top`, in percent of the chart's height."""


class Chart(NamedTuple):
    days: list[tuple[date, list[Segment]]]
    legend: list[tuple[str, int]]
    """Each category and its total, in the order of their colours."""
    ceiling: int


def chart_of(totals: Sequence[Total], today: date) -> Chart:
    days = [today - timedelta(back) for back in reversed(range(DAYS))]
    masks = [total for total in totals if total.action == "mask" and total.day >= str(days[0])]
    by_category: Counter[str] = Counter()
    for total in masks:
        by_category[total.category] += total.times
    named = [category for category, _ in by_category.most_common(_COLOURS)]
    counts: dict[str, Counter[str]] = {str(day): Counter() for day in days}
    for total in masks:
        counts.setdefault(total.day, Counter())[total.category if total.category in named else _OTHER] += (
            total.times
        )
    overall = sum(counts.values(), Counter[str]())
    legend = [(category, overall[category]) for category in (*named, _OTHER) if overall[category]]
    ceiling = _round_up(max(day.total() for day in counts.values()))
    return Chart([(day, _stack(counts[str(day)], legend, ceiling)) for day in days], legend, ceiling)


def _stack(counts: Counter[str], legend: list[tuple[str, int]], ceiling: int) -> list[Segment]:
    segments = []
    top = 100.0
    for colour, (category, _) in enumerate(legend):
        if times := counts[category]:
            height = 100 * times / ceiling
            top -= height
            segments.append(Segment(category, times, colour, top, height))
    return segments


def _round_up(highest: int) -> int:
    """To a round number whose half is whole, for the two grid lines."""
    step: int = 2 * 10 ** max(len(str(highest)) - 2, 0)
    return max(math.ceil(highest / step), 1) * step
