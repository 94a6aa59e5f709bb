"""What the name of a field or column says about its value. The phrases are in `data/labels.toml`."""

import re
from functools import cache, lru_cache

from pii.core.detect.vocabulary import FIRST_CJK, folded, is_ordinary, phrases, table, word_list

_WORD_BORDER = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"(?:[^\W\d_]++|[\u0900-\u0e7f])++")  # `\w` leaves out the vowel signs of Indic and Thai.
_LONGEST_PHRASE = 4
LONGEST = 80
SECRETS = ("password", "token")
_NUMBERED = ("account", "passport", "license", "vehicle")


def category_of(kind: str) -> str:
    return str(table("labels")[kind]["category"]) if kind else ""


def listed(*keys: str) -> list[tuple[str, str]]:
    """Each phrase under these keys, with its kind."""
    entries = table("labels").items()
    return [(each, kind) for kind, entry in entries for key in keys for each in phrases(entry.get(key, ""))]


@cache
def kinds(*keys: str) -> dict[str, str]:
    return {folded(phrase): kind for phrase, kind in reversed(listed(*keys))}


def words_of(label: str) -> list[str]:
    return _WORD.findall(folded(_WORD_BORDER.sub(" ", label)))


def is_label(value: str) -> bool:
    """All of it is a label, as in a translation file or a list of column names."""
    if len(value) > LONGEST or value[:1].isdigit():
        return False
    words = [value.lower()] if value.isascii() and value.isalpha() and value.istitle() else words_of(value)
    return bool(_named(phrase := " ".join(words)) or secret_ending(words)) or phrase in kinds("bare")


def _named(phrase: str) -> str:
    known = kinds("fields", "labels")
    stem = _wildcards(1).fullmatch(phrase)
    return known.get(phrase) or (known[f"{stem[1]}*"] if stem else "")


def secret_ending(words: list[str]) -> str:
    """These labels are run together with other words, as in `PGPASSWORD`."""
    ending = _wildcards(-1).fullmatch("".join(words)[::-1])
    return kinds("fields")[f"*{ending[1][::-1]}"] if ending else ""


@cache
def _wildcards(step: int) -> re.Pattern[str]:
    """The phrases that end in a star, or with a step of -1 those that start with one, backwards."""
    known = (phrase[::step] for phrase in kinds("fields", "labels"))
    return re.compile(rf"({'|'.join(sorted((it[:-1] for it in known if it[-1] == '*'), reverse=True))})\w*")


@lru_cache(maxsize=1 << 14)
def kind_of(label: str) -> str:
    """A table's name in `labels.toml`, or nothing."""
    if place := kinds("places").get(label.lower()):
        return place
    label = label[-LONGEST:]
    words = words_of(label)
    for end in range(len(words), 0, -1):
        kind, rest = _kind_ending(words[:end], spaced=" " in label), words[end:]
        if kind in (*SECRETS, "public"):
            is_about = kind == "password" and "".join(words[:end][-2:-1]) in kinds("unless_after")
            if all(word in kinds("secret") for word in rest):
                return "" if is_about else kind
        elif kind:
            is_number = kind in _NUMBERED and rest == ["id"] and words[end - 1] not in kinds("bare")
            return kind if is_number or all(map(_only_qualifies, rest)) else ""
    return _kind_in_cjk(label) if max(label, default="") >= FIRST_CJK else ""


def _kind_ending(words: list[str], spaced: bool) -> str:
    for start in range(max(len(words) - _LONGEST_PHRASE, 0), len(words)):
        if kind := _named(" ".join(words[start:])) or (start == len(words) - 1 and secret_ending(words)):
            return _kind_of_role(words) if kind == "role" else kind
    kind = kinds("bare").get(words[-1], "")
    before = [word for word in words[:-1] if word not in kinds("personal")]
    if not kind or not before:
        return kind
    if _named(before[-1]) == "role" or kinds("bare").get(before[-1]) == "maybe_address":
        return "persons_name" if kind == "maybe_name" else kind
    # In running text, the words before a label are often just the end of the last value.
    return kind if spaced and not is_ordinary(before[-1]) else ""


def _kind_of_role(words: list[str]) -> str:
    """`Nom du client` and `Hasło klienta` name the field first and its owner last."""
    first = _named(words[0]) or kinds("bare").get(words[0], "") or secret_ending(words[:1])
    if first in ("", "role", "impersonal") or (is_ordinary(words[0]) and "of" not in words):
        return "role"
    return "persons_name" if first == "maybe_name" else first


def _only_qualifies(word: str) -> bool:
    """`phone_type` is no phone, but `telefon służbowy` is one."""
    is_english = is_ordinary(word) or word in word_list("technical_words") or word in word_list("label_tails")
    return word in kinds("personal") or not is_english


def _kind_in_cjk(label: str) -> str:
    """These scripts do not set words apart."""
    known = kinds("fields", "labels", "bare").items()
    found = [(kind != "role", len(it), kind) for it, kind in known if it >= FIRST_CJK and it in label]
    return max((each for each in found if each[1] > 1), default=(0, 0, ""))[2]
