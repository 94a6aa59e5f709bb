"""What the name of a field or column says about its value. The phrases are in `data/labels.toml`."""

import re
from functools import cache, lru_cache

from pii.core.detect.vocabulary import FIRST_CJK, folded, is_ordinary, phrases, table, word_list

_WORD_BORDER = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_PHRASE = 4
_LONGEST_LABEL = 80
# Words that leave a label's meaning as it is: `phone_number`, `home_address`, `email (work)`.
_NEUTRAL = phrases(
    "number, numbers, no, nr, nbr, cd, dt, num, numer, numero, nummer, value, raw, full, primary, "
    "secondary, home, work, office, main, current, new, old, previous, alt, alternate, other, personal, "
    "private, legal, display, preferred, formatted, delivery, mailing, postal, physical, permanent, "
    "registered, residential, his, her, their, my, your, the, s, of, e, day, evening, one, two, line, "
    "optional, required"
)
_ABOUT_A_SECRET = re.compile(r"(?i)passw|pwd|secret|token|api.?key")
_NUMBERED = ("account", "passport", "license", "vehicle")


def category_of(kind: str) -> str:
    return str(table("labels")[kind]["category"])


def listed(*keys: str) -> list[tuple[str, str]]:
    """Each phrase under these keys, with its kind."""
    return [
        (phrase, kind)
        for kind, entry in table("labels").items()
        for key in keys
        for phrase in phrases(entry.get(key, ""))
    ]


@cache
def _kinds(*keys: str) -> dict[str, str]:
    return {folded(phrase): kind for phrase, kind in reversed(listed(*keys))}


def words_of(label: str) -> list[str]:
    return _WORD.findall(folded(_WORD_BORDER.sub(" ", label)))


def is_known(label: str) -> bool:
    return bool(kind_of(label) or _ABOUT_A_SECRET.search(label))


def is_label(value: str) -> bool:
    """All of it is a label, as in a translation file or a list of column names."""
    if len(value) > _LONGEST_LABEL or value[:1].isdigit():
        return False
    phrase = (
        value.lower()
        if value.isascii() and value.isalpha() and value.istitle()
        else " ".join(words_of(value))
    )
    return bool(_named(phrase)) or phrase in _kinds("bare")


def _named(phrase: str) -> str:
    kinds = _kinds("fields", "labels")
    stem = _stems().fullmatch(phrase)
    return kinds.get(phrase) or (kinds[f"{stem[1]}*"] if stem else "")


@cache
def _stems() -> re.Pattern[str]:
    stems = (phrase[:-1] for phrase in _kinds("fields", "labels") if phrase.endswith("*"))
    return re.compile(rf"({'|'.join(sorted(stems, reverse=True))})\w*")


@lru_cache(maxsize=1 << 14)
def kind_of(label: str) -> str:
    """A table's name in `labels.toml`, or nothing."""
    label = label[-_LONGEST_LABEL:]
    words = words_of(label)
    for end in range(len(words), 0, -1):
        if kind := _kind_ending(words[:end], spaced=" " in label):
            is_number = kind in _NUMBERED and words[end:] == ["id"] and words[end - 1] not in _kinds("bare")
            return kind if is_number or all(map(_only_qualifies, words[end:])) else ""
    return _kind_in_cjk(label) if max(label, default="") >= FIRST_CJK else ""


def _kind_ending(words: list[str], spaced: bool) -> str:
    for start in range(max(len(words) - _LONGEST_PHRASE, 0), len(words)):
        if kind := _named(" ".join(words[start:])):
            return _kind_of_role(words) if kind == "role" else kind
    kind = _kinds("bare").get(words[-1], "")
    before = [word for word in words[:-1] if word not in _NEUTRAL]
    if not kind or not before:
        return kind
    if _named(before[-1]) == "role" or _kinds("bare").get(before[-1]) == "maybe_address":
        return "persons_name" if kind == "maybe_name" else kind
    # In running text, the words before a label are often just the end of the last value.
    return kind if spaced and not is_ordinary(before[-1]) else ""


def _kind_of_role(words: list[str]) -> str:
    """`Nom du client` and `Adres klienta` name the field first and its owner last."""
    first = _named(words[0]) or _kinds("bare").get(words[0], "")
    if (
        len(words) == 1
        or first in ("", "role", "impersonal")
        or (is_ordinary(words[0]) and "of" not in words)
    ):
        return "role"
    return "persons_name" if first == "maybe_name" else first


def _only_qualifies(word: str) -> bool:
    """`phone_type` is no phone, but `telefon służbowy` is one."""
    is_english = is_ordinary(word) or word in word_list("technical_words") or word in word_list("label_tails")
    return word in _NEUTRAL or not is_english


def _kind_in_cjk(label: str) -> str:
    """These scripts do not set words apart."""
    found = [(len(phrase), kind) for phrase, kind in _cjk_phrases() if phrase in label]
    return max(found, key=lambda each: (each[1] != "role", each[0]))[1] if found else ""


@cache
def _cjk_phrases() -> list[tuple[str, str]]:
    return [each for each in listed("fields", "labels", "bare") if each[0] >= FIRST_CJK and len(each[0]) > 1]
