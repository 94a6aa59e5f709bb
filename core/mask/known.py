"""Finds the vault's values where they recur. A text's words are looked up on disk, so nothing is loaded."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, count
from pathlib import Path

from pii.core.detect.document import Document
from pii.core.detect.secrets.copies import copies_of
from pii.core.detect.text.borders import stands_alone
from pii.core.detect.vocabulary import folded
from pii.core.hookspecs import hookimpl
from pii.core.mask import pieces
from pii.core.mask.strength import code_test, is_common, is_constant, is_name_in, is_strong, stands_as_data
from pii.core.placeholders import Entry
from pii.core.policy import CONTEXT_CATEGORIES
from pii.core.spans import Span
from pii.core.store.marks import Mark
from pii.core.store.vault import Vault
from pii.core.syntax.formats import written_forms

_ANY_PROJECT = "*"
# How a place must be spelled: the same letters and digits; those, up to the middle of a word; the same
# characters in any case; or the same characters, as data, in the same project.
_LOOSE, _COPY, _EXACT, _WEAK = range(4)
_ANCHOR, _LONG_NUMBER, _NEIGHBOURS = 6, 9, 4
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0010ffff"
_WORD = re.compile(rf"([A-Z]?[^\W\d_A-Z{_UNSPACED}]+|[A-Z]+(?![a-z])|\d+|[^\W_])")
_NAME_PART = re.compile(r"[^\s,._]{2,}")
_NUMBER = re.compile(r"\d+(?:[ ()./-]{1,2}\d+)*")
_UNESCAPED = re.compile(r"[ -$'-\[\]-~]*")
_NO_DIGIT = re.compile(r"\D+")
_WIDE_GAP = re.compile(r"[\W_]{5}")
_CELL = re.compile(r"""(?:[(+]+(?=\d))?\w(?:(?:[^\n\t,;|<>"']|, (?!')|'(?=\w))*\w)?""")
_PASSWORD_HASH = re.compile(r"[\w{}-]*\$[\w-]+\$\S{30,}")


def word_keys(text: str) -> tuple[list[bytes], list[int]]:
    """Each word without case and accents, and where in the text each starts and ends, in turn."""
    parts = _WORD.split(text)
    keys = folded("\0".join(parts[1::2])).encode(errors="replace").split(b"\0")
    return keys, list(accumulate(map(len, parts[:-1])))


def _plain(value: str) -> str:
    return value if _UNESCAPED.fullmatch(value) else Document(value).text


def _spelling(mode: int, key: bytes, text: str, project: str) -> str:
    if mode == _WEAK:
        # Two capitals are more often a country or a state than a name.
        word = text.title() if text.isupper() and len(text) > 2 else text
        return f"{project}\0{key.decode() if key.isdigit() else word}"
    return text.lower() if mode == _EXACT else key.hex()


def learn(vault: Vault, entries: Iterable[Entry], project: str) -> None:
    vault.marks.add(_marks(entries, project))


def create_index(vault: Vault) -> None:
    """Format 1 noted no project. Its weak values count as data in every one, so that none starts to leak."""
    vault.marks.create(lambda: _marks(vault.entries(), _ANY_PROJECT))


def _marks(entries: Iterable[Entry], project: str) -> dict[Mark, str]:
    forms = ((form, entry) for entry in entries for form in {entry.exact, entry.decoded})
    return {mark: it.placeholder for form, it in forms for mark in _marks_of(form, it.category, project)}


def _marks_of(value: str, category: str, project: str) -> Iterator[Mark]:
    # The user's own rules match everywhere by themselves, and must stop when they are taken away.
    if category == "custom" or (category in CONTEXT_CATEGORIES and category != "organization"):
        return
    for mode, form in _forms(value, category):
        keys, borders = word_keys(form)
        key = b"".join(keys)
        is_short_name = category == "person" and len(form) == 2 and form.isalpha() and form.istitle()
        if is_short_name or len(key) > (6 if key.isdigit() else 2):
            before, after = (borders[0], len(form) - borders[-1]) if mode in (_EXACT, _WEAK) else (0, 0)
            shape = len(key) << 24 | min(before, 255) << 16 | min(after, 255) << 8 | mode
            anchor = key[:_ANCHOR] if len(key) >= _ANCHOR else keys[0]
            yield Mark(anchor, shape, _spelling(mode, key, form, project))
    if category == "secret" and is_strong(value, category) and not _PASSWORD_HASH.fullmatch(value):
        yield from pieces.marks_of(value)


def _forms(value: str, category: str) -> Iterator[tuple[int, str]]:
    # A table holds thousands, and its letters and digits alone tell each one, however it is escaped.
    if _PASSWORD_HASH.fullmatch(value):
        yield from ((_EXACT, value), (_LOOSE, value))
        return
    # Restoring escapes a value for its file, and the agent then reads that file again.
    is_escaped = category == "secret" or "'" in value
    written = written_forms(value) if is_escaped else {value}
    written, value = written | set(map(_plain, written)), _plain(value)
    digits = _NO_DIGIT.sub("", value)
    is_short_number = len(digits) < _LONG_NUMBER and not any(map(str.isalpha, value))
    if not is_strong(value, category):
        yield from ((_WEAK, form) for form in written)
    elif category in ("secret", "ip", "location") or is_short_number:
        yield from ((_EXACT, form) for form in written)
    else:
        yield _LOOSE, value
    if category == "secret" and not is_common(value):
        yield from ((_COPY, copy) for copy in copies_of(value) if word_keys(copy)[0] != word_keys(value)[0])
    elif category == "phone" and not value.isdigit() and len(digits) > _LONG_NUMBER:
        # With and without the country's code.
        national = (digits[-10:], digits[-9:]) if len(digits) > 10 else ()
        yield from ((_LOOSE, form) for form in ("1" + digits, *national, *(f"0{it}" for it in national)))
    elif category == "person" and len(words := _NAME_PART.findall(value)) > 1:
        yield from ((_WEAK, word) for word in words if not word.islower())
        first, *middle, last = words
        orders = ((last, first, *middle), (*middle, last, first), (first, last), (last, first))
        yield from ((_LOOSE, form) for form in set(map(" ".join, orders)) if is_strong(form, category))


@dataclass(frozen=True)
class KnownValues:
    """A detector plugin. Without a `project` it finds only strong values."""

    vault: Vault
    project: Path | None

    @hookimpl
    def pii_detect(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [[*self._whole(each), *pieces.find(each.text, self.vault)] for each in documents]

    def _whole(self, document: Document) -> Iterator[Span]:
        text, places = document.text, self._candidates(document)
        weak, found = [], []
        for mark, (category, _) in self.vault.marks.held(places).items():
            mode = mark.shape & 255
            for start, end in places[mark]:
                if mode == _COPY or stands_alone(text, start, end):
                    found.append((start, end))
                    span = Span(start, end, category, "known-word" if mode == _WEAK else "known-value")
                    if mode == _WEAK:
                        weak.append(span)
                    else:
                        yield from _loosely(document, span) if mode == _LOOSE else [span]
        if weak:
            found += (run.span() for run in re.finditer(b"\1+", document.is_decided))
            yield from self._as_data(text, weak, sorted(set(found)))

    def _candidates(self, document: Document) -> dict[Mark, list[tuple[int, int]]]:
        text, is_decided = document.text, document.is_decided
        keys, borders = word_keys(text)
        stream, offsets = b"".join(keys), list(accumulate(map(len, keys), initial=0))
        windows = [stream[at : at + _ANCHOR] for at in offsets[:-1]]
        shapes = self.vault.marks.shapes({*windows, *(key for key in set(keys) if len(key) < _ANCHOR)})
        projects = (str(self.project), _ANY_PROJECT) if self.project else ()
        places = defaultdict(list)
        starts = {(at, it) for each in (windows, keys) for at, it in enumerate(each) if it in shapes}
        word_at = dict(zip(offsets, count())) if starts else {}
        for first, anchor in starts:
            for shape in shapes[anchor]:
                stop, mode = offsets[first] + (shape >> 24), shape & 255
                last = bisect_left(offsets, stop, first) if mode == _COPY else word_at.get(stop)
                if last is None or last == len(offsets):
                    continue
                start = max(borders[2 * first] - (shape >> 16 & 255), 0)
                end = min(borders[2 * last - 1] + (shape >> 8 & 255), len(text))
                if is_decided.find(0, start, end) < 0:
                    continue
                for project in projects if mode == _WEAK else ("",):
                    spelling = _spelling(mode, stream[offsets[first] : stop], text[start:end], project)
                    places[Mark(anchor, shape, spelling)].append((start, end))
        return places

    def _as_data(self, text: str, spans: Iterable[Span], found: list[tuple[int, int]]) -> Iterator[Span]:
        in_code = code_test(text)
        is_name = cache(lambda word: self.project and is_name_in(self.project, word))
        for span in spans:
            start, end, category, *_ = span
            value, at = text[start:end], bisect_left(found, (start, end))
            is_in_record = any(
                first != start
                and text.find("\n", min(first, start), max(first, start)) < 0
                and not is_common(text[first:last])
                for first, last in found[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
            )
            if (
                (not value[0].isdigit() or not re.search(r"[,;|\t\n]\d", value))
                and stands_as_data(text, start, end, category, is_in_record)
                and not in_code(start)
                and not (category == "secret" and is_name(value))
            ):
                yield span


def _loosely(document: Document, span: Span) -> Iterator[Span]:
    """The letters and digits are those of a value, which can be chance: `mark_price`, `[453, 11, 7076]`."""
    text, is_decided = document.text, document.is_decided
    start, end, category, *_ = span
    value = text[start:end]
    if _WIDE_GAP.search(value) and category != "url":
        return
    if not any(map(str.isalpha, value)):
        if not _NUMBER.fullmatch(value) or (value.isdigit() and is_constant(value)):
            return
        start -= text[start - 1 : start] == "(" and ")" in value
        start -= text[start - 1 : start] == "+"
    elif category in ("person", "organization") and value.isascii():
        is_written_as_name = " " in value and value[0].isupper() and value.split()[-1][0].isupper()
        if not is_written_as_name and all(map(is_common, _WORD.findall(value))):
            return
    # In `Marit Holm (marit.holm@…)`, the name also stands reordered. It must not join the two values.
    if start and is_decided[start - 1] and is_decided[start]:
        start = is_decided.find(0, start, end)
    if end < len(text) and is_decided[end - 1] and is_decided[end]:
        end = is_decided.rfind(0, 0, end)
    cells = _CELL.finditer(text, start, end) if start >= 0 else ()
    yield from (span._replace(start=cell.start(), end=cell.end()) for cell in cells)
