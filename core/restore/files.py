"""A file that gets values. What it holds shows where an edit lands, and how the values already stand."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pii.core.placeholders import NAME, Entry
from pii.core.restore.fitting import INERT, Fitter, Slot, around, filled
from pii.core.restore.refusal import NotInert
from pii.core.syntax.formats import Format, format_of, written_forms
from pii.core.system.text_files import text_at

# Each search reads the whole file.
_MOST_SEARCHES = 1000
_ANYWHERE = "while its spot in the file is unknown. Edit text that the file has, exactly as it stands there"


class Place(NamedTuple):
    """Where the file has a text that the model quotes."""

    start: int
    end: int
    slots: list[Slot]
    """That text's placeholders, each with the form that it has in the file."""


class TargetFile:
    def __init__(self, path: Path, fitter: Fitter | None = None) -> None:
        self.path = path
        self._fitter = fitter or Fitter()
        self._searches_left = _MOST_SEARCHES

    @cached_property
    def saved(self) -> str:
        return text_at(self.path)

    @cached_property
    def _lines(self) -> set[str]:
        return {line.strip() for line in self.saved.split("\n")} - {""}

    def written(self, text: str, slots: Sequence[Slot], appends: bool = False) -> list[Slot]:
        """`text` is all that the file will hold, or what it gains at its end."""
        if not slots:
            return []
        lead = self.saved if appends else ""
        text = lead + text
        format = format_of(self.path, text)
        slots = list(self._as_saved(text, _as_names(text, [slot.moved(len(lead)) for slot in slots])))
        slots = [self._as_it_stood(format, text, slot) for slot in slots]
        fitted = self._fitter.fit(format, text, slots)
        if fitted[0].start < len(lead):
            raise NotInert("in a string that the file has begun", fitted[0].entry.placeholder)
        return [slot.moved(-len(lead)) for slot in fitted]

    def refuse_unless_inert(self, entry: Entry) -> None:
        """For a value that may land anywhere in the file."""
        format, value = format_of(self.path, self.saved), entry.decoded
        is_harmless = format.is_prose or (format.name == "csv" and not re.search('[",\n]', value))
        if not (is_harmless or INERT.fullmatch(value)):
            raise NotInert(_ANYWHERE, entry.placeholder)

    def _as_saved(self, text: str, slots: Sequence[Slot]) -> Iterator[Slot]:
        """A line that the file has comes back byte for byte, also in a format that pii does not know."""
        for _, group in groupby(slots, key=_LineOf(text)):
            in_line = list(group)
            start = text.rfind("\n", 0, in_line[0].start) + 1
            end = found if (found := text.find("\n", start)) >= 0 else len(text)
            exact = [slot._replace(text=slot.entry.exact, is_saved=True) for slot in in_line]
            line = filled(text[start:end], [slot.moved(-start) for slot in exact])
            is_whole, grown = line.strip() in self._lines, -start
            for slot, saved in zip(in_line, exact, strict=True):
                grown += len(saved.text) - (slot.end - slot.start)
                is_saved = is_whole or (start < slot.start and self._starts_a_line(line, slot.end + grown))
                yield saved if is_saved else slot

    def _starts_a_line(self, line: str, value_end: int) -> bool:
        self._searches_left -= 1
        return self._searches_left >= 0 and "\n" + f"{line}\n"[: value_end + 1] in self._framed

    @cached_property
    def _framed(self) -> str:
        return f"\n{self.saved}\n"

    def _as_it_stood(self, format: Format, text: str, slot: Slot) -> Slot:
        """The exact text, where it is known to mean the value: in JSON, or in a like string of this file."""
        exact, as_it_stood = slot.entry.exact, slot._replace(text=slot.entry.exact, is_saved=True)
        if slot.is_saved or exact.isalpha():
            return slot
        spot = self._fitter.spots(format, text).at(slot.start, slot.end)
        if spot.content != slot[:2] or not (spot.style.node or spot.style.pattern):
            return slot
        with suppress(ValueError):
            if format.name == "json" and spot.closing and json.loads(f'"{exact}"') == slot.text:
                return as_it_stood
        self._searches_left -= 1
        if self._searches_left < 0 or (start := self.saved.find(exact)) < 0:
            return slot
        span = start, start + len(exact)
        there = self._fitter.spots(format, self.saved).at(*span)
        is_alike = (there.style, there.closing, there.content) == (spot.style, spot.closing, span)
        return as_it_stood if is_alike else slot

    def places(self, text: str, old: str, slots: Sequence[Slot], whole_lines: bool = False) -> list[Place]:
        """Every place of `old` in `text`, by the strictest comparison that finds one."""
        slots = _as_names(old, slots)
        exact = [slot._replace(text=slot.entry.exact) for slot in slots]
        frame = r"(?m)^(?:{})(?=\r?$)" if whole_lines else "{}"
        if found := list(re.finditer(frame.format(re.escape(filled(old, exact))), text)):
            return [Place(*match.span(), exact) for match in found]
        frame = r"(?m)^[ \t]*(?:{})[ \t]*(?=\r?$)" if whole_lines else "{}"
        forms = [_forms(slot, old) for slot in slots]
        for ranges, groups in ((slots, forms), _requoted(old, slots, forms)):
            first, *rest = map(_loosely, around(old, ranges))
            pattern = first + "".join(f"({group}){piece}" for group, piece in zip(groups, rest, strict=True))
            if found := list(re.finditer(frame.format(pattern), text)):
                return [Place(*match.span(), list(map(_in_form, ranges, match.groups()))) for match in found]
        return []


