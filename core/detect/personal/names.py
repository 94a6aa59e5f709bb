"""Names in running text: known first names and surnames, and whatever follows `Mrs` or `my name is`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pii.core.detect.personal import name_words as words
from pii.core.detect.personal.clues import GIVEN_NAME, Clues, Cue
from pii.core.detect.personal.name_words import NAME, PARTICLE, WORD
from pii.core.detect.personal.shapes import UPPER, is_technical
from pii.core.detect.vocabulary import is_ordinary, phrases, word_list
from pii.core.spans import Span

_RUN = re.compile(rf"(?=[{UPPER}])(?<![\w@/\\])(?<!\w[.-]){NAME.pattern}")
_SEVERAL_WORDS = re.compile(
    rf"(?=[{UPPER}])(?<![\w@/\\])(?<!\w[.-])(?=\S{{1,80}}+ (?:[{UPPER}]|{PARTICLE} )){NAME.pattern}"
)
_GAPS = {
    "honorific": re.compile(r"\.? (?:(?:Dr|Prof|med|dr|hab|inż)\.? ){0,4}"),
    "introduction": re.compile(r"[:?,]? +"),
    "greeting": re.compile(r"[,!]?(?: |\n\n?[ \t]*)(?:\([cC]\) )?(?:\d{4}(?:[-, ]+\d{4})*,? )?"),
}
_LOWER_NAME = re.compile(r"([^\W\d_]{2,}+)(?:(?: [a-z]\.?)?[ _.-]([^\W\d_]{2,}+))?(?![\w(])")
_LOWER_PAIR = re.compile(rf"\b(?![{UPPER}])([^\W\d_]{{4,}}+)(?= ([^\W\d_]{{3,}}+))")
_BEFORE_A_SAINT = phrases("san, santa, santo, são, saint, st, los, las, fort, port, mount, lake")
_INFLECTING = {"PL", "CZ", "RU"}
_MID_SENTENCE = re.compile(r"(?:[^\W\d_]|[^\W_][,:;)]) \Z")
_BEFORE_A_PLACE = re.compile(
    r"(?i)(?<!\w)(?:w|we|v|ve|в|à|in|en|em|te|firm\w+|spółk\w+|bank\w*|la|le|el|il|het) \Z"
)
_MAY_LEAD_TO_A_TOWN = re.compile(r"\b(?:do|na|ze?|pod|nad|koło|marki|\w*[:)]) \Z")
_AFTER_A_COMPANY = re.compile(r",? (?:[Ss]p\.|S\.? ?[ALp]\b|s\.r\.o|B\.V)")
_SLAVIC_SURNAME = re.compile(r"\w{3,}(?:[aiyu]k|arz)(?:a|owi|iem)?|\w{3,}ek")
# What follows a surname that opens a Polish sentence, where any noun has a capital.
_SPEECH = re.compile(
    r" (?:\w+ )?(?:twierdzi|uważa|obiecuje|pyta|dzwoni|choruje|mieszka"
    r"|(?:powiedzia|(?:za)?dzwoni|zezna|napisa|obieca|wspomnia|(?:za)?pyta|odebra|zachorowa|przyzna)ła?)\b"
)
_LOWER_WORD = re.compile(r"(?<= )[^\W\d_]{6,}+(?=[ ,.?!]|$)")
_LIKELY = 0.8
_POSSIBLE = 0.6


def find(clues: Clues, settled: bytearray) -> Iterator[Span]:
    text = clues.text
    for run in (_SEVERAL_WORDS if clues.is_all_english else _RUN).finditer(text):
        if settled[run.start()] and settled[run.end() - 1]:
            continue
        countries = set() if clues.is_all_english else clues.countries_near(run.start())
        found = _name_in(run[0], bool(countries), not countries.isdisjoint(_INFLECTING))
        if countries and _is_proper_noun(text, run, countries):
            yield Span(*run.span(), "person", "capitalised-name", _POSSIBLE)
        elif countries and _SPEECH.match(text, run.end()) and _can_speak(run[0]):
            yield Span(*run.span(), "person", "name-before-speech", _POSSIBLE)
        if found and not text.startswith("(", run.start() + found[1]):
            yield Span(run.start() + found[0], run.start() + found[1], "person", "known-name", _LIKELY)
    yield from _inflected_in_lower_case(clues)
    for cue in clues.cues:
        if cue.kind == GIVEN_NAME:
            yield from _in_lower_case(text, cue)
        elif cue.kind in _GAPS and (gap := _GAPS[cue.kind].match(text, cue.end)):
            yield from _after_cue(clues, cue, gap.end())


def _is_proper_noun(text: str, run: re.Match[str], countries: set[str]) -> bool:
    """Except in German, two capitalised words in mid-sentence most often name a person."""
    parts = [word for word in WORD.findall(run[0]) if not words.is_particle(word)]
    before = text[max(run.start() - 12, 0) : run.start()]
    if len(parts) > 4 or not _MID_SENTENCE.search(before) or _AFTER_A_COMPANY.match(text, run.end()):
        return False
    if not all(part.istitle() and (len(part) == 1 or words.can_be_part(part)) for part in parts):
        return False
    if len(parts) > 1 and any(map(words.is_surname, parts[1:])):
        return "DE" not in countries or len(parts) == 2
    if "DE" in countries or _BEFORE_A_PLACE.search(before):
        return False
    if len(parts) > 1:
        return len(parts[-1]) > 1
    return "PL" in countries and _is_polish_surname(run[0], before)


def _can_speak(run: str) -> bool:
    return all(word.istitle() and words.can_be_part(word) and len(word) > 2 for word in WORD.findall(run))


def _is_polish_surname(word: str, before: str) -> bool:
    """Any noun can be one. In mid-sentence, only towns and products have a capital too."""
    if _SLAVIC_SURNAME.fullmatch(word) or words.is_known(word, True):
        return True
    is_thing = any(
        is_ordinary(form) or words.marks_a_thing(form) or form in word_list("model_eponyms")
        for form in words.plain_forms(word)
    )
    return len(word) > 2 and not is_thing and not _MAY_LEAD_TO_A_TOWN.search(before)


@lru_cache(maxsize=1 << 12)
def _name_in(run: str, foreign: bool, inflected: bool) -> tuple[int, int] | None:
    found = [word for word in WORD.finditer(run) if not words.is_particle(word[0])]
    parts = [word[0] for word in found]
    for index in range(len(parts)):
        if _opens_name(parts[index:], foreign, inflected, index == 0):
            if words.is_thing(parts[index:]) or (index and parts[index - 1].lower() in _BEFORE_A_SAINT):
                return None
            last = index + _length_of_name(parts[index:], inflected) - 1
            return found[index].start(), found[last].end()
    return None


def _opens_name(parts: list[str], foreign: bool, inflected: bool, leads: bool) -> bool:
    first = parts[0]
    second = next((part for part in parts[1:] if len(part) > 1), "")
    if len(first) == 1:
        return (
            first != "A" and first != "I" and words.is_surname(second, inflected) and not is_ordinary(second)
        )
    if words.marks_a_thing(first):
        return False
    if foreign and words.is_known(first, inflected) and words.is_unusual(first) and len(first) > 2:
        # Short everyday words look like inflected names: `Dane` is "data", and `Dana` in the dative.
        is_clear = len(first) > 4 or words.is_known(first) or not leads
        if (first.istitle() and is_clear) or (second and words.is_known(second, inflected)):
            return True
    if not second or first.isupper() != second.isupper() and first.isupper() and not words.is_surname(first):
        return False
    if not words.is_given(first, inflected):
        is_surname = words.is_surname(first, inflected) and not is_ordinary(first)
        return is_surname and words.is_given(second, inflected) and not is_ordinary(second)
    if words.is_surname(second, inflected):
        return not (is_ordinary(first) and is_ordinary(second)) or len(first) > 3 and first.istitle()
    is_shouted = first.isupper() or second.isupper()
    return words.is_unusual(second) and not is_ordinary(first) and (foreign or not is_shouted)


def _length_of_name(parts: list[str], inflected: bool) -> int:
    length = 1
    for index, part in enumerate(parts[1:], 2):
        is_acronym = part.isupper() and not parts[0].isupper() and len(part) < 6 and not words.is_known(part)
        # Slavic surnames such as `Sum` and `List` are English words by chance.
        is_surname = inflected and index == 2 and part.istitle() and not words.marks_a_thing(part)
        could_be = is_surname or words.can_be_part(part) or words.is_known(part, inflected)
        if len(part) > 1 and (is_acronym or not could_be):
            break
        length = index if len(part) > 1 else length
    return length


def _after_cue(clues: Clues, cue: Cue, start: int) -> Iterator[Span]:
    text = clues.text
    run = NAME.match(text, start)
    if not run:
        yield from _lower_case_after(clues, cue, start)
        return
    found = [word for word in WORD.finditer(text, *run.span()) if not words.is_particle(word[0])]
    parts = [word[0] for word in found]
    first = next((part for part in parts if len(part) > 1), "")
    if not first or is_technical(first) or words.marks_a_thing(first) or words.is_thing(parts):
        return
    foreign = bool(clues.countries_near(start))
    cue_text = text[cue.start : cue.end]
    if cue.kind == "greeting":
        is_hail = is_ordinary(first) and re.fullmatch(
            r"(?i)hi|hello|hey|dear|thanks|regards|cheers", cue_text
        )
        is_name = words.is_given(first, foreign) and (is_hail or not is_ordinary(first))
        is_name = is_name or (len(parts) > 1 and all(map(words.is_unusual, parts)) and _is_personal(cue_text))
    else:
        is_sure = cue.kind == "introduction" or cue_text in ("Mr", "Mrs", "Ms", "Herr", "Frau")
        is_abbreviation = cue_text.isupper() or (
            cue_text.islower() and not foreign and not words.is_known(first)
        )
        is_name = is_sure or (
            not is_abbreviation and (words.can_be_part(first) or words.is_known(first, foreign))
        )
    if is_name and not (first.isupper() and len(first) < 4):
        is_all_name = cue.kind == "introduction" and len(parts[-1]) > 1 and not is_technical(parts[-1])
        end = run.end() if is_all_name else found[_length_of_name(parts, foreign) - 1].end()
        yield Span(start, end, "person", f"name-after-{cue.kind}", _LIKELY)


def _is_personal(cue: str) -> bool:
    """Programs are also written `by` something, and `this is` introduces anything."""
    return not re.fullmatch(
        r"(?i)by|it.?s|this is|user|client|customer|contact|copyright|ask|cc|ping|signed|son", cue
    )


def _lower_case_after(clues: Clues, cue: Cue, start: int) -> Iterator[Span]:
    text = clues.text
    name = _LOWER_NAME.match(text, start)
    if not name or not name[1].islower() or "\n" in text[cue.end : start]:
        return
    foreign = bool(clues.countries_near(start))
    is_given = words.is_given(name[1]) and not is_ordinary(name[1])
    has_surname = name[2] is not None and text[name.end(1)] == " " and words.can_be_part(name[2])
    is_stated = text[cue.end - 1] in "sę" or (foreign and text[name.end(1) : name.end(1) + 1] in ",.\n")
    is_titled = text[cue.start : cue.end].lower() in ("mr", "mrs") and len(name[1]) > 3
    is_introduced = (is_titled or cue.kind == "introduction" and is_stated) and words.is_unusual(name[1])
    if is_introduced or (is_given and (has_surname or cue.kind != "greeting" or foreign)):
        yield Span(start, name.end(2 if has_surname else 1), "person", f"name-after-{cue.kind}", _LIKELY)


def _inflected_in_lower_case(clues: Clues) -> Iterator[Span]:
    for start, end in (stretch for country in sorted(_INFLECTING) for stretch in clues.stretches(country)):
        for pair in _LOWER_PAIR.finditer(clues.text, start, end):
            if words.is_given(pair[1], True) and words.is_surname(pair[2], True):
                yield Span(pair.start(), pair.end(2), "person", "known-name", _POSSIBLE)
        # From a writer who uses capitals, `jagoda` is a berry.
        for word in _LOWER_WORD.finditer(clues.text, start, end) if clues.text[start:end].islower() else ():
            if words.is_given(word[0], True):
                yield Span(*word.span(), "person", "known-name", _POSSIBLE)


def _in_lower_case(text: str, cue: Cue) -> Iterator[Span]:
    """`ines varga`, and `Ines_Varga` in a file name."""
    name = re.compile(r"(?: [a-z]\.?)?[ _.-]([^\W\d_]{3,}+)(?!\()").match(text, cue.end)
    if name and words.is_surname(name[1]) and not is_ordinary(name[1]):
        is_plain_name = text[cue.start].isupper() and text[cue.end] == " "
        if not is_plain_name and not words.marks_a_thing(f"{text[cue.start : cue.end]}_{name[1]}"):
            yield Span(cue.start, name.end(), "person", "known-name", _LIKELY)
