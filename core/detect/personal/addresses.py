"""Grows a street or a postcode into the whole address, so that no part of it stays readable."""

import re
from collections.abc import Iterator

from pii.core.detect.fields import labels
from pii.core.detect.personal import name_words
from pii.core.detect.personal.everyday import is_everyday
from pii.core.detect.personal.shapes import AFTER, BEFORE, CAPITALISED, LETTER, POSTCODE, is_technical
from pii.core.detect.vocabulary import folded, is_ordinary, word_list
from pii.core.spans import Span

_HOUSE = r"\d{1,5}[A-Za-z]?(?:[/-]\d{1,4}[A-Za-z]?){0,2}"
_UNIT = (
    r"(?:(?i:apt|apartment|suite|ste|unit|flat|floor|fl|room|bldg|building|box|piano|lok|lokal|mieszkanie|m|piso|puerta|apto"
    r"|appt|bât|int|daire|kat|no|nr|d|кв|корп|д|стр)(?:\.? |[.:] ?)#?(?:\d[\dA-Za-z/-]{0,6}|[A-Z]\d{0,4})"
    r"|\([A-Z]{2}\)|#\d{1,5}[A-Z]?|\d{1,2}(?:st|nd|rd|th) (?i:floor)|\d{1,2}\.?[ºª°](?: ?[A-Z]\b)?)"
)
_LINK = r"(?:de|del|la|le|les|am|an|im|der|den|upon|on|sur|en|di|do|da|dos|nad|pod|u|an der)"
_BEFORE_PLACE = r"(?:St\.?[ -]|(?:gm|pow|woj)\. ?|gmina |powiat )"
_PLACE = rf"{_BEFORE_PLACE}?{CAPITALISED}(?: (?:{_LINK} ){{0,2}}{CAPITALISED}){{0,4}}"
_PART = re.compile(
    rf"(?P<gap>[ ]*+(?:\n[ ]*+)?, |,?[ ]*+\n[ ]*+| - | (?:in|w|we|à|te|em|en) |/| ++)"
    rf"(?:(?P<unit>{_UNIT})|(?P<postcode>{POSTCODE.pattern})|(?P<number>{_HOUSE})|(?P<place>{_PLACE})){AFTER}(?![:=(@]|\.[a-z])"
)
_TOWN_FIRST = rf"(?:\d\d-\d{{3}} |(?<=zam\. )|(?<= w )){_PLACE}(?: \(\d\d-\d{{3}}\))?(?:, |,? przy )"
_LEADING = re.compile(rf"{BEFORE}(?<![-+.:/$])(?:{_UNIT},? |{_HOUSE} |{_TOWN_FIRST})\Z")
_STREET = rf"(?:{LETTER}{{1,5}}\. ?)?{CAPITALISED}(?: (?:{LETTER}{{1,5}}\.? ){{0,2}}{CAPITALISED}){{0,3}}"
_AFTER_CUE = re.compile(
    rf"[:?]?\s*+(?:(?:at|in|on|is|to|w|we|na|przy|der|au|à|la|en|em|op)\s)*"
    rf"((?:{_HOUSE},? ){{1,2}}{_STREET}|(?:{_HOUSE} )?(?:{_STREET}, )?{_STREET},? {_HOUSE}){AFTER}"
)
_HAS_STREET = re.compile(r"\d{1,5}[A-Za-z]?,? [^\W\d]{2}.* |\D{4,40}(?<![A-Z]{2}) \d")
_STREET_BEFORE = re.compile(
    rf"{BEFORE}(?:(?:{_HOUSE}|{_UNIT}),?\s{_STREET}|{_STREET} {_HOUSE})(?:,? {_UNIT})?"
    rf"(?:(?:, |,? ?\n *){_PLACE}){{0,2}}(?:, |,? ?\n *| )\Z"
)
_POLISH_STREET = re.compile(r"(?:ul|al|os|pl)\. |[^\d\n]{4,30} \d{1,3}/\d")
_TOWN_BEFORE = re.compile(rf"{BEFORE}({_PLACE}), \Z")
_HOUSE_AFTER = re.compile(r" \d{1,3}[A-Za-z]?(?:/\d{1,3})?(?=[,.]\s|[,.]?$|\n| [-–+])")
_MOST_PARTS = 10


