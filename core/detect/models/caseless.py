"""Names in scripts without capitals, where the large model's own bounds are all there is to go by."""

import re
from collections.abc import Iterator
from functools import cache

from pii.core.detect.models.context import NEARBY
from pii.core.detect.models.evidence import Evidence
from pii.core.detect.models.lexicon import Grade, screen
from pii.core.detect.models.people import RULE
from pii.core.detect.models.words import Word, words
from pii.core.detect.personal.checks import unlike_a_cjk_word
from pii.core.detect.vocabulary import table
from pii.core.spans import Span

_HONORIFIC_OR_VERB = re.compile(
    r" ?(?:입니다|이에요|예요|이?라고|고객님|선생님|님|씨|에게|께서"
    r"|さん|さま|様|くん|ちゃん|です|と申|先生|女士|小姐).*",
    re.DOTALL,
)
_HAN, _HANGUL, _KATAKANA = "\u3400-\u9fff", "\uac00-\ud7af", "\u30a1-\u30ff"
_KANA = re.compile("[\u3041-\u30ff]")
_CJK = re.compile(f"[\u3041-\u30ff{_HAN}{_HANGUL}]")
_JAPANESE_NAME = re.compile(f"([{_HAN}]{{2,6}}|[{_KATAKANA}]+・[{_KATAKANA}]+)")
_ENDS_A_PLACE = "都道府県市区町村駅線店社院校学場所園港行業"
_BY_SPELLING = 0.6
_PLACE = re.compile(
    rf"[省市区區县縣都][{_HAN}]{{1,12}}?[区區县縣镇町村路街]|[시군구] [{_HANGUL}]|[{_HANGUL}][로길동]\s?\d"
)


def find(text: str, evidence: Evidence) -> Iterator[Span]:
    for guess in evidence.guesses("privacy", "person"):
        found = [word for word in words(text, guess.start, guess.end) if word.grade == Grade.CASELESS]
        if not found:
            continue
        start = found[0].start
        name = _HONORIFIC_OR_VERB.sub("", text[start : found[-1].end])
        needs_surname = _CJK.match(name) and not _is_japanese(text, start, guess.end)
        if len(name) > 1 and not _is_common(name) and (not needs_surname or _surname_and_more().match(name)):
            yield Span(start, start + len(name), "person", RULE, guess.score)


def by_spelling(text: str) -> Iterator[Span]:
    """The large model overlooks many a name that is spelt in the most usual way."""
    for name in () if text.isascii() else _usual_name().finditer(text):
        start, end = name.span()
        if name["chinese"] and (_is_in_a_word(text, start) or _is_japanese(text, start, end)):
            continue
        if not _is_common(name[0]) and (name["japanese"] or unlike_a_cjk_word(name[0])):
            yield Span(start, end, "person", "usual-name", _BY_SPELLING)


def cues(text: str, word: Word) -> Iterator[tuple[int, int]]:
    """The parts of a caseless word that could open a name or lie in an address."""
    if not _CJK.match(word.text):
        if len(word.text) > 2 and not _is_common(word.text):
            yield word.start, word.end
        return
    for place in _PLACE.finditer(text, word.start, word.end + 2):
        yield place.span()
    could_be_name = _JAPANESE_NAME if _is_japanese(text, word.start, word.end) else _surname_and_more()
    for name in could_be_name.finditer(text, word.start, word.end):
        if not _is_in_a_word(text, name.start()):
            yield name.span(1)


def _is_in_a_word(text: str, at: int) -> bool:
    return _is_common(text[at : at + 2]) or _is_common(text[max(at - 1, 0) : at + 1])


def _is_common(word: str) -> bool:
    return word in screen().common


def _is_japanese(text: str, start: int, end: int) -> bool:
    return bool(_KANA.search(text, max(start - NEARBY, 0), end + NEARBY))


@cache
def _surname_and_more() -> re.Pattern[str]:
    terms = table("../rules/data/personal_names")["terms"]
    korean = f"(?<![{_HANGUL}]){terms['korean_surname']}[{_HANGUL}]{{2}}"
    return re.compile(
        f"(?=({korean}|(?:{terms['chinese_surname']}|{terms['japanese_surname']})[{_HAN}]{{0,2}}))"
    )


@cache
def _usual_name() -> re.Pattern[str]:
    terms = table("../rules/data/personal_names")["terms"]
    surname, given = f"(?:{terms['chinese_surname']})", terms["chinese_usual"]
    japanese = f"(?P<japanese>(?:{terms['japanese_surname']}|{terms['japanese_usual']})[{_HAN}]{{2,3}})"
    return re.compile(
        f"(?=[{_HAN}{_HANGUL}])(?:(?<![{_HAN}]){japanese}(?<![{_ENDS_A_PLACE}])(?=[がにはともへ、]|から)"
        f"|(?P<chinese>{surname}{given}{{2}}|(?<=[给找让由和与或跟请转是叫知系醒、]){surname}{given}"
        f"|{surname}{given}(?=[也说把已])"
        f"|(?:(?<![{_HAN}])|(?<=[请由让和户])){surname}[{_HAN}]{{1,2}}?(?={terms['chinese_doing']}))"
        f"|(?<![{_HANGUL}])(?:{terms['korean_usual']})(?=[이가은는을를의와과도]?(?![{_HANGUL}])))"
    )
