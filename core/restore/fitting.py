"""Writes values into a text so that the reader of its format gets exactly those values."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import NamedTuple

from pii.core.placeholders import Entry
from pii.core.restore.refusal import NotInert
from pii.core.restore.urls import in_url
from pii.core.spans import replaced
from pii.core.syntax.formats import Format, Style, format_named, formats
from pii.core.syntax.literals import after_backslash
from pii.core.syntax.shell.command import Unparsable
from pii.core.syntax.spots import CODE, Spot, Spots

INERT = re.compile(r"(?![ ~-])(?!.*(?:  |: | \Z))(?:[\w@.+:/=~ \xa1-\u2017\u2030-\U0010ffff-]|%[0-9A-F]{2})+")
"""A value that no common format takes for syntax."""

_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SHELLS = {"shell": "bash", "powershell": "powershell"}
_TRIMMED = re.compile(r"[\n\r]|\A\s|\s\Z")


class Slot(NamedTuple):
    """A placeholder, or a whole string around it, and the text that takes its place."""

    start: int
    end: int
    text: str
    entry: Entry
    is_saved: bool = False
    """Whether the file has `text` in this very spot, so that it needs no escaping."""

    @classmethod
    def of(cls, start: int, end: int, entry: Entry) -> "Slot":
        return cls(start, end, entry.decoded, entry)

    def moved(self, by: int) -> "Slot":
        return self._replace(start=self.start + by, end=self.end + by)


def filled(text: str, slots: Sequence[Slot]) -> str:
    return replaced(text, (slot[:3] for slot in slots))


def around(text: str, slots: Sequence[Slot], first: int = 0, last: int | None = None) -> list[str]:
    """What stands before, between and after the slots."""
    borders = [first, *(border for slot in slots for border in slot[:2]), last]
    return [text[start:end] for start, end in zip(borders[::2], borders[1::2], strict=True)]


class Fitter:
    def __init__(self, fit_shell: Callable[[str, Sequence[Slot], str], list[Slot]] | None = None) -> None:
        self._fit_shell = fit_shell
        self.spots = cache(Spots)

    def fit(self, format: Format, text: str, slots: Sequence[Slot]) -> list[Slot]:
        """Raises `NotInert` for a value that has no form in its spot."""
        if all(slot.is_saved for slot in slots):
            return list(slots)
        if format.name in _SHELLS and self._fit_shell:
            with suppress(Unparsable):
                return self._fit_shell(text, slots, _SHELLS[format.name])
        spots = self.spots(format, text)
        groups = groupby(slots, key=lambda slot: spots.at(slot.start, slot.end))
        return [slot for spot, group in groups for slot in self._in_spot(format, text, spot, list(group))]

    def _in_spot(self, format: Format, text: str, spot: Spot, slots: list[Slot]) -> list[Slot]:
        if spot.style.reread:
            return self.fit(formats()[spot.style.reread], text, slots)
        slots = self._for_content(format, text, spot, slots)
        if format.doubles_dollar and not text.startswith("#", spot.start):
            slots = [_escaped(slot, Style(double=r"\$"), "") for slot in slots]
        try:
            return _in_style(format, text, spot, slots)
        except NotInert:
            if requoted := _requoted(format, text, spot, slots):
                return [requoted]
            raise

    def _for_content(self, format: Format, text: str, spot: Spot, slots: list[Slot]) -> list[Slot]:
        """A string can hold another language or a URL, which gets the value first."""
        first, content = spot.content[0], _unescaped(text[slice(*spot.content)], spot)
        inner, is_sure = _held(format, text, spot, content)
        if inner:
            try:
                fitted = self.fit(inner, content, [slot.moved(-first) for slot in slots])
                if all(
                    text.startswith(content[slot.start : slot.end], first + slot.start) for slot in fitted
                ):
                    return [slot.moved(first) for slot in fitted]
                raise NotInert("between these quotes", slots[0].entry.placeholder)
            except NotInert:
                if is_sure:
                    raise
        first = first if spot.style.pattern or spot.style.node else 0
        return [
            slot if slot.is_saved else slot._replace(text=in_url(slot.entry, text, *slot[:2], first))
            for slot in slots
        ]


def _held(format: Format, text: str, spot: Spot, content: str) -> tuple[Format | None, bool]:
    """The format of the spot's content, and whether that is more than a guess."""
    if name := spot.style.holds or spot.holds:
        return format_named(name), bool(spot.style.holds)
    is_string = spot.content != (spot.start, spot.end) or spot.style.requote
    if not is_string:
        return None, False
    lead = text[max(spot.start - 500, 0) : spot.start]
    for before, name in format.holds.items():
        # A single word is no command line.
        if re.search(rf"(?:{before})\Z", lead) and (name != "shell" or " " in content):
            return formats()[name], True
    alike = (known for known in formats().values() if known.looks and re.match(known.looks, content))
    return next(alike, None), False


