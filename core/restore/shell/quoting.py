"""Puts values into a shell call so that each stays plain data, through every layer that reads it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path

from pii.core.placeholders import Entry
from pii.core.restore.described import described_in
from pii.core.restore.files import TargetFile
from pii.core.restore.fitting import Fitter, Slot, around
from pii.core.restore.patches import fit_patch
from pii.core.restore.refusal import NotInert
from pii.core.restore.shell import embedded, escapes
from pii.core.restore.shell.bash import shell_escapes
from pii.core.restore.shell.escapes import MARKER, Escape
from pii.core.restore.shell.powershell import argument_limits, powershell_escapes
from pii.core.spans import replaced
from pii.core.syntax.shell.changes import changes_of, written_files, written_text
from pii.core.syntax.shell.command import Command, Unparsable, with_feeders
from pii.core.syntax.shell.script import Script, read_script
from pii.core.syntax.shell.tree import Source

# The order in which the readers within one shell get a value.
_PARSED, _PRINTED, _USED = range(3)
_PATCHERS = ("apply_patch", "applypatch", "patch", "git")

_Layers = dict[tuple[int, int], list[Escape]]


def fitter_in(cwd: Path) -> Fitter:
    return Fitter(partial(fit_script, cwd=cwd, is_file=True))


def fit_script(
    source: str, slots: Sequence[Slot], language: str, cwd: Path, is_file: bool = False
) -> list[Slot]:
    """Each placeholder first becomes a marker of its own, which can be followed into nested programs."""
    by_marker = {escapes.marker(index): slot for index, slot in enumerate(slots)}
    texts = ((*slot[:2], slot.text if slot.is_saved else marker) for marker, slot in by_marker.items())
    # A script that another one writes has that one's markers in it.
    marked = replaced(source.replace("PII_SPOT_", "PII_SPOT-"), texts)
    script = read_script(marked, cwd, language)
    entries = {marker: slot.entry for marker, slot in by_marker.items()}
    layers: dict[str, _Layers] = defaultdict(lambda: defaultdict(list))
    requoted: dict[str, tuple[str, Escape]] = {}
    for place, marker, escape in _readers(script, entries, requoted):
        layers[marker][place].append(escape)
    if not layers.keys() >= set(MARKER.findall(marked)):
        raise Unparsable
    copied = set(MARKER.findall("\n".join(script.variables.copies)))
    limits = defaultdict[str, list[Escape]](list)
    for marker, limit in _limits(script, list(layers), is_file):
        limits[marker].append(limit)
    fitted: list[Slot] = []
    for marker in described_in(script.commands, MARKER):
        by_marker[marker] = by_marker[marker]._replace(text=entries[marker].placeholder)
    for marker, slot in by_marker.items():
        if fitted and slot.start < fitted[-1].end:
            continue
        ordered = [layers[marker][place] for place in sorted(layers[marker])]
        try:
            escapes.then(*limits[marker])(slot.text)
            if not slot.is_saved:
                slot = slot._replace(text=_through(slot.text, ordered, marker in copied))
            if marker in requoted:
                slot = _widened(slot, source, by_marker, ordered, *requoted[marker])
        except NotInert as problem:
            raise NotInert(problem.where, slot.entry.placeholder) from None
        fitted.append(slot)
    return fitted


def _widened(
    slot: Slot,
    source: str,
    slots: Mapping[str, Slot],
    layers: list[list[Escape]],
    old: str,
    into_file: Escape,
) -> Slot:
    """The slot over a whole string of a written file, which the call must spell out in one piece."""
    spelled = _through(old, [[each for each in layer if each is not into_file] for layer in layers], False)
    pieces, own = MARKER.split(spelled), [slots[marker] for marker in MARKER.findall(spelled)]
    start, end = slot.start - len(pieces[0]), own[-1].end + len(pieces[-1])
    if pieces != around(source, own, start, end):
        raise NotInert("between these quotes of the file")
    return slot._replace(start=start, end=end)


def _limits(script: Script, markers: list[str], is_file: bool) -> Iterator[tuple[str, Escape]]:
    """What a value must look like where the shell takes it further than pii follows."""
    yield from zip(embedded.carried(script.variables.split), repeat(escapes.unsplit))
    yield from zip(embedded.carried(script.variables.computed), repeat(escapes.number))
    if any(command.is_fed_by_any for command in script.commands):
        yield from zip(markers, repeat(escapes.plain))
    # A function's body was read before its arguments were known. Most files have functions that only print.
    if not is_file or any(depth > 1 for depth, _ in script.sources):
        calls = [
            " ".join(each.words) for each in script.commands if each.program in (*script.functions, "{}")
        ]
        yield from zip(MARKER.findall("\n".join(calls)), repeat(escapes.plain))
    for command in script.commands:
        yield from argument_limits(command)


def _through(value: str, layers: list[list[Escape]], copied: bool) -> str:
    """Escapes for the innermost reader first. The first layer is the shell that gets the call."""
    for layer in reversed(layers[1:]):
        forms = {escape(value) for escape in layer if not (copied and escape is escapes.pattern)} - {value}
        if len(forms) > 1 or (forms and copied):
            raise NotInert("in a variable that needs different quoting where it is used")
        value = forms.pop() if forms else value
    return layers[0][0](value)


def _readers(
    script: Script, entries: Mapping[str, Entry], requoted: dict[str, tuple[str, Escape]]
) -> Iterator[tuple[tuple[int, int], str, Escape]]:
    """Notes in `requoted` each string of a written file that needs other quotes, under its first marker."""
    for depth, source in script.sources:
        for marker, escape in (
            shell_escapes(source) if isinstance(source, Source) else powershell_escapes(source)
        ):
            yield (depth, _PARSED), marker, escape
    for command in script.commands:
        for marker, escape in embedded.printer_escapes(command):
            yield (command.depth, _PRINTED), marker, escape
        settled = set()
        for old, new in _into_files(command, entries):
            markers, escape = MARKER.findall(old), escapes.fixed(new)
            settled.update(markers)
            if old != markers[0]:
                requoted[markers[0]] = old, escape
            yield (command.depth, _USED), markers[0], escape
        for marker, escape in embedded.program_escapes(command, entries, settled):
            yield (command.depth, _USED), marker, escape


def _into_files(command: Command, entries: Mapping[str, Entry]) -> Iterator[tuple[str, str]]:
    """Each part with markers of what the command writes, and what the file must get for it."""
    is_patch = command.program in _PATCHERS
    text = (command.stdin or "\n".join(command.arguments) if is_patch else written_text(command)) or ""
    slots = [Slot.of(*match.span(), entries[match[0]]) for match in MARKER.finditer(text)]
    fitter = fitter_in(command.cwd)
    if slots and is_patch and any(change.text for change in changes_of(command)):
        yield from (
            (text[slot.start : slot.end], slot.text) for slot in fit_patch(text, slots, command.cwd, fitter)
        )
    elif slots and not is_patch:
        for path in written_files(command):
            fitted = TargetFile(path, fitter).written(text, slots, command.appends)
            yield from ((text[slot.start : slot.end], slot.text) for slot in fitted)
    elif any(it.has("replaces") for it in (with_feeders(command) if command.by_powershell else [command])):
        for change in changes_of(command):
            for marker in MARKER.findall(change.text):
                TargetFile(change.path, fitter).refuse_unless_inert(entries[marker])
