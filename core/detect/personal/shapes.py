"""What each kind of value looks like, once a label or a cue has said what to expect."""

import re

from pii.core.detect.vocabulary import word_list

UPPER = "".join(letter for code in (*range(0x530), *range(0x1E00, 0x1F00)) if (letter := chr(code)).isupper())
LETTER = r"[^\W\d_\u2e80-\U0010ffff]"
CAPITALISED = rf"[{UPPER}]{LETTER}*+(?:['’-](?!s\b){LETTER}++)*+"
BEFORE = r"(?<![A-Za-z0-9_])"
AFTER = r"(?![A-Za-z0-9_]|[-.:/]\d)"

# How the months start in the languages of `labels.toml`.
_MONTH = (
    r"(?i:jan|f[eé][bv]|m[aä]r|a[pvb]r|ma[iyjg]|mei|ju[inl]|aug|ao[uû]|ago|se[pt]|o[ckut]t|nov|d[eéi][czs]"
    r"|ene|gen|giu|lug|sty|lut|kwi|cze|lip|sie|wrz|pa[zź]|lis|gru|led|únor|břez|dub|kvě|čer|srp|zář|říj|pro"
    r"|oca|şub|nis|haz|tem|ağu|eyl|eki|kas|ara|янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен|окт|ноя|дек)"
    r"[^\W\d_]{0,9}+\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.|º)?"


def _any_of(*forms: str, after: str = AFTER) -> re.Pattern[str]:
    return re.compile(f"{BEFORE}(?:{'|'.join(forms)}){after}")


DATE = _any_of(
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?",
    rf"{_YEAR} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]?",
    rf"{_YEAR}[01]\d[0-3]\d",
    rf"\d\d?[-/.] ?\d\d?[-/.] ?(?:{_YEAR}|\d\d)",
    rf"{_DAY}[ -]?(?:of |de )?{_MONTH},?[ -]?(?:de )?(?:{_YEAR}|\d\d)",
    rf"{_MONTH} {_DAY},? {_YEAR}",
    rf"\d\d?[ .-][IVX]{{1,4}}[ .-]{_YEAR}",
    after=r"(?!\d)",
)
PHONE = _any_of(
    r"\(?\+?\(?\d{1,15}+(?:(?:\)[ -]?|[ ./-]| ?\(| [-/] )\d{1,10}+){0,11}(?: ?(?:x|ext\.?) ?\d{1,6})?"
)
_SERIES = r"(?!ID )[A-Z]{1,5}(?: (?:nr|numer|No|№)\.? |[ -])?|[a-z]{2,3}(?=\d)"
_GROUP = (
    r"[./-][A-Z0-9]++"
    r"| (?=[A-Z]{0,4}\d)[A-Z0-9]++(?![./:]\d\d\b(?!-))"  # Not the expiry date after a card.
    r"| [A-Z]{4}(?= \d)| [A-D]\b(?! [a-z])"
)
IDENTIFIER = _any_of(
    rf"(?:{_SERIES})?[A-Z]{{0,8}}\d[A-Za-z0-9]*+(?:{_GROUP}){{0,15}}", r"[a-z]{1,6}\d[a-z\d]++"
)
PLATE = _any_of(
    r"(?:[A-ZÄÖÜ0-9]{1,17}+[ -]){0,3}[A-Z0-9]{1,17}+",
    r"[\u4e00-\u9fff][A-Z][A-Z0-9·]{5,7}",
    r"[a-hj-npr-z\d]{12}\d{5}",
    r"\d{2,3}[가-힣] ?\d{4}",
    r"(?!is |to |nr |no )[a-z]{2,3} ?\d[a-z\d]{3,4}",
)
POSTCODE = _any_of(
    r"\d{2,5}-\d{3,4}",
    r"\d{3} \d\d",
    r"\d{4} ?[A-Z]{2}(?=\s[A-Z]|,|$)",
    r"(?:[A-Z]{1,2}-)?\d{4,7}",
    r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}",
    r"[A-Z]\d[A-Z] ?\d[A-Z]\d",
)
UNIX_TIME = re.compile(r"1\d{9}(?:\d{3}){0,3}")
_VERSION_OR_UUID = re.compile(r"(?i)(?<![\d.])\d\.\d{1,3}\.\d\d?(?!\d)|(?:[0-9a-f]{4}-){3}[0-9a-f]{12}")
_NO_DIGIT = re.compile(r"\D+")
_DECIMAL = re.compile(r"\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}|0[xb][\da-fA-F]+")


def digit_count(value: str) -> int:
    return len(_NO_DIGIT.sub("", value))


def is_phone(value: str) -> bool:
    is_date = not value.isdigit() and DATE.fullmatch(value)
    is_decimal = _DECIMAL.fullmatch(value) and not re.fullmatch(r"\d{3}\.\d{4}|(?:\d{3}\.){3}\d+", value)
    return 6 <= digit_count(value) <= 20 and not is_date and not is_decimal and not _is_filler(value)


def is_identifier(value: str) -> bool:
    is_date = len(value) == 10 and DATE.fullmatch(value)
    enough = digit_count(value) >= (5 if value[:1].isdigit() else 4) and 6 <= len(value) <= 42
    is_other = is_date or _DECIMAL.fullmatch(value) or _VERSION_OR_UUID.search(value)
    return enough and not is_other and not _is_filler(value)


def is_plate(value: str) -> bool:
    return 5 <= len(value) <= 17 and 0 < digit_count(value) < len(value.replace(" ", "").replace("-", ""))


def _is_filler(value: str) -> bool:
    return len(set(_NO_DIGIT.sub("", value))) < 2


def is_technical(word: str) -> bool:
    return word.lower() in word_list("technical_words")