class _LineOf:
    """The end of each slot's line, for slots in order."""

    def __init__(self, text: str) -> None:
        self._text, self._end = text + "\n", -1

    def __call__(self, slot: Slot) -> int:
        self._end = self._end if slot.start < self._end else self._text.find("\n", slot.start)
        return self._end


def _as_names(text: str, slots: Sequence[Slot]) -> list[Slot]:
    """The words of a name that fills a string are one value, which keeps its escapes or gets new quotes."""
    joined: list[Slot] = []
    for index, slot in enumerate(slots):
        if joined and slot.start < joined[-1].end:
            continue
        quote, name = text[slot.start - 1 : slot.start], NAME.match(text, slot.start)
        if name and quote in ("'", '"') and text.startswith(quote, name.end()):
            words = [it.moved(-slot.start) for it in slots[index : index + name[0].count(" ") + 1]]
            if words[-1].end == len(name[0]):
                exact = filled(name[0], [it._replace(text=it.entry.exact) for it in words])
                slot = Slot.of(*name.span(), Entry(name[0], "person", exact, filled(name[0], words)))
        joined.append(slot)
    return joined


def _in_form(slot: Slot, form: str) -> Slot:
    return slot._replace(text=form)


def _forms(slot: Slot, old: str) -> str:
    """A pattern for the ways in which an earlier write may have put the value, or left its placeholder."""
    value = slot.entry.decoded
    forms = {*written_forms(value), slot.entry.exact, json.dumps(value)[1:-1], old[slot.start : slot.end]}
    return "|".join(map(re.escape, sorted(forms, key=lambda form: (-len(form), form))))


def _requoted(old: str, slots: Sequence[Slot], forms: Sequence[str]) -> tuple[list[Slot], list[str]]:
    """The model remembers its own quotes, where an earlier write may have put others."""
    ranges = []
    for slot in slots:
        is_quoted = slot.start and old[slot.start - 1] + old[slot.end : slot.end + 1] in ("''", '""')
        ranges.append(slot._replace(start=slot.start - 1, end=slot.end + 1) if is_quoted else slot)
    return ranges, [f"'(?:{form})'|\"(?:{form})\"|{form}" for form in forms]


def _loosely(text: str) -> str:
    """Hosts overlook indentation and line endings."""
    return r"[ \t\r]*+\n[ \t]*+".join(map(re.escape, re.split(r"(?<![ \t\r])[ \t\r]*\n[ \t]*", text)))
