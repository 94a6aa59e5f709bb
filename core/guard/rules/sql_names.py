"""Which tables are about people, and which columns are personal."""

import re

from pii.core.guard.rules import WORDS
from pii.core.policy import Policy
from pii.core.syntax.urls import is_listed

UNMASKED = "other"


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[ -]", "_", name).lower()


def is_person_table(table: str, policy: Policy) -> bool:
    if is_listed(table, policy.sql_ignored_tables) or table.lower().startswith(("pg_", "sqlite_")):
        return False
    table = re.sub(r".*/|\.(?:csv|tsv|jsonl?|parquet)\Z", "", table)
    words = [word for word in _snake_case(table).split("_") if word and not re.fullmatch(r"v?\d+", word)]
    while len(words) > 1 and WORDS.has("sql", "table_endings", words[-1].removesuffix("s")):
        words.pop()
    is_about_people = words and WORDS.has("sql", "people", words[-1], words[-1].removesuffix("s"))
    return bool(is_about_people) or is_listed(table, policy.sql_extra_tables)


def category_of(table: str, column: str, policy: Policy) -> str:
    """That of a name or contact detail in a table of people, `UNMASKED` for other personal data, or empty."""
    spellings, name = (column, f"{table}.{column}"), _snake_case(column)
    is_ignored = any(is_listed(each, policy.sql_ignored_columns) for each in spellings)
    if is_ignored or is_listed(table, policy.sql_ignored_tables):
        return ""
    if any(is_listed(each, policy.sql_extra_columns) for each in spellings):
        return UNMASKED
    if WORDS.regex("about_column").search(name):
        return ""
    if WORDS.regex("identifying_column").search(name):
        return UNMASKED
    contact = WORDS.regex("contact_column").search(name)
    return str(contact.lastgroup) if contact and is_person_table(table, policy) else ""
