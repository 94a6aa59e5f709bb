"""Restores file writes, edits and patches, and says which files they change, in the model's words."""

import os
from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from pii.core.calls import Role, ToolCall
from pii.core.placeholders import WRITTEN
from pii.core.restore.arguments import fill, slots_in, strings
from pii.core.restore.files import Place, TargetFile
from pii.core.restore.fitting import Slot, filled
from pii.core.restore.look_alikes import refuse_look_alikes
from pii.core.restore.patches import fit_patch
from pii.core.restore.refusal import NotInert
from pii.core.restore.shell.quoting import fitter_in
from pii.core.restore.values import CallValues
from pii.core.spans import replaced
from pii.core.syntax.shell.changes import PATCH_HEADER, Change, added_lines
from pii.core.system.path_names import local_path


class _Write:
    """One call's texts for one file. Each edit is fitted into the file as the edits before it left it."""

    def __init__(self, call: ToolCall, path: Path, values: CallValues) -> None:
        self._call, self._values = call, values
        self._file = self._target = TargetFile(path, fitter_in(call.cwd))
        if Role.CELL in call.roles.values():
            # A notebook tool takes a cell's source, and encodes it itself.
            cell = "cell.md" if "markdown" in call.arguments.values() else "cell.py"
            self._target = TargetFile(path / cell, fitter_in(call.cwd))
        self._has_values = any(map(WRITTEN.search, strings({**call.arguments, call.subject: ""})))
        self._edited: str | None = None
        self.new_texts: list[str] = []

    def restore(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.restore(item) for item in node]
        if not isinstance(node, Mapping):
            return self._edit("", node)[1] if isinstance(node, str) else node
        old_key = next((key for key in node if self._call.roles.get(key) is Role.REPLACED), "")
        old = node[old_key] if isinstance(node.get(old_key), str) else ""
        restored = dict(node)
        for key, item in node.items():
            if key == self._call.subject and isinstance(item, str):
                restored[key] = fill(item, self._values)
            elif old and key != old_key and isinstance(item, str):
                restored[old_key], restored[key] = self._edit(old, item)
            elif key != old_key:
                restored[key] = self.restore(item)
        return restored

    def _edit(self, old: str, new: str) -> tuple[str, str]:
        self.new_texts.append(new)
        if old and self._has_values:
            return self._in_context(old, new)
        return old, filled(new, self._target.written(new, slots_in(new, self._values)))

    def _in_context(self, old: str, new: str) -> tuple[str, str]:
        text = self._file.saved if self._edited is None else self._edited
        slots = slots_in(new, self._values)
        places = self._file.places(text, old, slots_in(old, self._values))
        if not places:
            for slot in slots:
                self._file.refuse_unless_inert(slot.entry)
            return fill(old, self._values, lambda entry: entry.exact), filled(new, slots)
        edited = replaced(text, ((*place[:2], new) for place in places))
        growths = accumulate((len(new) - (place.end - place.start) for place in places), initial=0)
        starts = [place.start + growth for place, growth in zip(places, growths, strict=False)]
        fitted = self._file.written(edited, [slot.moved(start) for start in starts for slot in slots])
        self._edited = filled(edited, fitted)
        own = groupby(fitted, key=lambda slot: starts[bisect_left(starts, slot.end) - 1])
        by_start = {start: list(group) for start, group in own}
        pairs = {
            _widened(edited, old, place, start, start + len(new), by_start.get(start, []))
            for place, start in zip(places, starts, strict=True)
        }
        if slots and len(pairs) > 1:
            raise NotInert("in one edit of places that need different quoting", slots[0].entry.placeholder)
        return min(pairs)


def _widened(edited: str, old: str, place: Place, start: int, end: int, slots: list[Slot]) -> tuple[str, str]:
    """The old and the new text of one place. Both grow to take in quotes that have to change."""
    first, last = (min(start, slots[0].start), max(end, slots[-1].end)) if slots else (start, end)
    new = filled(edited[first:last], [slot.moved(-first) for slot in slots])
    return edited[first:start] + filled(old, place.slots) + edited[end:last], new


def restore_write(call: ToolCall, values: CallValues) -> tuple[dict[str, Any], list[Change]]:
    name = fill(str(call.arguments[call.subject]), values)
    path = local_path(name.removeprefix("@") if call.argument(Role.MENTION) else name, call.cwd)
    refuse_look_alikes("" if os.path.exists(path) else name, TargetFile(path), values)
    write = _Write(call, path, values)
    return write.restore(call.arguments), [Change(path, "\n".join(write.new_texts))]


def restore_patch(patch: str, cwd: Path, values: CallValues) -> tuple[str, list[Change]]:
    ready = filled(patch, fit_patch(patch, slots_in(patch, values), cwd, fitter_in(cwd)))
    parts, changes = PATCH_HEADER.split(patch), []
    for name, body in zip(parts[2::4], parts[4::4], strict=True):
        path = local_path(fill(name.strip(), values), cwd)
        changes.append(Change(path, added_lines(body)))
    return ready, changes
