"""After every detector has spoken: whole names, whole addresses, and a name's other mentions."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pii.core.detect.document import Document
from pii.core.detect.mentions import other_mentions
from pii.core.detect.personal import addresses, name_words
from pii.core.detect.personal.name_words import NAME_WORD, PARTICLE
from pii.core.detect.personal.shapes import UPPER
from pii.core.policy import Policy
from pii.core.spans import Span

_NEXT_PART = re.compile(rf"(?:-|\.? (?:[A-Z]\.? )?(?:{PARTICLE} ){{0,2}})({NAME_WORD})(?![:=(]|\.\w)")
_PREVIOUS_PART = re.compile(rf"(?<![\w'’-])({NAME_WORD})(?:-| (?:[A-Z]\.? )?(?:{PARTICLE} ){{0,2}})\Z")
# In `plan B. Ines agreed`, the letter ends a sentence, so a surname must follow it.
_INITIALS = re.compile(rf"(?<![\w.'’/-])(?:[{UPPER}]\. ?){{1,2}}\Z")
_BETWEEN_PARTS = {
    "person": re.compile(rf" (?:[^\W\diwzayeoи]\.? |{PARTICLE} ){{0,3}}|\. |-"),
    "address": re.compile(r"\.?(?:(?:,? |,? ?\n ?,? ?)[\w.'’#/-]{1,25}+){0,3}(?:,? |,? ?\n ?,? ?)"),
}
_AFTER_NAME = re.compile(
    r"(?:, | \(| [-–] | )(?P<birthdate>\d\d?[./-]\d\d?[./-](?:19\d\d|200\d))\b"
    # An identity number may stand before the phone.
    r"|(?:, [\d -]{11,13})?(?:, | \(| [-–] |:? )(?P<phone>[4-9]\d\d[ -]\d{3}[ -]\d{3})(?![ ,.-]?\d)"
    r"| (?P<address>(?!1[0-2]/|0\d/)\d{2,3}/\d{2,3}|\d{1,3}[a-zA-Z]/\d{1,3}|\d{1,3} m\.? ?\d{1,3})(?![\w/])"
)
_AT_A_PLACE = re.compile(r" (?:at|on|en|em|na|przy|på|(?:op|aan) de|in der|adres\w*) \Z")
_HOUSE = re.compile(r" (?P<address>\d{1,3}[a-z]?)(?=[.,](?:\s|$))")
_MOST_PARTS = 3


def completed(document: Document, spans: list[Span], policy: Policy) -> list[Span]:
    """`spans` are sorted and do not overlap. What is returned may overlap."""
    text = document.text
    grown = [_whole(text, span) for span in spans]
    mentions = [_whole(text, span) for span in other_mentions(document, grown, policy.masks("person"))]
    following = [span for span in _after_names(text, grown) if policy.masks(span.category)]
    return [*grown, *mentions, *following, *_joints(text, sorted(grown + mentions))]


def _after_names(text: str, spans: list[Span]) -> Iterator[Span]:
    """A name makes the number after it personal. With a house number, it was the name of a street."""
    for span in spans:
        if span.category != "person":
            continue
        is_a_place = _AT_A_PLACE.search(text, max(span.start - 12, 0), span.start)
        if number := _AFTER_NAME.match(text, span.end) or (is_a_place and _HOUSE.match(text, span.end)):
            category = number.lastgroup or ""
            found = Span(*number.span(category), category, f"{category}-after-name", span.score)
            if category != "address":
                yield found
            elif is_a_place or not name_words.is_given(text[span.start : span.end].split()[0]):
                yield addresses.whole(text, found._replace(start=span.start))


def _whole(text: str, span: Span) -> Span:
    if span.category == "address":
        return addresses.whole(text, span)
    return _whole_name(text, span) if span.category == "person" and text[span.start].isupper() else span


def _whole_name(text: str, span: Span) -> Span:
    start, end = span.start, span.end
    for _ in range(_MOST_PARTS):
        part = _NEXT_PART.match(text, end)
        if not part or not _is_part(part[1]) or (part[0][0] == "." and text[end - 2].isalpha()):
            break
        end = part.end()
    for _ in range(_MOST_PARTS if text[start - 1 : start] in (" ", "-") else 0):
        part = _PREVIOUS_PART.search(text, max(start - 40, 0), start)
        # Any word has a capital at the start of a sentence, so this side needs a name that we know.
        if not part or not (_is_part(part[1]) and (name_words.is_known(part[1], True) or part[0][-1] == "-")):
            break
        start = part.start()
    initials = text.endswith((".", ". "), 0, start) and _INITIALS.search(text, max(start - 12, 0), start)
    if initials and text[start:end].isalpha() and not name_words.is_given(text[start:end]):
        start = initials.start()
    return span if (start, end) == span[:2] else span._replace(start=start, end=end)


def _is_part(word: str) -> bool:
    return name_words.can_be_part(word) and (not word.isupper() or name_words.is_known(word))


def _joints(text: str, spans: list[Span]) -> Iterator[Span]:
    """Covers the initial between two parts of a name, and the town between two parts of an address."""
    for before, after in pairwise(spans):
        between = _BETWEEN_PARTS.get(before.category)
        if between and before.category == after.category and between.fullmatch(text, before.end, after.start):
            gap = text[before.end : after.start]
            is_prose = before.category == "address" and re.search(
                r"\b(?:and|or|to|from|is|und|et|oraz|i|do)\b|[a-z]{4}\. ", gap
            )
            if not is_prose and (gap != ". " or not text[before.end - 2].isalpha()):
                yield before._replace(end=after.end)
