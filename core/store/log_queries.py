"""Reads the decision log, for the report and the dashboard."""

from collections.abc import Mapping
from typing import NamedTuple

from pii.core.store.log import DecisionLog

FILTERS = ("action", "category", "host", "rule")


class Row(NamedTuple):
    id: int
    time: int
    host: str
    action: str
    category: str
    rule: str
    times: int
    placeholder: str


class Total(NamedTuple):
    day: str
    host: str
    category: str
    action: str
    times: int


def totals(log: DecisionLog, since: float) -> list[Total]:
    """By the user's own calendar days."""
    # Every time zone begins its days on a quarter of an hour, and converting each row would be slow.
    query = """
        SELECT date(quarter * 900, 'unixepoch', 'localtime'), host, category, action, sum(times) FROM (
            SELECT time / 900 AS quarter, host, category, action, sum(count) AS times
            FROM events WHERE time >= ? GROUP BY 1, 2, 3, 4
        ) GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
    """
    with log.database.transaction() as connection:
        return list(map(Total._make, connection.execute(query, (since,))))


def newest(log: DecisionLog, filters: Mapping[str, str], before: int | None, limit: int) -> list[Row]:
    """Restores are routine, and are listed only when asked for."""
    chosen = {name: filters[name] for name in FILTERS if filters.get(name)}
    conditions = ["instr(rule, :rule)" if name == "rule" else f"{name} = :{name}" for name in chosen]
    conditions += [] if "action" in chosen else ["action != 'restore'"]
    conditions += ["id < :before"] if before else []
    query = f"""
        SELECT id, time, host, action, category, rule, count, placeholder FROM events
        WHERE {" AND ".join(conditions)} ORDER BY id DESC LIMIT :limit
    """
    with log.database.transaction() as connection:
        return list(map(Row._make, connection.execute(query, {**chosen, "before": before, "limit": limit})))


def categories_of(log: DecisionLog, placeholder: str) -> list[str]:
    """Only the first release wrote placeholders into the log."""
    query = "SELECT DISTINCT category FROM events WHERE placeholder = ? AND action = 'mask'"
    with log.database.transaction() as connection:
        return [category for (category,) in connection.execute(query, (placeholder,))]