def after_cue(text: str, position: int) -> Iterator[Span]:
    street = _AFTER_CUE.match(text, position)
    # In `we moved to Nuxt 4`, the number is a version.
    if not street or street[1].rpartition(" ")[0].lower() in word_list("model_eponyms"):
        return
    if not any(word.isupper() or is_technical(word) for word in street[1].split() if word.isalpha()):
        yield Span(*street.span(1), "address", "address-cue", 0.8)


def whole(text: str, span: Span) -> Span:
    start = span.start
    before = max(start - 100, 0)
    if not _HAS_STREET.match(text, start, span.end) and (
        street := _STREET_BEFORE.search(text, before, start)
    ):
        start = street.start()
    for _ in range(2):
        if text.endswith(" ", 0, start) and (leading := _LEADING.search(text, max(start - 45, 0), start)):
            start = leading.start()
    town = _POLISH_STREET.match(text, start) and _TOWN_BEFORE.search(text, max(start - 45, 0), start)
    if town and not name_words.is_known(town[1].split()[0]) and not is_everyday(town[1].split()[0]):
        start = town.start()
    house = None if text[span.end - 1].isdigit() else _HOUSE_AFTER.match(text, span.end)
    span = span._replace(start=start, end=house.end() if house else span.end)
    return span._replace(end=_end_of_address(text, span))


def _end_of_address(text: str, span: Span) -> int:
    """Parts are read on while they could belong, and kept up to the last one that surely does."""
    end = position = span.end
    position += text.startswith((".,", ".\n", ". Apt", ". Suite"), position) or (
        text.startswith(". ", position)
        and text[position - 1].isdigit()
        and text[position + 2 :][:1].isdigit()
    )
    previous = "postcode" if re.search(r"\d\d-?\d{3}\Z", text[span.start : span.end]) else "street"
    doubts = int(text.startswith(".\n", span.end))
    for _ in range(_MOST_PARTS):
        part = _PART.match(text, position)
        if not part or doubts > 2 or (part["place"] and labels.is_label(part["place"].split()[0])):
            break
        kind = part.lastgroup or ""
        if _surely_belongs(part, previous if not doubts else ""):
            end, doubts = part.end(), 0
        elif kind == "number" and "," not in part["gap"]:
            break
        else:
            doubts += 1
        previous, position = kind, part.end()
    return end


def _ends_line(part: re.Match[str]) -> bool:
    return part.string[part.end() : part.end() + 1] in ("", "\n", ".") and " " not in part["place"]


def _surely_belongs(part: re.Match[str], previous: str) -> bool:
    same_line = "\n" not in part["gap"]
    if part["number"] or part["postcode"]:
        goes_on = re.match(r" \d|[ ,]?\d| [a-z]{3,}s\b", part.string[part.end() : part.end() + 12])
        is_year = re.fullmatch(r"(?:19|20)\d\d", part[0][len(part["gap"]) :]) and part["gap"] not in (
            " ",
            ", ",
        )
        is_house = part["gap"] in (" ", "/") and previous == "street"
        return is_house or (bool(part["postcode"]) and not goes_on and not is_year)
    if place := part["place"]:
        words = folded(place).split()
        if words[-1] in word_list("places") or "_".join(words[-2:]) in word_list("places"):
            return True
        is_state = len(place) == 2 and place.isupper() and previous != "street"
        is_town = not all(map(is_ordinary, words)) or (previous == "postcode" and len(place) > 2)
        return (
            bool(previous)
            and (is_state or is_town)
            and (same_line or previous in ("street", "unit") or _ends_line(part))
        )
    return True
