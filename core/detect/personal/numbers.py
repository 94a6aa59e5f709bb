"""Numbers without a label, which only their surroundings can tell from an order or serial number."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from pii.core.detect.document import Document
from pii.core.detect.personal import checks
from pii.core.detect.personal.clues import Clues
from pii.core.detect.personal.shapes import AFTER, DATE, digit_count
from pii.core.detect.rules import validator
from pii.core.detect.vocabulary import table
from pii.core.spans import Span

_NUMBER = re.compile(
    rf"(?=[\d(])(?<![A-Za-z0-9_/#=.-])(?<!\d[ ,])\(?\d++(?:(?:\) ?|[ .-])\d++){{0,10}}+{AFTER}"
)
_AMOUNT = re.compile(r"[.,]\d| ?(?:zł|PLN|EUR|USD|Kč|kr|Ft|TL|руб|[€$%元円원])")
# An IP address, and a Unix time before a date.
_NO_ONES = re.compile(r"\(?\d{1,3}(?:\.\d{1,3}){3}$|192\.168\.|1\d{9} \d")
# A rule with a lower score than this rests on a checksum or a shape that other numbers meet by chance.
_CERTAIN = 0.9
_LIKELY = 0.7
_IN_SLOT = re.compile(r"""(?<![^\W\d])([^\W\d]++)["' :=]{1,4}+(\d{8})""")
_ENOUGH = 8


def without_look_alikes(spans: list[Span], document: Document, clues: Clues) -> list[Span]:
    """One number in ten passes a checksum. In a column or a log's slot, the other nine show that."""
    kept = [span for span in spans if span.score >= _CERTAIN or not _is_a_things(span, clues)]
    bare = {
        span.start for span in kept if span.score < _CERTAIN and clues.text[span.start : span.end].isdigit()
    }
    if not bare:
        return kept
    slots = {number.start(2): number[1] for number in _IN_SLOT.finditer(clues.text)}
    slots |= {
        field.start: field.label
        for field in document.fields
        if field.cell and clues.text[field.start].isdigit()
    }
    numbers, passed = Counter(slots.values()), Counter(slots.get(start) for start in bare)
    by_chance = {slot for slot, count in numbers.items() if count >= _ENOUGH and passed[slot] * 3 < count}
    return [span for span in kept if span.start not in bare or slots.get(span.start) not in by_chance]


def _is_a_things(span: Span, clues: Clues) -> bool:
    """`transaction declined 4539…` is still a card: the surer the shape, the closer the word must be."""
    return clues.is_a_time(*span[:2]) or clues.names_a_thing(
        span.start, words_between=1 if span.score <= _LIKELY else 0
    )


def national(clues: Clues) -> Iterator[Span]:
    """In a Polish text, a number that is a valid Polish phone or tax number most likely is one."""
    for number in () if clues.is_all_english else _NUMBER.finditer(clues.text):
        if (
            not 8 <= len(number[0]) <= 34
            or _AMOUNT.match(clues.text, number.end())
            or _NO_ONES.match(number[0])
        ):
            continue
        countries = sorted(clues.countries_near(number.start()))
        if not countries or (DATE.match(number[0]) and not number[0].isdigit()) or digit_count(number[0]) < 8:
            continue
        if any(_is_identifier(number[0], country) for country in countries):
            yield Span(*number.span(), "account", "national-number", _LIKELY)
        elif any(checks.is_phone_in(number[0], country) for country in countries):
            yield Span(*number.span(), "phone", "national-phone", _LIKELY)


def local_shapes(clues: Clues) -> Iterator[Span]:
    """Plates, documents and streets whose shape is telling only in a text in their country's language."""
    for country, category, pattern in () if clues.is_all_english else _local_patterns():
        for start, end in clues.stretches(country):
            for found in pattern.finditer(clues.text, start, end):
                yield Span(*found.span(), category, f"national-{category}", _LIKELY)


@cache
def _local_patterns() -> list[tuple[str, str, re.Pattern[str]]]:
    return [
        (country, category, re.compile(rf"(?<![\w/#=.-])(?:{'|'.join(patterns)}){AFTER}"))
        for country, language in table("languages").items()
        for category, patterns in language.get("shapes", {}).items()
    ]


def _is_identifier(number: str, country: str) -> bool:
    language = table("languages")[country]
    schemes = language["checksums"]
    if any(re.fullmatch(form, number) for form in language.get("forms", ())):
        return True
    return digit_count(number) >= 9 and any(validator(f"stdnum.{scheme}")(number) for scheme in schemes)
