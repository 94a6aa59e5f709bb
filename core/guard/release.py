"""Works out which values a call would let off this machine, and where to."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from pii.core.calls import Role, ToolCall
from pii.core.detect.rules import RuleSet
from pii.core.guard.project import Project
from pii.core.guard.traffic import request_parts, traffic_of
from pii.core.placeholders import Entry
from pii.core.restore.arguments import strings
from pii.core.restore.values import CallValues
from pii.core.syntax.shell.changes import written_files
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import UNKNOWN, Command, all_texts, with_feeders
from pii.core.syntax.urls import URL, host_of, is_listed

_VENDORS = RuleSet("secrets_vendors_*.toml")
_FILE_DATABASE = re.compile(r"\bsqlite[\w+]*:/*(?=/)")


@dataclass(frozen=True, repr=False)
class Release:
    program: str
    """The tool or program that gets the values."""
    host: str
    """Empty if pii cannot tell where they go from there."""
    entries: tuple[Entry, ...]
    is_login: bool = False
    """Whether they only sign in at the vendor that issued them."""


def _entries_in(texts: Iterable[str], values: CallValues) -> list[Entry]:
    """Placeholders come last, so that a value given both ways is listed with its placeholder."""
    text = "\n".join(values.without_home(_FILE_DATABASE.sub(" ", text)) for text in texts)
    return [*values.raw(text), *values.placed(text)]


def released_by_tool(call: ToolCall, restored: Mapping[str, Any], values: CallValues) -> list[Release]:
    # A key tells the detector what its value is, as in `password: …`.
    labelled = [f"{key}: {value}" for key, value in call.arguments.items() if isinstance(value, str | int)]
    others = {key: value for key, value in call.arguments.items() if not isinstance(value, str | int)}
    entries = tuple(_entries_in([*labelled, *strings(others)], values))
    # Only a host's own web tool is known to go where its `url` says. An MCP server sees the values itself.
    url = call.argument(Role.URL, restored)
    host = host_of(url) if isinstance(url, str) and URL.match(url) else ""
    return [Release(call.name, host, entries)] if entries else []


def released_by_shell(
    masked: Sequence[Command],
    ready: Sequence[Command],
    started: Mapping[Command, Sequence[Command]],
    project: Project,
    values: CallValues,
) -> Iterator[Release]:
    """The lists hold the same commands, before and after restoring. `started` has what their scripts run."""
    for index, (written, command) in enumerate(zip(masked, ready, strict=True)):
        if command not in started and not _reaches_out(command) and project.is_understood(command):
            continue
        sources = masked if written.is_fed_by_any else _sources(written, masked[:index])
        entries = _entries_in((" ".join(source.texts) for source in sources), values)
        if command not in started or _reaches_out(command):
            yield from _released_by(command, entries, ready[:index], project, values)
        for inner in started.get(command, ()) if entries else ():
            # Scripts are full of unknown programs, so one counts only if it is handed the value.
            given = " ".join(all_texts(with_feeders(inner)))
            may_get = [e for e in entries if inner.is_file or _reaches_out(inner) or e.decoded in given]
            if _reaches_out(inner) or inner not in started:
                yield from _released_by(inner, may_get, (), project, values)


def released_by_script(
    commands: Sequence[Command], project: Project, values: CallValues
) -> Iterator[Release]:
    """The values that stand in a script. It is full of made-up passwords, so only a sure case counts."""
    for index, command in enumerate(commands):
        if _reaches_out(command):
            code = code_of(command) if command.is_file else None
            around = (" ".join(source.texts) for source in _sources(command, commands[:index]))
            found = _entries_in(code.strings(request_parts(code, True)) if code else around, values)
            releases = _released_by(command, list(filter(values.is_real, found)), (), project, values)
            yield from (release for release in releases if release.host)


def _reaches_out(command: Command) -> bool:
    return bool((traffic := traffic_of(command)) and traffic.remote_hosts)


def _sources(reader: Command, earlier: Sequence[Command]) -> list[Command]:
    """The command, what feeds it, and the commands of the same call that fill a file which it names."""
    named = " ".join(all_texts(with_feeders(reader))).lower()
    # Only the last part counts, since a path has many spellings.
    writers = (it for it in earlier if any(path.name.lower() in named for path in written_files(it)))
    return with_feeders(reader, *writers)


def _released_by(
    command: Command, entries: list[Entry], earlier: Sequence[Command], project: Project, values: CallValues
) -> Iterator[Release]:
    hosts = traffic.remote_hosts if (traffic := traffic_of(command)) else []
    logins = {address.partition(":")[0] for address in command.find("hosts")}
    # A machine learns nothing from its own address, and `user@host` only looks like an email.
    leaving = tuple(
        entry
        for entry in entries
        if not (entry.category == "email" and entry.decoded in logins or hosts == [entry.decoded])
    )
    is_login = bool(hosts) and all(_signs_in(entry, command, earlier) for entry in leaving)
    yield from (Release(command.program, host, leaving, is_login) for host in hosts if leaving)
    if (real := tuple(filter(values.is_real, entries))) and not project.is_understood(command):
        script = command.script if command.is_file else "".join(command.find("script")[:1])
        name = f"inline {command.program} code" if code_of(command) else command.program
        yield Release(re.sub(r".*[\\/]", "", script) or name, "", real)


def _signs_in(entry: Entry, command: Command, earlier: Sequence[Command]) -> bool:
    """Whether a key goes to the vendor that issued it alone, over HTTPS, and only as the login."""
    key, traffic, without_variables = entry.decoded, traffic_of(command), traffic_of(replace(command, env={}))
    if entry.category != "secret" or not traffic or command.has("insecure"):
        return False
    logins = without_variables.logins if without_variables else ()
    texts = [text for source in _sources(command, earlier) for text in (*source.words, source.stdin or "")]
    as_data = unquote(" ".join(texts)).count(key) > unquote(" ".join(logins)).count(key)
    if as_data or any(UNKNOWN in word and not word.endswith(tuple(logins)) for word in command.words):
        return False
    is_unsure = (code := code_of(command)) and not (traffic.urls or code.uses("services"))
    if is_unsure or not all(url.lower().startswith("https://") for url in traffic.urls):
        return False
    issuers = [rule for rule in _VENDORS.rules if any(rule.find(key, 0, len(key)))]
    hosts = [host for rule in issuers for host in rule.hosts]
    # A key without a shape of its own is known by the vendor's variable alone.
    return (
        all(is_listed(host, hosts) for host in traffic.hosts)
        if issuers
        else key in command.find("own_logins")
    )
