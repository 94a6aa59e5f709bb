"""Finds runs of words that could be one name."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pii.core.detect.models.lexicon import Grade, grade, is_known_name
from pii.core.detect.personal.name_words import is_given

# Thai, Hangul, kana and Han: written without spaces, so a name can touch digits and Latin letters.
_UNSPACED = "\u0e00-\u0e7f\u1100-\u11ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0d63"
# Long unbroken runs are encoded data, taken in large pieces so that none passes for a word or fills a cache.
WORD = re.compile(
    rf"[A-Za-z0-9+/]{{48,200}}+|(?:[^\W_{_UNSPACED}]{{1,40}}+|[{_MARKS}]){{1,12}}+|[{_UNSPACED}]{{1,200}}+"
)
_JOINER = re.compile(r" {1,2}|[-'’_]| ?\. ?| - ")
_BEFORE_IDENTIFIER = re.compile(r"(?:[\w)\]]\.|[_$%&\\]|::|->|</?|\b(?:class|def|new|import|struct|func) )\Z")
_AFTER_IDENTIFIER = re.compile(r"[_(\[]|::|\.[a-z_]| ?=|<\w+>|://|['’]t\b")
_ARGUMENTS = re.compile(r" \([a-z]\w*(?:, [a-z]\w*)*\) [{=]")
_IN_CALL = re.compile(r"(?<!TODO)(?<!FIXME)(?<=\w)\((?:[\w.]++, )*+\Z")
_IN_IMPORT = re.compile(r"\bimport [({]? ?(?:\w++, )*+\Z")
_LONGEST_LEAD = 100
_LONGEST_RUN = 8


class Word(NamedTuple):
    start: int
    end: int
    text: str
    grade: Grade


def words(text: str, start: int, end: int) -> Iterator[Word]:
    for match in WORD.finditer(text, start, end):
        yield Word(*match.span(), match[0], grade(match[0]))


def runs(text: str, found: Iterable[Word]) -> Iterator[list[Word]]:
    """Groups the words that only a space, a hyphen or the dot of an initial keeps apart."""
    run: list[Word] = []
    for word in found:
        if run and (len(run) == _LONGEST_RUN or not _joined(text, run[-1], word)):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _joined(text: str, first: Word, second: Word) -> bool:
    if Grade.CASELESS in (first.grade, second.grade) or not _JOINER.fullmatch(text, first.end, second.start):
        return False
    if (
        first.text.istitle()
        and second.text.islower()
        and second.grade != Grade.PARTICLE
        and not is_given(first.text)
    ):
        return False
    gap = text[first.end : second.start]
    if "." in gap:
        return len(first.text) == 1 or (gap == "." and first.grade == second.grade == Grade.UNCASED)
    return gap != " - "


def is_identifier(text: str, run: list[Word]) -> bool:
    """A name in code, such as `Widget` in `ui.Widget(`. A given name and a surname are a person anywhere."""
    first, last = run[0], run[-1]
    if len(run) > 1 and is_given(first.text) and last.grade >= Grade.RARE:
        return False
    before = text[max(first.start - 8, 0) : first.start]
    if _BEFORE_IDENTIFIER.search(before) or _AFTER_IDENTIFIER.match(text, last.end):
        return True
    if (
        len(run) == 1
        and not is_given(first.text)
        and (before.endswith(" = ") or _ARGUMENTS.match(text, last.end))
    ):
        return True
    if len(run) == 1 and _is_argument(text, first):
        return True
    in_path = before.endswith(("/", "@", "#", "-", "`")) or text.startswith(("/", "`"), last.end)
    return in_path and len(run) == 1 and not (first.grade == Grade.LIKELY and is_known_name(first.text))


def _is_argument(text: str, word: Word) -> bool:
    """Unquoted in an import, or in lower case in the brackets of a call."""
    lead = text[max(word.start - _LONGEST_LEAD, 0) : word.start].rpartition("\n")[2]
    in_call = word.text.islower() and _IN_CALL.search(lead) and text.startswith((",", ")"), word.end)
    return bool(in_call or _IN_IMPORT.search(lead))
