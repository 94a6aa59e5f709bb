"""Long numbers that no checksum or label gave away, where the large model finds them personal."""

import re
from collections.abc import Iterator

from pii.core.detect.fields import labels
from pii.core.detect.models.context import is_everyday_english, recent_cues
from pii.core.detect.models.evidence import Evidence, regions
from pii.core.detect.personal import checks
from pii.core.detect.personal.clues import Clues
from pii.core.spans import Span

RULE = "model.number"
_FEWEST_DIGITS = 6
_FEWEST_DIGITS_UNLABELLED = 7
_LONGEST = 42
_PERSONAL_KINDS = ("account", "phone", "passport", "license")
_NEARBY = 40
_GROUP = r"[A-Z]{0,6}\d[A-Z\d]*+"
# Only what follows a word and a space can be a number in a sentence.
_NUMBER = re.compile(
    r"(?<![^\s:#(])(?=.{0,8}\d)(?:[A-Z]{2,3}[ -])?[+(]{0,2}"
    rf"{_GROUP}(?:(?:[-./x]| ?[()] ?| ){_GROUP}){{0,12}}+(?![\w%]|[-:,/.]\w)"
)
_NOT_PERSONAL = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}(?: .*)?"  # dates
    r"|(?:19|20)\d\d(?:[- /](?:19|20)\d\d)+|(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?"  # years and stamps
    r"|\d+\.\d+(?:E-?\d+)?(?: [\d.]+)*|\d{1,3}(?:\.\d{1,4}){2,3}(?:/\d+)?"  # decimals, versions, IP addresses
    r"|[\dA-F]{8}-[\dA-F]{4}-.*|(?:CVE|GH|PR|RFC|ISO|PEP|CWE|SHA|MD5|UTF|IEEE)[ -].*"
    r"|\d(?: \d)+|\d+0000|\d*0-\d+000|0?12345[\d ]*"
    r"|1677721[56]|107374182[34]|214748364[78]|429496729[56]"  # the limits of integers
)
# As under the address in a signature.
_DIALLED = re.compile(r"[+(0]|\d+[-. ]\d+[-. ]\d")
# With a shorter first group and then threes, it is an amount.
_GROUPED = re.compile(r"(?!\d\d?(?: \d{3})+$)\d{2,5}(?: \d{2,7}){1,4}")
_BY_FORM = 0.6
_AFTER_LABEL = re.compile(r"[^\d\n]{0,32}")
_SENTENCE = re.compile(r"(?:[^\W\d_]+[.,:?!]?\s+){2}[(#]?\Z")


def candidates(clues: Clues, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """Each with the category that its label gives it, or none."""
    text = clues.text
    for number in _NUMBER.finditer(text, start, end):
        value = number[0]
        if not _FEWEST_DIGITS <= len(value) <= _LONGEST or _NOT_PERSONAL.fullmatch(value.lstrip("(")):
            continue
        if (digits := sum(map(str.isdigit, value))) < _FEWEST_DIGITS:
            continue
        series, space, _ = value.partition(" ")
        start = number.start() + (len(series) + 1 if space and labels.is_label(series) else 0)
        label = _label(clues, start)
        in_sentence = _SENTENCE.search(text[max(start - _NEARBY, 0) : start])
        is_dialled = (not start or text[start - 1] == "\n") and _DIALLED.match(value)
        could_be = label or ((in_sentence or is_dialled) and digits >= _FEWEST_DIGITS_UNLABELLED)
        if could_be and not clues.names_a_thing(start):
            yield start, number.end(), label


def _label(clues: Clues, position: int) -> str:
    for cue in reversed(recent_cues(clues, position)):
        if cue.kind in _PERSONAL_KINDS and _AFTER_LABEL.fullmatch(clues.text, cue.end, position):
            return labels.category_of(cue.kind)
    return ""


def in_everyday_english(clues: Clues, start: int, end: int) -> Iterator[Span]:
    """Between ordinary words, digits in groups are dialled, and those that pass Luhn's check are a card."""
    value = clues.text[start:end]
    category = "phone" if _GROUPED.fullmatch(value) else "account" if _is_card(value) else ""
    if category and is_everyday_english(clues.text, start, end):
        yield Span(start, end, category, RULE, _BY_FORM)


def _is_card(value: str) -> bool:
    return value.isdigit() and 12 <= len(value) <= 19 and checks.card(value)


def find(clues: Clues, evidence: Evidence) -> Iterator[Span]:
    for region in regions(evidence.guesses("privacy", "account", "phone"), _NEARBY):
        for start, end, label in candidates(clues, *region):
            account, phone = (evidence.score("privacy", start, end, kind) for kind in ("account", "phone"))
            score = min(account + phone, 1)
            category = label or ("phone" if phone > account else "account")
            yield Span(start, end, category, RULE, score**0.5 if label else score)
