"""Which words of a well-known program are a pattern, a script or a query."""

import re

from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import Options, names, options

AWK_RUNS_COMMANDS = re.compile(r"\bsystem\s*\(|\|&?\s*(?:getline|\")|\bprintf?\b[^;}/]*(?<!\|)\|(?!\|)|/inet")
GREPS = "grep egrep zgrep rg ag ack"
SQL_CLIENTS = {
    # The options that carry a query, and the other options that take a value.
    **dict.fromkeys(
        ("psql", "pgcli", "usql"),
        ("-c --command", "-h --host -p --port -U --username -d --dbname -f --file -v --set -o -F -P -L -R"),
    ),
    **dict.fromkeys(
        (
            "mysql",
            "mycli",
            "mysqlsh",
            "litecli",
            "cockroach",
            "cqlsh",
            "spark-sql",
            "hive",
            "trino",
            "presto",
        ),
        ("-e --execute", "-h --host -P --port -u --user -D --database -S --socket --url --server"),
    ),
    **dict.fromkeys(("sqlite3", "sqlite", "duckdb"), ("-cmd -c -s", "-separator -init -nullvalue -newline")),
    **dict.fromkeys(
        ("clickhouse", "clickhouse-client", "snowsql", "snow"), ("-q --query", "-h --host -d -u")
    ),
    "sqlcmd": ("-Q -q", "-S -U -P -d -i -o"),
    "sqlplus": ("", ""),
    "bq": ("", "--project_id --format --location -n --max_rows"),
}
_GREP_VALUED = """-e --regexp -f --file -m --max-count -A -B -C --context --include --exclude --exclude-dir
    --glob --type --replace"""
_GIT_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_JQ_PAIRS = "--arg --argjson --slurpfile --rawfile"


def git_parts(command: Command) -> tuple[Options, str, tuple[str, ...]]:
    """Git's own options, its subcommand, and the subcommand's arguments."""
    parsed = options(command.arguments, _GIT_VALUED, leading=True)
    return parsed, parsed.operand(0), parsed.operands[1:]


def sed_options(command: Command) -> Options:
    """The empty backup suffix of macOS's `sed -i ''` is dropped, and `-i.bak` becomes `-i`."""
    words = [re.sub(r"^(-[nrEsuz]*i).+", r"\1", word) for word in command.arguments if word]
    return options(words, "-e --expression -f --file -l")


def sed_scripts(command: Command) -> list[str]:
    parsed = sed_options(command)
    return parsed.values("-e --expression") or ([] if parsed.has("-f --file") else [parsed.operand(0)])


def awk_options(command: Command) -> Options:
    return options(command.arguments, "-F -v -f -i --assign")


def jq_filter(command: Command) -> str:
    words = list(command.arguments)
    while index := next((at for at, word in enumerate(words, start=1) if word in names(_JQ_PAIRS)), 0):
        del words[index - 1 : index + 2]
    operands = options(words, "--indent -o -p").operands
    return next((word for word in operands if word not in ("e", "eval")), "")


def search_patterns(command: Command) -> list[str]:
    """The words that the program takes for regular expressions."""
    program, arguments = command.program, command.arguments
    if program == "git":
        _, program, arguments = git_parts(command)
        if program in ("log", "shortlog", "rev-list"):
            parsed = options(arguments, "--author --committer --grep -G -S")
            return [] if parsed.has("-F --fixed-strings") else parsed.values("--author --committer --grep -G")
    if program not in names(GREPS):
        return []
    parsed = options(arguments, _GREP_VALUED + (" -g -t -T -r" if program == "rg" else ""))
    if parsed.has("-F --fixed-strings -Q --literal"):
        return []
    return parsed.values("-e --regexp") or ([] if parsed.has("-f --file") else [parsed.operand(0)])


def sql_options(command: Command) -> Options:
    carriers, valued = SQL_CLIENTS[command.program]
    # MySQL's password is glued to its option, and its letters are no options.
    words = [
        word for word in command.arguments if not (command.program.startswith("my") and word[:2] == "-p")
    ]
    if command.program in ("sqlite3", "sqlite", "duckdb"):
        words = [
            word
            for word in words
            if not re.fullmatch("--?[a-z]+", word) or word in names(f"{carriers} {valued}")
        ]
    return options(words, f"{carriers} {valued}")


def sql_texts(command: Command) -> list[str]:
    if command.program not in SQL_CLIENTS:
        return []
    parsed = sql_options(command)
    texts = parsed.values(SQL_CLIENTS[command.program][0])
    if command.program in ("sqlite3", "sqlite", "duckdb") or parsed.operand(0) == "query":
        texts += parsed.operands[1:]
    return [*texts, command.stdin] if command.stdin else texts


def mongo_scripts(command: Command) -> list[str]:
    if command.program not in ("mongosh", "mongo"):
        return []
    return [*options(command.arguments, "--eval").values("--eval"), *filter(None, [command.stdin])]
