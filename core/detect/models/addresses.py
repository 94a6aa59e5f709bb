"""Turns the models' guesses into whole addresses, with no part left readable between the others."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pii.core.detect.models.context import is_everyday_english, is_in_english
from pii.core.detect.models.evidence import ADDRESS, OTHER, Evidence, regions
from pii.core.detect.models.lexicon import Grade, is_english, is_strange, screen
from pii.core.detect.models.words import Word, words
from pii.core.detect.personal.shapes import CAPITALISED
from pii.core.detect.vocabulary import word_list
from pii.core.spans import Span

RULE = "model.address"
_NEARBY = 160
_PART_FROM = 0.15
# What a data frame prints for a part that an address lacks.
_MISSING_PART = "nan"
_PAST_MISSING_PART = re.compile(rf"\n?,? {_MISSING_PART}\b(?:,?\s{{1,2}}(?:[A-Z][a-z]+ )?\d{{4,6}}\b)?")
_NUMBER = re.compile(r"\d{1,6}[A-Za-z]{0,2}|[A-Z]{1,2}\d[A-Z\d]?|\d[A-Z]\d")
# Within an address: spaces, commas, a unit's sign, and one line break with any quoting marks.
_GAP = re.compile(r"[-/'’]|[.)]?[ ,]{0,3}(?:\n[ \t,>?]{0,8})?[#(]?|,? [-–] |\. #")
_STREET_PART = rf"(?:{CAPITALISED}|\d{{1,5}}(?:st|nd|rd|th)?|[a-z]{{1,6}}\.(?= ))"
_STREET = rf"(?:(?:{_STREET_PART}|[a-z]{{1,3}})[.,]? ){{0,6}}?{_STREET_PART}"
_CORNER = re.compile(rf"\b(?:the )?corner of {_STREET}\.? (?:and|&) {_STREET}(?: {_STREET_PART}){{0,4}}")
_FIRST_STREET = re.compile(rf"(?:\b(?:at|to|on|of|for|from|near|outside)|[:?]) +({CAPITALISED}) and \Z")
_CORNER_SCORE = 0.8
_WORD_AND_NUMBER = re.compile(
    r" (?:at|on|to|of|for|from|near|outside) ((?P<name>[^\W\d_]{5,30}+)(?:-\w++)?"
    r"(?: [^\W\d_]{2,12}+\.?){0,2}? (?!(?:19|20)\d\d\b)\d{1,4}+[a-z]?)(?![\w%]|[-.,:]\d| \w{3,}s\b)"
)
_VERSION = re.compile(r" [12]?\d")
_BY_FORM = 0.6
_STREET_ENDING = re.compile(
    r"..(?:stra(?:ß|ss|at)e?|[^s]str|gasse|platz|laan|gatan?|gade|v[äe]gen|veien|vej|weg|katu|ntie)$"
)
_ONLY_STREETS = ("street", "avenue", "boulevard", "road", "apartment", "apt", "rue")
_ABBREVIATION = 4
_HOUSE_DIGITS = 3
_NOT_A_NUMBER_OF_A_HOUSE = re.compile(r"[:.,]\d|%| ?(?:ms|px|[kmg]b|bytes|am|pm)\b", re.IGNORECASE)


def find(text: str, evidence: Evidence, threshold: float) -> Iterator[Span]:
    guesses = evidence.guesses("privacy", "address") + evidence.guesses("names", "place")
    for start, end in regions(guesses, _NEARBY):
        parts = (word for word in words(text, start, end) if _can_be_part(text, word, evidence))
        for chain in _chains(text, parts):
            address = _trimmed(text, chain, evidence)
            if address and (score := _score(address, evidence)) >= threshold:
                yield Span(address[0].start, address[-1].end, "address", RULE, score)


def corners(text: str) -> Iterator[Span]:
    """`the corner of Elm Road and Mill Lane` names one spot by two streets."""
    for corner in _CORNER.finditer(text) if "corner of " in text else ():
        yield Span(*corner.span(), "address", RULE, _CORNER_SCORE)


def in_everyday_english(text: str) -> Iterator[Span]:
    """`pick me up from Brankova 68`. Products with a number after them are known words."""
    for street in _WORD_AND_NUMBER.finditer(text):
        name = street["name"].lower()
        is_known = not is_strange(name) or name in screen().things or name in word_list("model_eponyms")
        is_version = name.isascii() and _VERSION.fullmatch(text, street.end("name"), street.end())
        if not is_known and not is_version and is_everyday_english(text, *street.span(1)):
            yield Span(*street.span(1), "address", RULE, _BY_FORM)


def widened(text: str, addresses: Iterable[Span]) -> Iterator[Span]:
    """Those that follow a crossing street, or go on past a missing part."""
    for span in addresses:
        if text.endswith(" and ", 0, span.start):
            first_street = _FIRST_STREET.search(text, max(span.start - _NEARBY, 0), span.start)
            if first_street and not is_english(first_street[1]):
                yield span._replace(start=first_street.start(1))
        if rest := _PAST_MISSING_PART.match(text, span.end):
            yield span._replace(end=rest.end())


def is_street_word(word: str) -> bool:
    return word.lower() in word_list("model_streets") or bool(_STREET_ENDING.search(word))


@cache
def unmistakable_street_words() -> frozenset[str]:
    """Not `way`, `box` or `row`, which stand beside numbers in any program."""
    listed = word_list("model_streets")
    return frozenset(
        word for word in listed if word in _ONLY_STREETS or (len(word) > 2 and not is_english(word))
    )


def _guessed(word: Word, evidence: Evidence) -> float:
    if evidence.settled[word.start] == ADDRESS:
        return 1
    return evidence.score("privacy", word.start, word.end, "address")


def _is_number(word: Word) -> bool:
    return bool(_NUMBER.fullmatch(word.text))


def _can_be_part(text: str, word: Word, evidence: Evidence) -> bool:
    if evidence.settled[word.start] == OTHER:
        return False
    if _is_number(word):
        return not _NOT_A_NUMBER_OF_A_HOUSE.match(text, word.end)
    if word.grade or word.text.isupper() or is_street_word(word.text) or word.text == _MISSING_PART:
        return True
    return _guessed(word, evidence) >= _PART_FROM


def _chains(text: str, parts: Iterator[Word]) -> Iterator[list[Word]]:
    chain: list[Word] = []
    for word in parts:
        if chain and not _continues(text, chain[-1], word):
            yield chain
            chain = []
        chain.append(word)
    if chain:
        yield chain


def _continues(text: str, previous: Word, word: Word) -> bool:
    gap = _GAP.fullmatch(text, previous.end, word.start)
    ends_sentence = gap and gap[0].startswith(".") and len(previous.text) > _ABBREVIATION
    return bool(gap) and (not ends_sentence or is_street_word(previous.text))


def _trimmed(text: str, chain: list[Word], evidence: Evidence) -> list[Word]:
    """From the first word that speaks for an address to the last, with the numbers and names beside them."""
    telling = [at for at, word in enumerate(chain) if _is_telling(word, evidence)]
    if not telling:
        return []
    first, last = telling[0], telling[-1]
    while first > 0 and _leans_on(text, chain[first - 1], chain[first], evidence):
        first -= 1
    while last + 1 < len(chain) and _leans_on(text, chain[last + 1], chain[last], evidence):
        last += 1
    return _without_sentence(text, chain[first : last + 1])


def _without_sentence(text: str, address: list[Word]) -> list[Word]:
    """The large model runs on into the words around an address that has its capitals."""
    if not any(word.text.istitle() and word.text.isalpha() for word in address):
        return address
    english = is_in_english(text, address[0].start, address[-1].end)
    parts = [
        at
        for at, word in enumerate(address)
        if not (word.text.islower() and word.text.isalpha())
        or is_street_word(word.text)
        or (english and (word.text == _MISSING_PART or not is_english(word.text)))
        or (len(word.text) < _ABBREVIATION and text.startswith(".", word.end))
    ]
    return address[parts[0] : parts[-1] + 1]


def _is_telling(word: Word, evidence: Evidence) -> bool:
    if word.grade == Grade.PARTICLE:
        return is_street_word(word.text)
    if _guessed(word, evidence) >= _PART_FROM or word.text.lower() in word_list("places"):
        return True
    if is_street_word(word.text):
        return word.text[0].isupper() or not is_english(word.text)
    return evidence.score("names", word.start, word.end, "place") >= 0.5


def _leans_on(text: str, word: Word, inner: Word, evidence: Evidence) -> bool:
    gap = text[min(word.end, inner.end) : max(word.start, inner.start)]
    if _is_number(word):
        # On a line of its own, a postcode belongs; the start of a phone number does not.
        return "\n" not in gap or not re.match(r"[-. )]+\d", text[word.end : word.end + 3])
    if evidence.score("privacy", word.start, word.end, "person") >= 0.5:
        return False
    if word.text == _MISSING_PART or (is_street_word(word.text) and "\n" not in gap and "," not in gap):
        return True
    if word.text.isupper() and 1 < len(word.text) <= 3 and word.start > inner.start:
        return True
    if gap == " " and word.text.istitle() and (is_street_word(inner.text) or not is_english(word.text)):
        return True
    return word.grade > Grade.ORDINARY or word.text.lower() in screen().places


def _score(address: Sequence[Word], evidence: Evidence) -> float:
    """A town or a country alone is no address: it takes a street or a number."""
    score = max(_guessed(word, evidence) for word in address)
    if any(word.grade == Grade.CASELESS for word in address):
        return score if address[-1].end - address[0].start > 5 else 0
    numbered = any(map(_is_number, address))
    street = any(is_street_word(word.text) for word in address)
    named = any(word.grade > Grade.PARTICLE and len(word.text) > 1 for word in address)
    if numbered and street and len(address) > 2:
        place = evidence.score("names", address[0].start, address[-1].end, "place")
        return max(score**0.25, place if named else 0)
    if _is_street_without_type(address):
        return max(score, evidence.score("names", address[0].start, address[0].end, "place"))
    if numbered and named:
        return score**0.5 if len(address) > 3 else score
    return score**2 if street and named and len(address) > 1 else 0


def _is_street_without_type(address: Sequence[Word]) -> bool:
    """`Brankova 68`, but not `Frankfurt 68` or a year."""
    *name, number = address
    is_house = number.text.isdigit() and len(number.text) <= _HOUSE_DIGITS
    return (
        is_house
        and 0 < len(name) <= 2
        and all(word.grade >= Grade.RARE and word.text.lower() not in screen().places for word in name)
        and name[0].text.lower() not in word_list("model_eponyms")
    )
