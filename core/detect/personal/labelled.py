"""Values that the name of their field or column gives away."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from pii.core.detect.document import Document, Field
from pii.core.detect.fields import labels
from pii.core.detect.personal import checks, name_words, shapes
from pii.core.detect.personal.cued import SHAPES
from pii.core.detect.personal.shapes import CAPITALISED
from pii.core.detect.vocabulary import FIRST_CJK, is_ordinary, word_list
from pii.core.spans import Span

_DOUBTFUL_NAMES = ("persons_name", "role", "maybe_name")
_ABOUT_A_PERSON = frozenset(("name", "email", "phone", "birthdate", "street", "postcode", "passport"))
_GUESS = 0.7
_RECORD_REACH = 150
_NEXT_FIELD = 60
_LONGEST_VALUE = 200
_CELLS_TO_JUDGE_BY = 200
_CODE = re.compile(r"[={}%<>\[\]$*|\\]|\w\(|^[(@&!]|^[\w.]*[_.][\w.]*[a-z]$|://|^[a-z]+[A-Z]\w*$")
_MACHINE_ADDRESS = re.compile(r"\d:\d|\w:\w|@|0x|\d\.\d+\.\d|^/|\.\w{2,4}(?:$|[ :/])|^\S+$")
_NAME_IN_VALUE = re.compile(
    r'(?:(?:Mrs?|Ms|Dr|Prof)\.? )?(.+?)(?= ?[<(\["。、]|,(?=[^ ])| - |[,;] \S*[\d@]|[.,] .{25}|$)', re.DOTALL
)
_NAME = rf"{CAPITALISED}\.?(?: (?:[a-z]{{2,3}} ){{0,2}}{CAPITALISED}){{0,5}}"
_NAME_TO_DELIMITER = re.compile(rf"{_NAME}(?=[,;)}}\]])")
_NAME_AMID = re.compile(rf"(?:<[^<>]*+>|(?:Mrs?|Ms|Dr|Prof)\.? |[^\w<{{$%])*+({_NAME})(?![.(]\w)")
_DEGREES = re.compile(
    r"""-?\d{1,3}[.,]\d{3,}(?:[,;\s]++-?\d{1,4}+(?:\.\d++)?)*+|\d{1,3}(?:°| deg) ?\d[\d.'′"″ ]++[NSEW]"""
)
_SCALED_DEGREES = re.compile(r"-?\d{6,10}")
_NAME_PART = re.compile(r"(?<![^^~|])[^\W\d][^^~\d]*+")
_MISTYPED_EMAIL = re.compile(
    r"(?!smtp|imap|mail|self\.|this\.)([^\W\d][\w.+-]+?)"
    r"(?: ?@@? ?[a-z][\w.,-]*+(?: \w{2,3})?|[.#2][a-z]++\.(?:com|net|org|de|fr|pl|es|it|nl|ru|uk))"
)
_BIRTH_NUMBER = re.compile(r"(?:19|20)\d\d(?:-\d\d)?|\d{5,6}|-?\d{8,13}")
_DATE_CALL = re.compile(r"""(?:new )?[\w.]{4,30}+\(["']?(\d{4}[-, ]+\d\d?[-, ]+\d\d?)""")
_CALL = re.compile(r"[\w.]++\(")
_FULL_STOP = re.compile(r"(?<=\w{5})\.(?: |$)|。|; (?=[^\W\d])")
_PART_OF_CJK_ADDRESS = re.compile(r"[\d省市区區县縣県都府镇鎮乡町村路街道巷号號楼樓시군구동읍면로길]")
_FREE_TEXT = ("organization", "occupation", "demographic", "sensitive", "title")


def find(document: Document, by_shape: list[Span]) -> Iterator[Span]:
    text = document.text
    kinded = [(field, kind) for field in document.fields if (kind := labels.kind_of(field.label))]
    record = _Record(text, kinded, by_shape)
    for field, kind in kinded:
        for start, end in _ranges(text, field, kind, record):
            # One word under `name` may be a product's, so it does not spread.
            score = _GUESS if kind in ("role", "maybe_name") and text[start:end].isalpha() else 1.0
            yield Span(start, end, labels.category_of(kind), f"{kind}-field", score)


