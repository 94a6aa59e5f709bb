"""Finds the values of tables in a result, and tells which column each place shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect.document import Document
from pii.core.detect.text.borders import stands_alone
from pii.core.detect.text.characters import plain_characters
from pii.core.detect.vocabulary import folded
from pii.core.mask.evidence.table import Table
from pii.core.mask.strength import is_common
from pii.core.spans import Span

_MOST = 0.8
_SEPARATOR = re.compile(r"[,;|│\t]")
_ESCAPE = re.compile(r"[\\%&]")


class _Place(NamedTuple):
    start: int
    end: int
    categories: set[str]
    """Of the columns that hold this text. A harmless one has the empty category."""
    is_sure: bool
    """A common word in another letter case may be just that word."""


class Values:
    def __init__(self) -> None:
        self._forms: dict[str, set[tuple[str, str]]] = defaultdict(set)

    def add(self, value: str, category: str) -> None:
        # Spelled as the normalised result would spell it.
        value = plain_characters(value)
        forms = {value, Document(value).text} if category and _ESCAPE.search(value) else {value}
        if category:
            # As a CSV or SQL string, as a number, and as a day without its time or as Python prints one.
            forms |= {value.replace('"', '""'), value.replace("'", "''")}
            forms |= {re.sub(r"\D", "", value)} if re.fullmatch(r"[-+(). \d]{9,}", value) else set()
            # A name as a slug, a file name or a login.
            forms |= {
                sign.join(folded(value).split()) for sign in "-._" if category == "person" and " " in value
            }
            forms |= {value.lstrip("0")} if value.isdigit() else set()
            if day := re.fullmatch(r"(\d{4})-0?(\d+)-0?(\d+)(?:[ T]00:00:00\S*)?", value):
                forms |= {value[:10], ", ".join(day.groups())}
        for form in forms:
            if len(form) > (2 if category and form.isdigit() else 1):
                self._forms[form.replace("İ", "i").lower()].add((form, category))

    def add_table(self, table: Table, categories: dict[str | int, str]) -> None:
        for label, values in table.columns.items():
            for value in values:
                self.add(value, categories.get(label, ""))
        for label, value, part in table.parts:
            category = categories.get(label, "")
            # A year of birth, a mail domain or `Street` on its own gives nobody away.
            is_much = 2 * len(part) >= len(value) > 7 and not value.lower().endswith(f"@{part.lower()}")
            if (
                (category and is_much)
                or (not category and label in categories)
                or (category == "person" and part[0].isupper())
            ):
                self.add(part, category)

    def spans(self, document: Document) -> Iterator[Span]:
        """With the empty category for a harmless value.

        A row's number can be another row's postcode. The values in its place on the other lines tell which.
        """
        for places in map(_believed, _by_position(document.text, self._places(document))):
            votes = Counter(category for place in places for category in place.categories)
            harmless = votes.pop("", 0)
            leader, count = max(votes.items(), key=lambda vote: vote[::-1], default=("", 0))
            is_harmless = harmless == len(places) > count
            for start, end, categories, _ in places:
                is_led = leader in categories or count >= _MOST * len(places)
                yield Span(
                    start, end, "" if is_harmless else leader if is_led else max(categories), "source-value"
                )

    def _places(self, document: Document) -> Iterator[_Place]:
        text, forms = document.text, list(self._forms)
        automaton = AhoCorasick(forms, implementation=Implementation.NoncontiguousNFA)
        found = automaton.find_matches_as_indexes(document.lowered, overlapping=True)
        read_to = 0
        for index, start, end in sorted(found, key=lambda match: (match[1], -match[2])):
            if end > read_to and stands_alone(text, start, end) and not _is_in_number(text, start, end):
                held = self._forms[forms[index]]
                sure = {each for form, each in held if _is_same(text[start:end], form, each)}
                if categories := sure or {each for _, each in held if each == "person"}:
                    yield _Place(start, end, categories, bool(sure))
                    read_to = end


def _believed(places: list[_Place]) -> list[_Place]:
    """`cook` is the customer Cook where other people stand in its place on the other lines."""
    people = sum(place.is_sure and "person" in place.categories for place in places)
    is_of_people = people > 1 and 2 * people >= len(places)
    return [place for place in places if place.is_sure or is_of_people]


def _is_same(written: str, value: str, category: str) -> bool:
    return written == value or written.isupper() or (category != "secret" and not is_common(written))


def _is_in_number(text: str, start: int, end: int) -> bool:
    around = text[max(start - 2, 0) : start] + "\0" + text[end : end + 2]
    return (
        end - start < 7 and text[start:end].isdigit() and bool(re.search(r"\w[-.]?\0|\0[-.:]?[1-9]", around))
    )


def _by_position(text: str, places: Iterator[_Place]) -> list[list[_Place]]:
    """Places are alike if as many cells stand before them on their lines, and the same punctuation."""
    groups = defaultdict(list)
    count = read_to = 0
    for place in places:
        _, is_new_line, gap = text[read_to : place.start].rpartition("\n")
        cells = len(_SEPARATOR.findall(gap))
        count, read_to = cells if is_new_line or not read_to else count + max(cells, 1), place.end
        groups[count, text[place.start].isdigit(), re.sub(r"[\d ]", "", gap)[-20:]].append(place)
    return list(groups.values())
