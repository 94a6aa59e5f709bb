"""Dates and organisations, which stay readable unless the policy asks for them."""

import re
from collections.abc import Iterator

from pii.core.detect.models.evidence import Evidence
from pii.core.detect.models.guesses import Reader
from pii.core.detect.models.words import words
from pii.core.spans import Span

DATE_CUE = re.compile(
    r"(?i)\b(?:(?:19|20)\d\d|\d\d?(?:st|nd|rd|th)|\d\d?[-/.]\d\d?[-/.]\d\d"
    r"|(?:jan|febr)uary|march|april|ju(?:ne|ly)|august|(?:septem|octo|novem|decem)ber)\b"
)
_SOURCES: tuple[tuple[Reader, str], ...] = (("privacy", "date"), ("names", "organization"))
_WIDEN = 20


def find(text: str, evidence: Evidence) -> Iterator[Span]:
    for reader, category in _SOURCES:
        for guess in evidence.guesses(reader, category):
            near = words(text, max(guess.start - _WIDEN, 0), guess.end + _WIDEN)
            whole = [word for word in near if word.start < guess.end and guess.start < word.end]
            if whole and (category != "date" or DATE_CUE.search(text, whole[0].start, whole[-1].end)):
                yield Span(whole[0].start, whole[-1].end, category, f"model.{category}", guess.score)
