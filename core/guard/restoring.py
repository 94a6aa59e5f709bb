"""Puts values back into a call in the way that its kind of tool needs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.arguments import fill, fill_all, rewrite
from pii.core.guard.file_forms import SavedFile
from pii.core.guard.ledger import Ledger
from pii.core.guard.literals import backslashed, glob_literal, is_json, regex_literal
from pii.core.guard.network import URL, in_url
from pii.core.guard.release import Release, released_by_shell, released_by_tool
from pii.core.guard.shell.changes import changes_of
from pii.core.guard.shell.command import Command, Unparsable, local_path
from pii.core.guard.shell.powershell import as_bash
from pii.core.guard.shell.quoting import restore_script
from pii.core.guard.shell.script import read_script
from pii.core.guard.verdicts import Change, Refusal
from pii.core.guard.writes import refuse_unknown, restore_patch, restore_write
from pii.core.placeholders import PLACEHOLDER, Entry


@dataclass(frozen=True, repr=False)
class Restored:
    arguments: Mapping[str, Any]
    commands: Sequence[Command] = ()
    changes: Sequence[Change] = ()
    releases: Sequence[Release] = ()


def restore(call: ToolCall, ledger: Ledger) -> Restored:
    if call.kind is ToolKind.SCREEN:
        return Restored(fill_all(call.arguments, ledger))
    if call.kind is ToolKind.READ:
        return Restored({fill(key, ledger): _search(call, key, ledger) for key in call.arguments})
    subject = call.arguments.get(call.subject)
    # A call without its subject is not the tool that we know by this name.
    if call.kind is ToolKind.OUTBOUND or not isinstance(subject, str):
        if subject and call.kind in (ToolKind.SHELL, ToolKind.POWERSHELL):
            raise Unparsable
        arguments = rewrite(call.arguments, lambda text: _outbound(text, ledger))
        return Restored(arguments, releases=released_by_tool(call, arguments, ledger))
    if call.kind is ToolKind.WRITE:
        arguments, changes = restore_write(call, ledger)
        return Restored(arguments, changes=changes)
    rest = fill_all({**call.arguments, call.subject: ""}, ledger)
    if call.kind is ToolKind.PATCH:
        patch, changes = restore_patch(subject, call.cwd, ledger)
        return Restored({**rest, call.subject: patch}, changes=changes)
    return _shell(call, subject, rest, ledger)


def _shell(call: ToolCall, source: str, rest: Mapping[str, Any], ledger: Ledger) -> Restored:
    cwd = local_path(str(rest.get("workdir") or "."), call.cwd)
    if call.kind is ToolKind.POWERSHELL:
        ready = _powershell(source, ledger)
        masked = commands = read_script(as_bash(ready), cwd).commands
    else:
        masked = commands = read_script(source, cwd).commands
        ready = restore_script(source, cwd, ledger)
    if call.kind is ToolKind.SHELL and ready != source:
        commands = read_script(ready, cwd).commands
    if len(commands) != len(masked):
        raise Unparsable
    changes = [change for command in commands for change in changes_of(command)]
    for change in changes:
        refuse_unknown(change.text, SavedFile(change.path), ledger)
    releases = released_by_shell(masked, commands, ledger)
    return Restored({**rest, call.subject: ready}, commands, changes, releases)


def _powershell(source: str, ledger: Ledger) -> str:
    beyond_home = filter(None, map(ledger.lookup, PLACEHOLDER.findall(ledger.without_home(source))))
    if any(beyond_home) or not all(re.fullmatch(r"[\w.-]+", entry.decoded) for entry in ledger.restored):
        raise Refusal(
            "restore",
            "pii cannot quote values for PowerShell. Use bash, or write the value "
            "to a file that git ignores with the file tool and read it from there.",
        )
    return fill(source, ledger)


def _search(call: ToolCall, key: str, ledger: Ledger) -> Any:
    def form(entry: Entry) -> str:
        if key == "pattern" and "grep" in call.name.lower():
            return entry.exact if call.arguments.get("literal") else _either_form(entry)
        return glob_literal(entry.decoded) if key in ("pattern", "glob", "include") else entry.decoded

    return rewrite(call.arguments[key], lambda text: fill(text, ledger, form))


def _either_form(entry: Entry) -> str:
    exact, decoded = regex_literal(entry.exact), regex_literal(entry.decoded)
    return exact if exact == decoded else f"({exact}|{decoded})"


def _outbound(text: str, ledger: Ledger) -> str:
    """An argument can be a URL, or JSON within a string."""

    def encoded(found: re.Match[str]) -> str:
        return fill(found[0], ledger, lambda entry: in_url(entry.decoded, text[: found.start()]))

    if not PLACEHOLDER.search(text):
        return text
    if URL.fullmatch(text):
        return PLACEHOLDER.sub(encoded, text)
    return (
        fill(text, ledger, lambda entry: backslashed(entry.decoded)) if is_json(text) else fill(text, ledger)
    )
