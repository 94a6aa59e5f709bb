"""Fits values into a patch: old lines as the file has them, new ones for where they will stand."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

from pii.core.restore.files import Place, TargetFile
from pii.core.restore.fitting import Fitter, Slot, filled
from pii.core.restore.refusal import NotInert
from pii.core.system.path_names import local_path

FILE_HEADER = re.compile(
    r"(?m)^[ \t]*\*\*\* (?P<action>Add|Update|Delete) File: *(?P<name>.*?)\r?$(?:\n[ \t]*\*\*\* Move to: .*)?"
    r"|^--- .*\n\+\+\+ (?:b/)?(?P<path>\S+).*"
)
_HUNK = re.compile(r"(?m)^@@ ?(?P<anchor>.*)|^(?:[ +-].*(?:\n|\Z)|\n)+")
_LINE = re.compile(r"(?m)^([ +-]|(?=\n))(.*)")


class _Lines:
    """Lines of a patch without their marks, as one text with its slots."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self.slots: list[Slot] = []
        self._origins: list[tuple[int, int, int]] = []

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def add(self, text: str, origin: int = -1, slots: Sequence[Slot] = ()) -> None:
        if origin >= 0:
            self._origins.append((self._length, self._length + len(text), origin))
        self.slots += [slot.moved(self._length - origin) for slot in slots]
        self._pieces.append(text)
        self._length += len(text)

    def in_patch(self, slots: Sequence[Slot]) -> Iterator[Slot]:
        for slot in slots:
            start, end, origin = self._origins[
                max(bisect_right(self._origins, slot.start, key=itemgetter(0)) - 1, 0)
            ]
            if not start <= slot.start < slot.end <= end:
                raise NotInert("in a string that goes on over other lines", slot.entry.placeholder)
            yield slot.moved(origin - start)


def fit_patch(patch: str, slots: Sequence[Slot], cwd: Path, fitter: Fitter) -> list[Slot]:
    """A value with line breaks gets the line's mark on each, and so cannot pass for a header."""
    fitted: list[Slot] = []
    for header, following in pairwise([*FILE_HEADER.finditer(patch), None]):
        assert header
        end = following.start() if following else len(patch)
        if _within(slots, header.end(), end):
            start, stop = header.span("name" if header["action"] else "path")
            name = filled(patch[start:stop], [slot.moved(-start) for slot in _within(slots, start, stop)])
            file = TargetFile(local_path(name.strip(), cwd), fitter)
            saved = "" if header["action"] == "Add" else file.saved.removesuffix("\n") + "\n"
            fitted += _in_file(file, saved, patch, list(_HUNK.finditer(patch, header.end() + 1, end)), slots)
    fitted.sort(key=itemgetter(0))
    rest = [slot for slot in slots if not _is_covered(fitted, slot)]
    return [_with_marks(patch, slot) for slot in sorted([*fitted, *rest], key=itemgetter(0))]


def _in_file(
    file: TargetFile, saved: str, patch: str, hunks: Sequence[re.Match[str]], slots: Sequence[Slot]
) -> Iterator[Slot]:
    new, done, searched = _Lines(), 0, 0
    for hunk in hunks:
        is_anchor = hunk["anchor"] is not None
        lines = [(" ", *hunk.span("anchor"))] if is_anchor else list(_marked_lines(patch, hunk))
        old = _Lines()
        for _, start, end in (line for line in lines if line[0] != "+"):
            old.add(patch[start:end] + "\n", start, _within(slots, start, end))
        place = _place(file, saved, old, searched)
        yield from old.in_patch(
            place.slots if place else [slot._replace(text=slot.entry.exact) for slot in old.slots]
        )
        if is_anchor:
            searched = place.start if place and old.text.strip() else searched
        elif place:
            new.add(saved[done : place.start])
            kept = iter(saved[place.start : place.end].split("\n"))
            for mark, start, end in lines:
                if mark == "+":
                    new.add(patch[start:end] + "\n", start, _within(slots, start, end))
                elif (line := next(kept, None)) is not None and mark != "-":
                    new.add(line + "\n")
            done = searched = saved.find("\n", place.end) + 1 or len(saved)
        else:
            for slot in (slot for mark, *span in lines if mark == "+" for slot in _within(slots, *span)):
                file.refuse_unless_inert(slot.entry)
    new.add(saved[done:])
    yield from new.in_patch(file.written(new.text, new.slots))


def _marked_lines(patch: str, hunk: re.Match[str]) -> Iterator[tuple[str, int, int]]:
    end = hunk.start() + len(hunk[0].rstrip("\n"))
    return ((line[1], *line.span(2)) for line in _LINE.finditer(patch, hunk.start(), end))


def _place(file: TargetFile, saved: str, old: _Lines, first: int) -> Place | None:
    """A hunk without old lines is added at the end."""
    if not old.text.strip():
        return Place(len(saved), len(saved), [])
    places = file.places(saved, old.text[:-1], old.slots, whole_lines=True)
    return next((place for place in places if place.start >= first), None)


def _within(slots: Sequence[Slot], start: int, end: int) -> Sequence[Slot]:
    return slots[bisect_left(slots, start, key=itemgetter(0)) : bisect_left(slots, end, key=itemgetter(0))]


def _is_covered(fitted: Sequence[Slot], slot: Slot) -> bool:
    index = bisect_right(fitted, slot.start, key=itemgetter(0))
    return bool(index) and slot.start < fitted[index - 1].end


def _with_marks(patch: str, slot: Slot) -> Slot:
    if "\n" not in slot.text:
        return slot
    mark = patch[patch.rfind("\n", 0, slot.start) + 1]
    return slot._replace(text=slot.text.replace("\n", f"\n{mark if mark in '+-' else ' '}"))
