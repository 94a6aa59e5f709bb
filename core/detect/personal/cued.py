"""Values that a few words before them give away: `born 4 March 1983`, `passport no. 548219736`."""

import re
from collections.abc import Callable, Iterator

from pii.core.detect.fields import labels
from pii.core.detect.personal import checks, shapes
from pii.core.detect.personal.clues import Clues, Cue
from pii.core.detect.personal.shapes import CAPITALISED
from pii.core.detect.vocabulary import is_ordinary, phrases
from pii.core.spans import Span

Shape = tuple[re.Pattern[str], Callable[[str], object]]

SHAPES: dict[str, Shape] = {
    "phone": (shapes.PHONE, shapes.is_phone),
    "account": (shapes.IDENTIFIER, shapes.is_identifier),
    "passport": (shapes.IDENTIFIER, shapes.is_identifier),
    "license": (shapes.IDENTIFIER, shapes.is_identifier),
    "vehicle": (shapes.PLATE, shapes.is_plate),
    "birthdate": (shapes.DATE, bool),
    "postcode": (shapes.POSTCODE, bool),
    "mac": (re.compile(r"(?i)\b[0-9a-f]{12}\b"), checks.device_mac),
    "card_code": (re.compile(r"(?<!\w)\d{3,4}(?![\w.-]\w)"), bool),
}
_PHRASES = {
    "organization": re.compile(rf" (?:the )?({CAPITALISED}(?:(?: | & | and | of )(?:{CAPITALISED}))*)"),
    "sensitive": re.compile(r" ((?:(?! and | but | in | on | since | last | at )[\w' -]){3,60})"),
}
# Words and plain punctuation only: brackets, quotes and operators mean code, and a full stop ends the matter.
_FILLER = re.compile(
    r"(?:[^\W\d_]{1,4}\.|[._]{3,}+|[^\W\d_]++|[ \t:#*°º№'’/–—-]"
    r"|[,?](?= )|\((?=[^\W\d])|(?<=[^\W\d])\)){0,16}+"
    r"(?:(?<=[:?])\s++)?"
)
_REACH = 50
_LONGEST_VALUE = 60
_NEXT_IN_LIST = re.compile(r"(?:, | / |; | (?:or|and|lub|oder|ou|albo) )")
# These also have everyday meanings, so they count only in capitals.
_ACRONYMS = phrases(
    "sin, tin, ein, pan, aba, rut, rg, nie, nif, cif, cui, nik, rib, nir, vat, cc, taj, cpr, avs, "
    "btw, nino, vin, cep, nss"
)
# After these, a number can be anything, so it has to be a long one and close by.
_VAGUE = phrases(
    "account, insurance, policy, card, cc, visa, routing, call, called, calling, ring, dial, sms, "
    "cell, portable, mobile, mob, kom, zip"
)


def find(clues: Clues) -> Iterator[Span]:
    text = clues.text
    for cue in clues.cues:
        if cue.kind in SHAPES:
            yield from _values_after(clues, cue)
        elif cue.kind in _PHRASES and (phrase := _PHRASES[cue.kind].match(text, cue.end)):
            yield Span(*phrase.span(1), cue.kind, f"{cue.kind}-cue")


def _values_after(clues: Clues, cue: Cue) -> Iterator[Span]:
    text = clues.text
    word = text[cue.start : cue.end]
    is_abbreviated = len(word) <= 5 and text.startswith(".", cue.end) and not is_ordinary(word)
    filler = _FILLER.match(text, cue.end + is_abbreviated, cue.end + _REACH)
    if not filler or (word.lower() in _ACRONYMS and not word.isupper() and not filler[0].startswith(":")):
        return
    pattern, fits = SHAPES[cue.kind]
    candidates = pattern.finditer(text, cue.end, filler.end() + _LONGEST_VALUE)
    value = next((each for each in candidates if each.start() > filler.end() + 1 or fits(each[0])), None)
    if not value or value.start() > filler.end() or clues.names_a_thing(value.start()):
        return
    if cue.kind == "phone" and text[value.start() - 1] in "-/" and value.start() - 1 > cue.end + 1:
        return
    words_between = len(text[cue.end : value.start()].split())
    if cue.kind in ("postcode", "card_code", "vehicle") and words_between > 2:
        return
    if word.lower() in _VAGUE and (
        words_between > 4
        or shapes.digit_count(value[0]) < (5 if word == "zip" else 7)
        or clues.is_a_time(*value.span())
    ):
        return
    for _ in range(4):
        # A label in capitals that a hyphen joins to the number is part of the value.
        start = cue.start if word.isupper() and text[cue.end : value.start()] == "-" else value.start()
        yield Span(start, value.end(), labels.category_of(cue.kind), f"{cue.kind}-cue")
        joint = _NEXT_IN_LIST.match(text, value.end())
        following = joint and pattern.match(text, joint.end())
        if not following or not fits(following[0]) or abs(len(following[0]) - len(value[0])) > 4:
            return
        if labels.is_label(following[0]):
            return
        value = following