def _ranges(text: str, field: Field, kind: str, record: "_Record") -> list[tuple[int, int]]:
    if kind in SHAPES:
        return _shaped(text, field, kind)
    if kind == "name" or kind in _DOUBTFUL_NAMES:
        return _name(text, field, kind, record)
    if kind == "email":
        return _mistyped_email(text, field)
    if labels.category_of(kind) in ("", "secret"):
        return []
    field = field if field.quoted or field.cell else _to_end_of_sentence(text, field)
    return [(field.start, field.end)] if _is_value(text, field, kind, record) else []


def _mistyped_email(text: str, field: Field) -> list[tuple[int, int]]:
    found = _MISTYPED_EMAIL.fullmatch(text, field.start, min(field.end, field.start + _LONGEST_VALUE))
    is_own = found and checks.own_login(found[1]) and checks.email(found[0].replace(",", ".").strip("."))
    return [(field.start, field.end)] if is_own else []


class _Record:
    """What stands around a field: other personal values, and the rest of its column."""

    def __init__(self, text: str, kinded: list[tuple[Field, str]], by_shape: list[Span]) -> None:
        self._positions = sorted(
            [span.start for span in by_shape if span.category in ("email", "phone", "account", "address")]
            + [
                field.start
                for field, kind in kinded
                if kind in _ABOUT_A_PERSON and (field.cell or text[field.start] in "+(0123456789")
            ]
        )
        self._beside_a_name = {
            field
            for pair in pairwise(kinded)
            for (field, kind), (other, other_kind) in (pair, pair[::-1])
            if kind == "maybe_name" and other_kind == "name" and abs(field.start - other.start) < _NEXT_FIELD
        }
        self._cells: Counter[str] = Counter()
        self._names: Counter[str] = Counter()
        for field, kind in kinded:
            if field.cell and kind in _DOUBTFUL_NAMES and self._cells[field.label] < _CELLS_TO_JUDGE_BY:
                value = text[field.start : field.end]
                self._cells[field.label] += 1
                self._names[field.label] += name_words.likelihood(value) == 2 or _is_plain_first_name(value)

    def is_personal(self, field: Field) -> bool:
        index = bisect_left(self._positions, field.start - _RECORD_REACH)
        near = self._positions[index : index + 2]
        return any(position != field.start and position < field.end + _RECORD_REACH for position in near)

    def is_beside_a_name(self, field: Field) -> bool:
        """`given` or `name`, next to `surname`."""
        return field in self._beside_a_name

    def is_column_of_names(self, field: Field) -> bool:
        return field.cell and self._names[field.label] * 4 >= max(self._cells[field.label], 1)


def _is_plain_first_name(value: str) -> bool:
    return value.istitle() and name_words.is_plain_first_name(value)


def _shaped(text: str, field: Field, kind: str) -> list[tuple[int, int]]:
    pattern, fits = SHAPES[kind]
    value = text[field.start : min(field.end, field.start + _LONGEST_VALUE)]
    if kind == "birthdate" and _BIRTH_NUMBER.fullmatch(value):
        return [(field.start, field.end)]
    if kind == "birthdate" and (call := _DATE_CALL.match(text, field.start)):
        return [call.span(1)]
    if pattern.fullmatch(value) and fits(value):
        return [(field.start, field.start + len(value))]
    if _CODE.search(value) and not value.startswith("("):
        return []
    is_exact = field.quoted or field.cell
    found = [
        each
        for each in pattern.finditer(value.upper() if is_exact and value.isascii() else value)
        if fits(each[0])
    ]
    if not found and field.cell and kind != "mac" and shapes.digit_count(value) >= 4 and len(value) < 30:
        return [(field.start, field.end)]
    if not found or found[0].start() > (20 if is_exact else 6):
        return []
    return [
        (field.start + each.start(), field.start + each.end()) for each in (found if is_exact else found[:1])
    ]


