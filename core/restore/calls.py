"""Puts values back into a call in the way that its kind of tool needs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pii.core.calls import Role, ToolCall, ToolKind
from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.restore.arguments import fill, fill_all, rewrite
from pii.core.restore.file_forms import SavedFile
from pii.core.restore.refusal import Refusal
from pii.core.restore.shell.quoting import restore_script
from pii.core.restore.values import CallValues
from pii.core.restore.writes import refuse_unknown, restore_patch, restore_write
from pii.core.syntax.literals import backslashed, glob_literal, is_json, regex_literal
from pii.core.syntax.shell.changes import Change, changes_of
from pii.core.syntax.shell.command import Command, Unparsable, local_path
from pii.core.syntax.shell.inline import code_of
from pii.core.syntax.shell.powershell import as_bash
from pii.core.syntax.shell.script import read_script
from pii.core.syntax.urls import URL, in_url


@dataclass(frozen=True, repr=False)
class Restored:
    arguments: Mapping[str, Any]
    commands: Sequence[Command] = ()
    changes: Sequence[Change] = ()
    written_commands: Sequence[Command] = ()
    """The same commands as the model wrote them."""
    is_outbound: bool = False


def restore(call: ToolCall, values: CallValues) -> Restored:
    if call.kind is ToolKind.SCREEN:
        return Restored(fill_all(call.arguments, values))
    if call.kind is ToolKind.READ:
        return Restored({fill(key, values): _search(call, key, values) for key in call.arguments})
    subject = call.arguments.get(call.subject)
    # A call without its subject is not the tool that we know by this name.
    if call.kind is ToolKind.OUTBOUND or not isinstance(subject, str):
        if subject and call.kind in (ToolKind.SHELL, ToolKind.POWERSHELL):
            raise Unparsable
        arguments = rewrite(call.arguments, lambda text: _outbound(text, values))
        return Restored(arguments, is_outbound=True)
    if call.kind is ToolKind.WRITE:
        arguments, changes = restore_write(call, values)
        return Restored(arguments, changes=changes)
    rest = fill_all({**call.arguments, call.subject: ""}, values)
    if call.kind is ToolKind.PATCH:
        patch, changes = restore_patch(subject, call.cwd, values)
        return Restored({**rest, call.subject: patch}, changes=changes)
    return _shell(call, subject, rest, values)


def _shell(call: ToolCall, source: str, rest: Mapping[str, Any], values: CallValues) -> Restored:
    cwd = local_path(str(call.argument(Role.FOLDER, rest) or "."), call.cwd)
    if call.kind is ToolKind.POWERSHELL:
        ready = _powershell(source, values)
        masked = commands = read_script(as_bash(ready), cwd).commands
    else:
        masked = commands = read_script(source, cwd).commands
        ready = restore_script(source, cwd, values)
    if call.kind is ToolKind.SHELL and ready != source:
        commands = read_script(ready, cwd).commands
    if len(commands) != len(masked):
        raise Unparsable
    changes = [change for pair in zip(masked, commands, strict=True) for change in _changes(*pair, values)]
    for change in changes:
        refuse_unknown(change.text, SavedFile(change.path), values)
    return Restored({**rest, call.subject: ready}, commands, changes, masked)


def _changes(written: Command, ready: Command, values: CallValues) -> list[Change]:
    """A script's files are told by the look of its strings, which a value's own `/` must not change."""
    code = code_of(written)
    if not (code and values.placed(values.without_home(code.text))):
        return list(changes_of(ready))
    return [
        replace(
            change, path=local_path(fill(str(change.path), values), ready.cwd), text=fill(change.text, values)
        )
        for change in changes_of(written)
    ]


def _powershell(source: str, values: CallValues) -> str:
    beyond_home = filter(None, map(values.lookup, PLACEHOLDER.findall(values.without_home(source))))
    if any(beyond_home) or not all(re.fullmatch(r"[\w.-]+", entry.decoded) for entry in values.restored):
        raise Refusal(
            "restore",
            "pii cannot quote values for PowerShell. Use bash, or write the value "
            "to a file that git ignores with the file tool and read it from there.",
        )
    return fill(source, values)


def _search(call: ToolCall, key: str, values: CallValues) -> Any:
    def form(entry: Entry) -> str:
        if call.roles.get(key) is Role.REGEX:
            return entry.exact if call.argument(Role.IS_LITERAL) else _either_form(entry)
        return glob_literal(entry.decoded) if call.roles.get(key) is Role.GLOB else entry.decoded

    return rewrite(call.arguments[key], lambda text: fill(text, values, form))


def _either_form(entry: Entry) -> str:
    exact, decoded = regex_literal(entry.exact), regex_literal(entry.decoded)
    return exact if exact == decoded else f"({exact}|{decoded})"


def _outbound(text: str, values: CallValues) -> str:
    """An argument can be a URL, or JSON within a string."""

    def encoded(found: re.Match[str]) -> str:
        return fill(found[0], values, lambda entry: in_url(entry.decoded, text[: found.start()]))

    if not PLACEHOLDER.search(text):
        return text
    if URL.fullmatch(text):
        return PLACEHOLDER.sub(encoded, text)
    return (
        fill(text, values, lambda entry: backslashed(entry.decoded)) if is_json(text) else fill(text, values)
    )
