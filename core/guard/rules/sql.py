"""`sql-pii` and `sql-star`: queries that return personal columns, and whole rows or dumps of people."""

import os
import re
from collections.abc import Iterator, Sequence

from pii.core.calls import ToolKind
from pii.core.guard.network.destinations import stays_local
from pii.core.guard.rules.sql_names import is_person_table, is_personal
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.restore.arguments import strings
from pii.core.syntax import literals
from pii.core.syntax.shell import inline, programs
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import names, options
from pii.core.system.text_files import text_at

_EVERY_TABLE = "every table"
_LARGEST_SCRIPT = 4 * 2**20
_DIALECTS = {
    "mysql": "mysql",
    "mycli": "mysql",
    "sqlite3": "sqlite",
    "sqlcmd": "tsql",
    "bq": "bigquery",
    "duckdb": "duckdb",
}
# As in `rails runner CODE` and `manage.py shell -c CODE`.
_RUNS_CODE = "runner shell shell_plus tinker console eval"
_DUMP_VALUED = "-h -U -u -P -f -F -T --table --table-name --collection"
_WITHOUT_ROWS = {
    **dict.fromkeys(("pg_dump", "pg_dumpall"), "-s --schema-only -g --globals-only -r --roles-only"),
    **dict.fromkeys(("mysqldump", "mysqlpump"), "-d --no-data"),
}
_LOOKS_LIKE_A_QUERY = re.compile(r"(?is)\s*(?:select\s.*\bfrom\s|with\s+\w+\s+as\s*\(|\\?copy\s.*\bto\s)")
_RETURNS_ROWS = re.compile(r"(?is)[\s(]*(?:select|with|from)\b|\s*(?:insert|update|delete)\b.*\breturning\b")
_COPY = re.compile(
    r"(?is)\\?copy\s*(?:\((?P<query>.*)\)|(?P<table>[\w.\"]+)\s*(?:\((?P<columns>[^)]*)\))?)\s*to\b"
)
_MONGO_READ = re.compile(
    r"""\bdb\.(?:getCollection\(\s*["'])?(\w+)["')]*\.(find|findOne|aggregate|distinct)\((.{0,500})""",
    re.DOTALL,
)


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    policy = case.policy
    if policy.level("sql-pii") == policy.level("sql-star") == "off":
        return
    for table, column in sorted(set(_read_by(case))):
        if column == "*" and (table == _EVERY_TABLE or is_person_table(table, policy)):
            yield Verdict(
                "sql-star",
                f"This reads whole rows of {table}, which can hold personal data. "
                "Name the columns that you need, count rows, or dump the schema alone.",
            )
        elif is_personal(table, column, policy):
            yield Verdict(
                "sql-pii",
                f"This returns {table}.{column}, which is personal. "
                "Select ids, counts, lengths or null tests.",
            )


def _read_by(case: Case) -> Iterator[tuple[str, str]]:
    if case.call.kind is ToolKind.OUTBOUND and not re.search("(?i)web|search|issue|comment", case.call.name):
        for text in filter(_LOOKS_LIKE_A_QUERY.match, strings(case.call.arguments)):
            yield from _read_by_script(text, "postgres", case.policy)
    for command in case.commands:
        yield from ((table.rpartition(".")[2].strip('"*'), "*") for table in _dumped(command))
        for script in programs.mongo_scripts(command):
            yield from _read_by_mongo(script)
        for text in _scripts(command, case):
            yield from _read_by_script(text, _DIALECTS.get(command.program, "postgres"), case.policy)


def _scripts(command: Command, case: Case) -> Iterator[str]:
    if command.program in programs.SQL_CLIENTS:
        texts = programs.sql_texts(command)
        yield from texts
        files = [*command.input_files, *programs.sql_options(command).values("-f --file -i -init")]
        files += [name for feeder in command.piped if feeder.program == "cat" for name in feeder.arguments]
        files += [
            name for text in texts for name in re.findall(r"(?m)^\s*(?:\\i|\.read|source)\s+([^\s;]+)", text)
        ]
        for path in map(command.path, files):
            yield from (change.text for change in case.changes if change.path == path)
            # A larger file is a dump that is being loaded.
            yield text_at(path) if os.path.isfile(path) and path.stat().st_size <= _LARGEST_SCRIPT else ""
    elif code := inline.code_of(command):
        yield from filter(_LOOKS_LIKE_A_QUERY.match, code.strings if code.evaluates or code.modules else ())
    elif command.program not in ("git", "gh", "glab"):
        words = [re.sub(r"\A--[\w-]+=", "", word) for word in (*command.arguments, command.stdin or "")]
        if names(_RUNS_CODE) & set(command.arguments[:3]):
            words += [text for word in words for text in inline.Code(word, literals.PYTHON).strings]
        queries = list(filter(_LOOKS_LIKE_A_QUERY.match, words))
        is_linter = re.search("sqlfluff|sqlglot|sql-?format|pytest", command.program)
        yield from queries if queries and not is_linter and not stays_local(command) else ()