def _name(text: str, field: Field, kind: str, record: _Record) -> list[tuple[int, int]]:
    # Without quotes, a pair's value ends at the first space.
    if not (field.quoted or field.cell) and (name := _NAME_TO_DELIMITER.match(text, field.start)):
        field = field._replace(end=max(field.end, name.end()))
    whole = text[field.start : min(field.end, field.start + _LONGEST_VALUE)]
    if "^" in whole and (kind == "name" or (kind != "role" and whole.replace("^", "").isalpha())):
        parts = list(_NAME_PART.finditer(whole))[:3]
        return [(field.start + part.start(), field.start + part.end()) for part in parts]
    if kind == "name" and field.cell and whole.isalpha() and whole.istitle():
        is_stand_in = whole.lower() in word_list("stand_ins") or whole in ("Unknown", "String", "Text")
        return [] if is_stand_in or name_words.has_label(whole) else [(field.start, field.end)]
    if not (field.quoted or field.cell) and (
        _CALL.match(whole) or whole.lower().split(",")[0] == field.label
    ):
        return []
    found = _NAME_IN_VALUE.match(whole)
    value = found[1].rstrip(" .,") if found else ""
    if found and _is_name(value.replace("+", " ").replace("''", "'"), field, kind, record):
        return [(field.start + found.start(1), field.start + found.start(1) + len(value))]
    if name_words.has_label(whole):
        return []
    # The name has something around it: markup, a note, a stray character.
    inner = _NAME_AMID.match(whole) if field.quoted or field.cell or " " in whole else None
    is_sure = kind in ("name", "persons_name") or record.is_column_of_names(field)
    if inner and name_words.likelihood(inner[1]) >= (1 if is_sure else 2):
        return [(field.start + inner.start(1), field.start + inner.end(1))]
    return []


def _is_name(value: str, field: Field, kind: str, record: _Record) -> bool:
    is_data = field.quoted or field.cell
    if kind == "name" or record.is_column_of_names(field):
        is_variable = value.islower() and not field.cell and not name_words.likelihood(value)
        is_word = is_variable and (not is_data or is_ordinary(value))
        return name_words.is_name_shaped(value) and not is_word and (is_data or _is_no_type(value))
    if value.isalpha() and value.istitle() and record.is_beside_a_name(field):
        return name_words.is_name_shaped(value)
    likelihood = name_words.likelihood(value)
    if likelihood != 1:
        return likelihood == 2
    is_whole_name = " " in value or value >= FIRST_CJK
    is_first_name = _is_plain_first_name(value)
    if kind == "persons_name":
        return is_whole_name or is_first_name or (is_data and value.istitle() and record.is_personal(field))
    if kind == "role" and is_first_name:
        return True
    if value >= FIRST_CJK and not field.label.isascii() and kind == "maybe_name":
        return len(value) <= 5
    return (is_first_name and is_data) or (record.is_personal(field) and not value.islower())


def _is_no_type(value: str) -> bool:
    return " " in value or not (shapes.is_technical(value) if value.istitle() else name_words.is_word(value))


def _to_end_of_sentence(text: str, field: Field) -> Field:
    stop = _FULL_STOP.search(text, field.start, min(field.end, field.start + _LONGEST_VALUE))
    return field._replace(end=stop.start()) if stop else field


def _is_value(text: str, field: Field, kind: str, record: _Record) -> bool:
    if kind == "coordinate":
        pattern = _SCALED_DEGREES if field.label.upper().endswith(("E6", "E7")) else _DEGREES
        return pattern.fullmatch(text, field.start, field.end) is not None
    if field.end - field.start > _LONGEST_VALUE:
        return False
    value = text[field.start : field.end]
    if _CODE.search(value) or shapes.is_technical(value) or not any(map(str.isalnum, value)):
        return False
    is_data = field.quoted or field.cell or not value.islower() or " " in value
    if not is_data or (labels.is_label(value) and not shapes.digit_count(value)):
        return False
    if kind == "street":
        return field.cell or _is_address(value) or (value.istitle() and not is_ordinary(value))
    if kind == "maybe_address":
        is_location = field.label.lower().endswith(("location", "line", "flat"))
        return _is_address(value) and (not is_location or (record.is_personal(field) and value[0].isdigit()))
    if kind == "town":
        return record.is_personal(field) and not value.islower()
    return kind in _FREE_TEXT


def _is_address(value: str) -> bool:
    if max(value) >= FIRST_CJK:
        return len(value) > 5 and _PART_OF_CJK_ADDRESS.search(value) is not None
    words = name_words.WORD.findall(value)
    is_sentence = sum(word.islower() and is_ordinary(word) for word in words) > max(len(words) // 2, 2)
    has_parts = bool(words) and (shapes.digit_count(value) > 0 or (", " in value and value.istitle()))
    return has_parts and not is_sentence and not _MACHINE_ADDRESS.search(value)
