"""`sql-pii` and `sql-star`: queries that return personal columns, and whole rows or dumps of people."""

import os
import re
from collections.abc import Iterable, Iterator

from pii.core.calls import ToolKind
from pii.core.guard.rules import WORDS
from pii.core.guard.rules.sql_names import UNMASKED, category_of, is_person_table
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.restore.arguments import strings
from pii.core.syntax.shell.changes import written_files
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import Command
from pii.core.system.text_files import text_at

_EVERY_TABLE = "every table"
# A larger file is a dump that is being loaded.
_LARGEST_SCRIPT = 4 * 2**20


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    policy = case.policy
    if policy.level("sql-pii") == policy.level("sql-star") == "off":
        return
    for columns, is_only_shown in _results(case):
        for table, column in sorted(set(columns)):
            category = category_of(table, column, policy)
            if column == "*" and (table == _EVERY_TABLE or is_person_table(table, policy)):
                deed = f"This reads whole rows of {table}, which can hold personal data."
                yield Verdict("sql-star", f"{deed} Name the columns that you need, or dump the schema alone.")
            elif category and not (is_only_shown and category != UNMASKED and policy.masks(category)):
                deed = f"This returns {table}.{column}, which is personal."
                yield Verdict("sql-pii", f"{deed} Select ids, counts, lengths or null tests.")


def _results(case: Case) -> Iterator[tuple[Iterable[tuple[str, str]], bool]]:
    """The columns of each result, and whether it only returns to the agent, from a query in the call."""
    policy, exports = case.policy, WORDS.regex("exports").search
    if case.call.kind is ToolKind.OUTBOUND and not re.search("(?i)web|search|issue|comment", case.call.name):
        for text in filter(WORDS.regex("query").match, strings(case.call.arguments)):
            yield _read_by_script(text, "postgres", policy), not exports(text)
    readers = (each for each in case.commands if not (each.has("keeps_text") or each.has("counts")))
    passed_on = {feeder for reader in readers for feeder in reader.feeders()}
    for command in case.commands:
        tables = command.find("dumps") or ([_EVERY_TABLE] if command.has("dumps_all") else [])
        if {"--help", "--version"}.isdisjoint(command.arguments):
            yield [(table.rpartition(".")[2].strip('"*'), "*") for table in tables], False
        dialect = command.record.text("dialect") or "postgres"
        yield from ((_read_by_script(text, dialect, policy), False) for text in _files(command, case))
        results = [(_read_by_script(text, dialect, policy), text) for text in _queries(command)]
        for columns, text in (*results, *((_read_by_mongo(text), text) for text in command.find("mongo"))):
            is_kept = command in passed_on or command.script or exports(text) or _saves(command, case)
            yield columns, not is_kept


def _saves(command: Command, case: Case) -> bool:
    code = code_of(command)
    by_code = code and (code.changed_paths() or code.uses("clients services") or code.calls("saves"))
    return bool(by_code) or command.has("saves_result") or any(map(written_files, case.commands))


def _queries(command: Command) -> Iterable[str]:
    if command.record.selectors("sql") or command.has("local") or command.has("no_queries"):
        return command.find("sql")
    words = (re.sub(r"\A--[\w-]+=", "", word) for word in (*command.arguments, command.stdin or ""))
    if code := code_of(command):
        words = (text for text in code.strings() if code.evaluates or code.modules)
    return filter(WORDS.regex("query").match, words)


def _files(command: Command, case: Case) -> Iterator[str]:
    piped = [name for feeder in command.piped if feeder.has("concatenates") for name in feeder.arguments]
    names = (*command.input_files, *command.find("sql_files"), *piped)
    for path in map(command.path, names if command.record.selectors("sql") else ()):
        yield from (change.text for change in case.changes if change.path == path)
        yield text_at(path) if os.path.isfile(path) and path.stat().st_size <= _LARGEST_SCRIPT else ""


def _read_by_mongo(script: str) -> Iterator[tuple[str, str]]:
    for collection, method, rest in WORDS.regex("mongo_read").findall(script):
        if re.search(r"\)\.(?:count|explain|size|length)\b|\$(?:count|out|merge)\b", rest):
            continue
        if method == "distinct":
            fields = re.findall(r"\w+", rest)[:1]
        elif re.search(r"\$(?:group|sortByCount)\b", rest):
            fields = re.findall(r"""["']\$(\w+)["']""", rest) or ["_id"]
        else:
            projection = re.search(r"(?s)(?:\A\s*\{.*?\}\s*,|\$project\W+?)\s*\{([^}]*)\}", rest)
            fields = re.findall(r"""(\w+)["']?\s*:\s*(?:1|true)""", projection[1]) if projection else []
        yield from ((collection, field) for field in fields or ["*"])


def _statements(script: str, dialect: str) -> Iterator[str]:
    def hidden(token: re.Match[str]) -> str:
        # A client's own command ends at the end of its line, and ends the query before it.
        return (
            " " if token["comment"] else f"\0{token[0]}\0" if token["command"] else token[0].replace(";", ",")
        )

    tokens = WORDS.regex("mysql_token" if dialect == "mysql" else "sql_token")
    text = re.sub(r"\$\{\w+\}|%\(\w+\)s|%s", "x", tokens.sub(hidden, script))
    return filter(None, map(str.strip, re.split("[;\0]", text)))


def _read_by_script(script: str, dialect: str, policy: Policy) -> Iterator[tuple[str, str]]:
    for statement in _statements(script, dialect):
        if dump := re.match(r"\.(?:dump|clone|recover)\b(.*)", statement):
            tables = [word.strip("'\"") for word in dump[1].split() if not word.startswith("-")]
            yield from ((table, "*") for table in tables or [_EVERY_TABLE])
        if copy := WORDS.regex("copy").match(statement):
            statement = copy["query"] or f"SELECT {copy['columns'] or '*'} FROM {copy['table']}"
        statement = re.sub(r"(?i)\A\s*table\s", "SELECT * FROM ", statement)
        statement = re.sub(r"(?is)\binto\s+(?:out|dump)file\s+'[^']*'.*?(?=\bfrom\b|\Z)", "", statement)
        if WORDS.regex("returns_rows").match(statement):
            yield from _read_by_query(statement, dialect, policy)


def _read_by_query(query: str, dialect: str, policy: Policy) -> set[tuple[str, str]]:
    words = set(re.findall(r"[^\W\d]\w*", query))
    tables = {word for word in words if is_person_table(word, policy)}
    suspects = {
        (table, word) for table in tables or ["a table"] for word in words if category_of(table, word, policy)
    }
    if not (tables or suspects or policy.sql_extra_columns):
        return set()
    from pii.core.guard.rules.sql_output import returned

    traced = returned(query, dialect)
    # A query that cannot be traced may return anything that it names.
    return traced if traced is not None else suspects | {(table, "*") for table in tables}
