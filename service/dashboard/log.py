"""The decision log, row by row. It is all that there is of the time before the journal."""

from pii.core.policy import CATEGORIES
from pii.service.dashboard.visit import Asked, Page

_ROWS = 25


def listing(asked: Asked) -> Page:
    rows = asked.session.records.log_rows(asked.fields, asked.number("before"), _ROWS + 1)
    earlier = rows[_ROWS:] and rows[_ROWS - 1].id
    return Page("log", {"rows": rows[:_ROWS], "earlier": earlier, "categories": CATEGORIES})
