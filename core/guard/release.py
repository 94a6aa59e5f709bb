"""Works out which values a call would let off this machine, and where to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pii.core.calls import Role, ToolCall
from pii.core.guard.network.code_traffic import sent_strings
from pii.core.guard.network.destinations import stays_local, traffic_of
from pii.core.placeholders import Entry
from pii.core.restore.arguments import strings
from pii.core.restore.values import CallValues
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.inline import code_of
from pii.core.syntax.shell.traffic import Traffic
from pii.core.syntax.urls import URL, host_of


@dataclass(frozen=True, repr=False)
class Release:
    destination: str
    is_host: bool
    entries: tuple[Entry, ...]


def _entries_in(texts: Iterable[str], values: CallValues) -> list[Entry]:
    """Placeholders come last, so that a value given both ways is listed with its placeholder."""
    text = "\n".join(map(values.without_home, texts))
    return [*values.raw(text), *values.placed(text)]


def released_by_tool(call: ToolCall, restored: Mapping[str, Any], values: CallValues) -> list[Release]:
    # A key tells the detector what its value is, as in `password: …`.
    labelled = [f"{key}: {value}" for key, value in call.arguments.items() if isinstance(value, str | int)]
    others = {key: value for key, value in call.arguments.items() if not isinstance(value, str | int)}
    entries = tuple(_entries_in([*labelled, *strings(others)], values))
    # Only a host's own web tool is known to go where its `url` says. An MCP server sees the values itself.
    url = call.argument(Role.URL, restored)
    host = host_of(url) if isinstance(url, str) and URL.match(url) else ""
    return [Release(host or call.name, bool(host), entries)] if entries else []


def released_by_shell(
    masked: Sequence[Command], ready: Sequence[Command], values: CallValues
) -> list[Release]:
    """The two lists hold the same commands, before and after restoring."""
    releases: list[Release] = []
    for index, (command, twin) in enumerate(zip(masked, ready, strict=True)):
        if not stays_local(twin):
            others = [" ".join(other.texts) for other in masked] if command.is_fed_by_any else []
            texts = others or _texts_into(command, masked[:index])
            releases += _released_by(twin, _entries_in(texts, values), values)
    return releases


def released_by_script(commands: Sequence[Command], values: CallValues) -> list[Release]:
    """Scripts are full of unknown programs and made-up passwords, so only a sure case counts."""
    releases: list[Release] = []
    for index, command in enumerate(commands):
        if (traffic := traffic_of(command)) and traffic.remote_hosts:
            code = code_of(command) if command.is_file else None
            texts = sent_strings(code) if code else _texts_into(command, commands[:index])
            releases += _released_by(
                command, list(filter(values.is_real, _entries_in(texts, values))), values
            )
    return releases


def _texts_into(command: Command, earlier: Sequence[Command]) -> list[str]:
    return [" ".join(source.texts) for source in (command, *command.feeders(), *_writers(command, earlier))]


def _released_by(command: Command, entries: Sequence[Entry], values: CallValues) -> list[Release]:
    traffic = traffic_of(command)
    if traffic:
        leaving = tuple(entry for entry in entries if not _is_address(entry, traffic))
    else:
        leaving = tuple(filter(values.is_real, entries))
    if not leaving:
        return []
    to_hosts = [Release(host, True, leaving) for host in traffic.remote_hosts] if traffic else []
    return to_hosts or [Release(command.program, False, leaving)]


def _writers(reader: Command, earlier: Sequence[Command]) -> list[Command]:
    """The commands of the same call that fill a file which the reader names."""
    named = " ".join(text for source in (reader, *reader.feeders()) for text in source.texts)
    writers = []
    for command in earlier:
        files = (*command.output_files, *(command.arguments if command.program == "tee" else ()))
        if any(name in named and not name.startswith(("/dev/", "-")) for name in files):
            writers += [command, *command.feeders()]
    return writers


def _is_address(entry: Entry, traffic: Traffic) -> bool:
    """A machine learns nothing from its own address, and `user@host` only looks like an email."""
    if entry.category == "ip":
        return traffic.remote_hosts == [entry.decoded]
    logins = (address.partition(":")[0] for address in traffic.addresses)
    return entry.category == "email" and entry.decoded in logins
