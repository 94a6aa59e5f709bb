"""The traffic of database and queue clients, which stay on this machine unless told another host."""

import re

from pii.core.syntax.shell import programs
from pii.core.syntax.shell.command import Command, is_dynamic
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.shell.traffic import UPLOADS, Traffic
from pii.core.syntax.urls import URL, host_of

CLIENTS = """psql pgcli usql pg_dump pg_dumpall pg_restore pg_isready createdb dropdb createuser mysql mycli
    mysqldump mysqladmin mysqlimport redis-cli valkey-cli mongosh mongo mongodump mongoexport mongoimport
    mongorestore clickhouse clickhouse-client sqlcmd cockroach kcat kafkacat kafka-console-consumer
    kafka-console-producer kafka-topics kafka-consumer-groups"""
_LOADERS = "pg_restore mysqlimport mongoimport mongorestore"
_LOADS_FILE = re.compile(r"(?i)\\copy\s+[^\s(]+(?:\s*\([^)]*\))?\s+from\s+(?!stdin)|\bload\s+data\s+local\b")
_HOST_OPTIONS = "-h --host --bootstrap-server --broker-list"
_OWN_HOST_OPTIONS = {"sqlcmd": "-S", "kcat": "-b", "kafkacat": "-b"}
_HOST_VARIABLES = ("PGHOST", "PGHOSTADDR", "PGSERVICE", "MYSQL_HOST")
_IN_SETTINGS = re.compile(r"\b(?:host|hostaddr|service)=([^\s&]+)")
_RECONNECTS = re.compile(r"\\c(?:onnect)?\s+(\S*(?:://|host=)\S*)")


def database_traffic(command: Command) -> Traffic:
    queries = [*programs.sql_texts(command), *programs.mongo_scripts(command)]
    words = [word for word in command.arguments if word not in queries and not word.startswith("-p")]
    host_options = f"{_HOST_OPTIONS} {_OWN_HOST_OPTIONS.get(command.program, '')}"
    places = options(words, host_options).values(host_options)
    places += [command.env[name] for name in _HOST_VARIABLES if name in command.env]
    places += [place for query in queries for place in _RECONNECTS.findall(query)]
    for target in _targets(command, words):
        places += _IN_SETTINGS.findall(target)
        places += URL.findall(target) or ([target] if target.startswith("$") or "/" in target else [])
    hosts = tuple(host_of(part) for place in places for part in place.split(",") if not part.isdigit())
    # `$DATABASE_URL` is most often the developer's own database, and loading a file into it is routine.
    is_named = not any(map(is_dynamic, hosts))
    loads = command.program in names(_LOADERS) or any(map(_LOADS_FILE.search, queries))
    return Traffic(hosts, UPLOADS if loads and is_named else "", sends_input=is_named, sends_words=False)


def _targets(command: Command, words: list[str]) -> list[str]:
    """The words that name the database, which can be whole connection strings."""
    if command.program in programs.SQL_CLIENTS:
        parsed = programs.sql_options(command)
        return [*parsed.operands[:1], *parsed.values("-d --dbname --url")]
    addresses = [word for word in words if URL.search(word) or re.fullmatch(r"\$\{\w*UR[LI]\}", word)]
    return [*addresses, *(options(words).operands[:1] if command.program in ("mongosh", "mongo") else ())]
