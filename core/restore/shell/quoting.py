"""Puts values into a shell call so that each stays plain data, through every layer that reads it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.restore.file_forms import FileForms, SavedFile
from pii.core.restore.refusal import Refusal
from pii.core.restore.shell import embedded, escapes
from pii.core.restore.shell.bash import shell_escapes
from pii.core.restore.shell.escapes import MARKER, Escape, NotInert
from pii.core.restore.values import CallValues
from pii.core.syntax.shell.changes import written_files, written_text
from pii.core.syntax.shell.command import Command, Unparsable
from pii.core.syntax.shell.script import Script, read_script

# The order in which the readers within one shell get a value.
_PARSED, _PRINTED, _USED = range(3)
_SHELL_SCRIPT = re.compile(r"#!.*\b(?:ba|z|da|k)?sh\b")


def restore_script(source: str, cwd: Path, values: CallValues) -> str:
    """Each placeholder first becomes a marker of its own, which can be followed into nested programs."""
    entries: dict[str, Entry] = {}

    def mark(match: re.Match[str]) -> str:
        if not (entry := values.lookup(match[0])):
            return match[0]
        marker = escapes.marker(len(entries))
        entries[marker] = entry
        return marker

    marked = PLACEHOLDER.sub(mark, source)
    if not entries:
        return source
    if MARKER.search(source):
        raise Unparsable
    texts = _escaped(marked, cwd, entries)
    return MARKER.sub(lambda match: texts[match[0]], marked)


def _escaped(marked: str, cwd: Path, entries: Mapping[str, Entry]) -> dict[str, str]:
    script = read_script(marked, cwd)
    layers: dict[str, dict[tuple[int, int], list[Escape]]] = defaultdict(lambda: defaultdict(list))
    for place, marker, escape in _readers(script, entries):
        layers[marker][place].append(escape)
    copied = set(MARKER.findall("\n".join(script.variables.copies)))
    limits = _limits(script, list(layers))
    texts = {}
    for marker, by_place in layers.items():
        entry = entries[marker]
        try:
            limits.get(marker, escapes.unchanged)(entry.decoded)
            texts[marker] = _through(
                entry.decoded, [by_place[place] for place in sorted(by_place)], marker in copied
            )
        except NotInert as problem:
            raise Refusal(
                "restore",
                f"The value of {entry.placeholder} cannot be made plain data {problem}. Pass it as a quoted "
                "argument of its own or in an environment variable, or write it with the file tool.",
            ) from None
    if not texts.keys() >= set(MARKER.findall(marked)):
        raise Unparsable
    return texts


def _limits(script: Script, markers: list[str]) -> dict[str, Escape]:
    """What a value must look like where the shell takes it further than pii follows."""
    limits = dict.fromkeys(embedded.carried(script.variables.split), escapes.unsplit)
    if any(command.is_fed_by_any for command in script.commands):
        limits |= dict.fromkeys(markers, escapes.plain)
    # A function's body was read before its arguments were known.
    calls = [" ".join(command.words) for command in script.commands if command.program in script.functions]
    limits |= dict.fromkeys(MARKER.findall("\n".join(calls)), escapes.plain)
    return limits | dict.fromkeys(embedded.carried(script.variables.computed), escapes.number)


def _through(value: str, layers: list[list[Escape]], copied: bool) -> str:
    """Escapes for the innermost reader first. The first layer is the shell that gets the call."""
    for layer in reversed(layers[1:]):
        forms = {escape(value) for escape in layer if not (copied and escape is escapes.pattern)} - {value}
        if len(forms) > 1 or (forms and copied):
            raise NotInert("in a variable that needs different quoting where it is used")
        value = forms.pop() if forms else value
    return layers[0][0](value)


def _readers(script: Script, entries: Mapping[str, Entry]) -> Iterator[tuple[tuple[int, int], str, Escape]]:
    for depth, source in script.sources:
        for marker, escape in shell_escapes(source):
            yield (depth, _PARSED), marker, escape
    for command in script.commands:
        for marker, escape in embedded.printer_escapes(command):
            yield (command.depth, _PRINTED), marker, escape
        into_files = list(_file_escapes(command, entries))
        for marker, escape in (*into_files, *embedded.program_escapes(command, {m for m, _ in into_files})):
            yield (command.depth, _USED), marker, escape


def _file_escapes(command: Command, entries: Mapping[str, Entry]) -> Iterator[tuple[str, Escape]]:
    text = written_text(command)
    if not (text and MARKER.search(text)):
        return
    for path in written_files(command):
        if path.suffix in (".sh", ".bash", ".zsh") or _SHELL_SCRIPT.match(text):
            forms = _escaped(text, command.cwd, entries)
            yield from ((marker, escapes.fixed(form)) for marker, form in forms.items())
            continue
        file = FileForms(SavedFile(path), text, entries.get)
        for match in MARKER.finditer(text):
            yield match[0], escapes.plain if file.is_code(match) else escapes.fixed(file.form(match))
