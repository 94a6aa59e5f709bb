"""Restores file writes, edits and patches, and says which files they change."""

import os
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any

from pii.core.calls import Role, ToolCall
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.arguments import fill, rewrite, strings
from pii.core.restore.file_forms import FileForms, SavedFile
from pii.core.restore.refusal import Refusal
from pii.core.restore.values import CallValues
from pii.core.syntax.shell.changes import Change
from pii.core.syntax.shell.command import local_path
from pii.core.syntax.shell.edits import PATCH_HEADER, added_lines


def refuse_unknown(text: str, file: SavedFile, values: CallValues) -> None:
    for placeholder in dict.fromkeys(values.unknown(text)):
        if placeholder not in file.text:
            raise Refusal(
                "unknown-placeholder",
                f"{placeholder} stands for no known value, and writing it could replace real data. "
                "Read the source again and copy the placeholder exactly, or ask the user for the value.",
            )


class _File:
    def __init__(self, path: Path, values: CallValues, takes_cells: bool = False) -> None:
        self._takes_cells = takes_cells
        self._saved = SavedFile(path)
        self._values = values

    def restore(self, text: str, lead: str = "") -> str:
        """`lead` is the part of the line that comes before the text."""
        if not PLACEHOLDER.search(text):
            return text
        refuse_unknown(text, self._saved, self._values)
        # A notebook tool takes a cell's source, and encodes it itself.
        file = SavedFile(self._saved.path / "cell.py") if self._takes_cells else self._saved
        forms = FileForms(file, lead + text, self._values.lookup)
        whole = PLACEHOLDER.sub(
            lambda found: forms.form(found) if found.start() >= len(lead) else found[0], lead + text
        )
        return whole[len(lead) :]

    def restore_edits(self, node: Any, replaced: Set[str]) -> Any:
        """An edit can start in the middle of a quoted string, so its texts take their lead from the file."""
        if isinstance(node, list):
            return [self.restore_edits(item, replaced) for item in node]
        if not isinstance(node, Mapping):
            return rewrite(node, self.restore)
        old = next((text for key, text in node.items() if key in replaced and isinstance(text, str)), "")
        old, lead = self._locate(old) if old and any(map(PLACEHOLDER.search, strings(node))) else (old, "")
        restored = {}
        for key, item in node.items():
            if isinstance(item, str):
                item = old if key in replaced else self.restore(item, lead)
            else:
                item = self.restore_edits(item, replaced)
            restored[fill(key, self._values)] = item
        return restored

    def _locate(self, old: str) -> tuple[str, str]:
        candidates = (
            fill(old, self._values, lambda entry: entry.exact),
            self.restore(old),
            *(self.restore(old, quote) for quote in "\"'"),
            fill(old, self._values),
            old,
        )
        for candidate in candidates:
            if (start := self._saved.text.find(candidate)) >= 0:
                return candidate, self._saved.text[self._saved.text.rfind("\n", 0, start) + 1 : start]
        return candidates[0], ""


def restore_write(call: ToolCall, values: CallValues) -> tuple[dict[str, Any], list[Change]]:
    name = fill(str(call.arguments[call.subject]), values)
    path = local_path(name.removeprefix("@") if call.argument(Role.MENTION) else name, call.cwd)
    refuse_unknown("" if os.path.exists(path) else name, SavedFile(path), values)
    file = _File(path, values, takes_cells=Role.CELL in call.roles.values())
    replaced = {key for key, role in call.roles.items() if role is Role.REPLACED}
    rest = file.restore_edits({**call.arguments, call.subject: ""}, replaced)
    return {**rest, call.subject: name}, [Change(path, "\n".join(_new_texts(rest, replaced)))]


def _new_texts(node: Any, replaced: Set[str]) -> Iterator[str]:
    if isinstance(node, Mapping):
        node = [item for key, item in node.items() if key not in replaced]
    if isinstance(node, list):
        for item in node:
            yield from _new_texts(item, replaced)
    elif isinstance(node, str):
        yield node


def restore_patch(patch: str, cwd: Path, values: CallValues) -> tuple[str, list[Change]]:
    preamble, *parts = PATCH_HEADER.split(patch)
    pieces, changes = [preamble], []
    file = None
    for header, name, ending, body in zip(*(parts[index::4] for index in range(4)), strict=True):
        name = fill(name, values)
        path = local_path(name.strip(), cwd)
        file = file if file and "Move to" in header else _File(path, values)
        body = "\n".join(_restore_line(line, file) for line in body.split("\n"))
        pieces += [header, name, ending, body]
        changes.append(Change(path, added_lines(body)))
    return "".join(pieces), changes


def _restore_line(line: str, file: _File) -> str:
    """A value with line breaks gets the line's mark on each, and so cannot pass for a header."""
    mark = line[:1] if line[:1] in "+- " else ""
    return mark + file.restore(line[len(mark) :]).replace("\n", f"\n{mark or ' '}")