def _dumped(command: Command) -> Sequence[str]:
    """The tables whose rows a dump tool exports."""
    program = command.program
    # A password is glued to its option, and its letters are no options.
    words = [word for word in command.arguments if not word.startswith("-p")]
    parsed = options(words, _DUMP_VALUED if program.startswith("mysql") else f"{_DUMP_VALUED} -t -d -c")
    if parsed.has(f"--help --version {_WITHOUT_ROWS.get(program, '')}"):
        return ()
    if program in ("pg_dump", "pg_dumpall"):
        return parsed.values("-t --table") or [_EVERY_TABLE]
    if program in ("mysqldump", "mysqlpump"):
        return (
            parsed.operands[1:]
            if parsed.operands[1:] and not parsed.has("-B --databases")
            else [_EVERY_TABLE]
        )
    if program in ("mongodump", "mongoexport"):
        return parsed.values("-c --collection") or [_EVERY_TABLE]
    if program == "aws" and parsed.operands[:2] == ("dynamodb", "scan"):
        return () if "COUNT" in words else parsed.values("--table-name")
    if "dumpdata" in parsed.operands[:2]:
        return parsed.operands[parsed.operands.index("dumpdata") + 1 :] or [_EVERY_TABLE]
    return parsed.operands[1:2] if program == "bq" and parsed.operand(0) in ("extract", "head") else ()


def _read_by_mongo(script: str) -> Iterator[tuple[str, str]]:
    for collection, method, rest in _MONGO_READ.findall(script):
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
    def hidden(match: re.Match[str]) -> str:
        if match[0].startswith(("--", "/*", "#")):
            return " "
        # A client's own command ends at the end of its line, and ends the query before it.
        is_client_command = match[0].lstrip()[0] in "\\."
        return f"\0{match[0]}\0" if is_client_command else match[0].replace(";", ",")

    language = literals.MYSQL if dialect == "mysql" else literals.SQL
    text = re.sub(r"\$\{\w+\}|%\(\w+\)s|%s", "x", language.sub(hidden, script))
    return filter(None, map(str.strip, re.split("[;\0]", text)))


def _read_by_script(script: str, dialect: str, policy: Policy) -> Iterator[tuple[str, str]]:
    for statement in _statements(script, dialect):
        if dump := re.match(r"\.(?:dump|clone|recover)\b(.*)", statement):
            tables = [word.strip("'\"") for word in dump[1].split() if not word.startswith("-")]
            yield from ((table, "*") for table in tables or [_EVERY_TABLE])
        if copy := _COPY.match(statement):
            statement = copy["query"] or f"SELECT {copy['columns'] or '*'} FROM {copy['table']}"
        statement = re.sub(r"(?i)\A\s*table\s", "SELECT * FROM ", statement)
        statement = re.sub(r"(?is)\binto\s+(?:out|dump)file\s+'[^']*'.*?(?=\bfrom\b|\Z)", "", statement)
        if _RETURNS_ROWS.match(statement):
            yield from _read_by_query(statement, dialect, policy)


def _read_by_query(query: str, dialect: str, policy: Policy) -> set[tuple[str, str]]:
    words = set(re.findall(r"[^\W\d]\w*", query))
    tables = {word for word in words if is_person_table(word, policy)}
    suspects = {
        (table, word) for table in tables or ["a table"] for word in words if is_personal(table, word, policy)
    }
    if not (tables or suspects or policy.sql_extra_columns):
        return set()
    from pii.core.guard.rules.sql_output import returned

    traced = returned(query, dialect)
    # A query that cannot be traced may return anything that it names.
    return traced if traced is not None else suspects | {(table, "*") for table in tables}
