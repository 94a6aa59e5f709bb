"""Puts values back into a call in the way that its kind of tool needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pii.core.calls import SHELLS, Role, ToolCall, ToolKind
from pii.core.placeholders import Entry
from pii.core.restore.arguments import fill, fill_all, rewrite, slots_in
from pii.core.restore.files import TargetFile
from pii.core.restore.fitting import Fitter, filled
from pii.core.restore.look_alikes import LOOK_ALIKE, refuse_look_alikes
from pii.core.restore.refusal import NotInert, Refusal
from pii.core.restore.shell.quoting import fit_script
from pii.core.restore.urls import in_url
from pii.core.restore.values import CallValues
from pii.core.restore.writes import restore_patch, restore_write
from pii.core.syntax.formats import formats
from pii.core.syntax.literals import glob_literal, is_json, regex_literal
from pii.core.syntax.shell.changes import Change, changes_of
from pii.core.syntax.shell.command import Command, Unparsable
from pii.core.syntax.shell.script import read_script
from pii.core.syntax.urls import URL
from pii.core.system.path_names import local_path

_OTHER_WAY_IN_SHELL = (
    "Pass it as a quoted argument of its own or in an environment variable, or write it with the file tool."
)
_OTHER_WAY_IN_FILE = (
    "Put the placeholder alone between double quotes, or write it to a `.json` or `.txt` file and read it "
    "from there. If neither will do, ask the user to type it in."
)


@dataclass(frozen=True, repr=False)
class Restored:
    arguments: Mapping[str, Any]
    commands: Sequence[Command] = ()
    changes: Sequence[Change] = ()
    written_commands: Sequence[Command] = ()
    """The same commands as the model wrote them."""
    is_outbound: bool = False


def restore(call: ToolCall, values: CallValues) -> Restored:
    try:
        return _restore(call, values)
    except NotInert as problem:
        other_way = _OTHER_WAY_IN_SHELL if call.kind in SHELLS else _OTHER_WAY_IN_FILE
        reason = f"The value of {problem.placeholder} cannot be made plain data {problem.where}. {other_way}"
        raise Refusal("restore", reason) from None


def _restore(call: ToolCall, values: CallValues) -> Restored:
    if call.kind is ToolKind.SCREEN:
        return Restored(fill_all(call.arguments, values))
    if call.kind is ToolKind.READ:
        return Restored({fill(key, values): _search(call, key, values) for key in call.arguments})
    subject = call.arguments.get(call.subject)
    # A call without its subject is not the tool that we know by this name.
    if call.kind is ToolKind.OUTBOUND or not isinstance(subject, str):
        if subject and call.kind in SHELLS:
            raise Unparsable
        arguments = rewrite(call.arguments, lambda text: _outbound(text, values))
        return Restored(arguments, is_outbound=True)
    if call.kind is ToolKind.WRITE:
        arguments, changes = restore_write(call, values)
        return Restored(arguments, changes=_with_values(changes, values))
    rest = fill_all({**call.arguments, call.subject: ""}, values)
    if call.kind is ToolKind.PATCH:
        patch, changes = restore_patch(subject, call.cwd, values)
        return Restored({**rest, call.subject: patch}, changes=_with_values(changes, values))
    return _shell(call, subject, rest, values)


def _shell(call: ToolCall, source: str, rest: Mapping[str, Any], values: CallValues) -> Restored:
    cwd = local_path(str(call.argument(Role.FOLDER, rest) or "."), call.cwd)
    language, slots = SHELLS[call.kind], slots_in(source, values)
    masked = read_script(source, cwd, language).commands
    ready = filled(source, fit_script(source, slots, language, cwd)) if slots else source
    commands = masked if ready == source else read_script(ready, cwd, language).commands
    if len(commands) != len(masked):
        raise Unparsable
    changes = [change for command in commands for change in changes_of(command)]
    for command in masked if LOOK_ALIKE.search(source) else ():
        written = [
            Change(local_path(fill(str(change.path), values), cwd), change.text)
            for change in changes_of(command)
            if LOOK_ALIKE.search(change.text)
        ]
        changes += _with_values(written, values)
    return Restored({**rest, call.subject: ready}, commands, changes, masked)


def _with_values(written: Sequence[Change], values: CallValues) -> list[Change]:
    """The rules get each value as itself, since they would not know it in the form that its file needs."""
    for change in written:
        refuse_look_alikes(change.text, TargetFile(change.path), values)
    return [replace(change, text=fill(change.text, values)) for change in written]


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

    slots = slots_in(text, values)
    if slots and URL.fullmatch(text):
        slots = [slot._replace(text=in_url(slot.entry, text, slot.start, slot.end)) for slot in slots]
    elif slots and is_json(text):
        slots = Fitter().fit(formats()["json"], text, slots)
    return filled(text, slots)