def _unescaped(content: str, spot: Spot) -> str:
    """The content with its quotes and line breaks as themselves, padded so that nothing moves."""
    escapes = {spot.style.escaped(sign, spot.closing): sign for sign in "\\\"'\n{}"}
    pattern = "|".join(re.escape(escape) for escape in escapes if len(escape) > 1) or "(?!)"
    return re.sub(pattern, lambda found: escapes[found[0]].rjust(len(found[0])), content)


def _escaped(slot: Slot, style: Style, closing: str) -> Slot:
    return slot if slot.is_saved else slot._replace(text=style.escaped(slot.text, closing))


def _in_style(format: Format, text: str, spot: Spot, slots: Sequence[Slot]) -> list[Slot]:
    style, (first, last) = spot.style, spot.content
    escaped = [_escaped(slot, style, spot.closing) for slot in slots]
    content = text[first:last]
    unknown = _spans(style.unknown, content)
    ending = spot.delimiter and rf"(?m:^[ \t]*{spot.delimiter}\b)"
    forbidden = _spans(
        "|".join(filter(None, (style.forbids, ending))),
        filled(content, [slot.moved(-first) for slot in escaped]),
    )
    grown = -first
    for slot, ready in zip(slots, escaped, strict=True):
        start = slot.start + grown
        grown += len(ready.text) - (slot.end - slot.start)
        if slot.is_saved:
            continue
        if _overlaps(unknown, slot.start - first, slot.end - first) and not INERT.fullmatch(slot.text):
            raise NotInert("at a spot whose quoting pii does not know", slot.entry.placeholder)
        if style.escaped("\\", "") != "\\" and after_backslash(text, slot.start):
            raise NotInert("after a backslash", slot.entry.placeholder)
        if (
            _overlaps(forbidden, start, slot.end + grown)
            or set(style.separators) & set(slot.text)
            or (style.trims and _TRIMMED.search(ready.text))
            or (not format.is_prose and _UNWRITABLE.search(ready.text))
        ):
            where = "outside a quoted string" if style is CODE else "in this kind of string or field"
            raise NotInert(where, slot.entry.placeholder)
    return escaped


def _spans(pattern: str, text: str) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer(pattern, text, re.DOTALL)] if pattern else []


def _overlaps(spans: Sequence[tuple[int, int]], start: int, end: int) -> bool:
    index = bisect_right(spans, start, key=lambda span: span[1])
    return index < len(spans) and spans[index][0] < end


def _requoted(format: Format, text: str, spot: Spot, slots: Sequence[Slot]) -> Slot | None:
    """The whole string in other quotes, if the rest of it means the same in them."""
    first, last = spot.content
    rest = "x".join(around(text, slots, first, last))
    if not spot.style.requote or re.search(spot.style.active or "(?!)", rest):
        return None
    plain = [slot._replace(text=slot.entry.decoded) if slot.is_saved else slot for slot in slots]
    whole = Slot(1, 2, filled(text[first:last], [slot.moved(-first) for slot in plain]), slots[0].entry)
    for quote in spot.style.requote:
        style = next(style for style in format.styles if style.quote == quote)
        with suppress(NotInert):
            [ready] = _in_style(format, f"{quote}x{quote}", Spot(style, 0, 3, (1, 2), quote), [whole])
            return Slot(spot.start, spot.end, quote + ready.text + quote, whole.entry)
    return None
