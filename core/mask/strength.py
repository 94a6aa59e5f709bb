"""Strong values are masked wherever they recur. Weak ones also mean other things, and count only as data."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pii.core.detect.secrets.randomness import wordiness
from pii.core.detect.vocabulary import FIRST_CJK, is_distinctive, is_ordinary, lists_holding
from pii.core.detect.word_lists import Listed
from pii.core.policy import CONTEXT_CATEGORIES
from pii.core.system import git

_WORDS = re.compile(r"[^\W\d_]{2,}")
_LIKE_A_NAME = re.compile(r"[^\W\d_]+(?:\d[^\W\d_]*)?(?:[-_. ][^\W\d_]+){0,2}(?:_?123\d{0,3})?")
_CODE = re.compile(
    r"""^[ \t]*+(?:(?:import|from|package|using|use|require|module|def|class|func|fn|return|end|fi)\b
    (?![,|\t])|//|/\*|\*[ /]|\#|--[ ]|</?[a-z!?]|@\w)
    |[\w>]\(|[ ][-+:|=!]?=[>=]?[ ]|[\w)][ ]?\{$|[\w)\]"'];$|\w::\w|\w->\w|\$\{""",
    re.MULTILINE | re.VERBOSE,
)
_NEAR, _FAR = 200, 4000
_BEFORE_CELL = re.compile(r"""(?:^|[,;|│\t\[(=]|: |  )[ "']*$""")
_AFTER_CELL = re.compile(r"""[ "']*(?:$|[,;|│\t\])}])|  """)
_IN_A_NAME = re.compile(r"""[\w$<@/.-]\0|\0(?:[\w(=/<]|[-.]\w|["']?:(?:\s|$))""")
_ABOUT_A_PASSWORD = re.compile(r"(?i)pass|pwd|secret|token|identified|://\S*@")
_EXPORTS = [f":!*.{suffix}" for suffix in ("csv", "tsv", "jsonl", "ndjson", "txt", "log", "sql")]


def is_strong(value: str, category: str) -> bool:
    if category == "custom":
        return True
    if category == "birthdate" or (category in CONTEXT_CATEGORIES and category != "organization"):
        return False
    if value.isdigit():
        return len(value) >= (11 if category == "account" else 12) and not is_constant(value)
    if category == "secret":
        is_plain = len(value) <= 12 and (value.islower() or value.istitle() or value.isupper())
        return len(value) >= 6 and not (
            _LIKE_A_NAME.fullmatch(value) and (is_plain or wordiness(value) > 0.6)
        )
    if value >= FIRST_CJK:
        return len(value) >= 3
    size = len(re.sub(r"[\W_]", "", value).encode(errors="replace"))
    if category in ("person", "organization"):
        return size >= 6 and len(_WORDS.findall(value)) > 1 and bool(re.search(r"[ ,._]", value))
    is_numbered = any(map(str.isdigit, value)) and size >= (8 if value.isalnum() else 7)
    return is_numbered or category in ("email", "url", "ip", "mac", "location")


def is_constant(digits: str) -> bool:
    """Powers of two and their neighbours, round numbers and counting."""
    number = int(digits[:40]) if digits.isdecimal() else 0
    is_binary = any((number + step).bit_count() == 1 for step in (-1, 0, 1, 2))
    return is_binary or len(set(digits.strip("0"))) < 4 or digits in "01234567890 9876543210"


def is_common(word: str) -> bool:
    return not is_distinctive(word) or bool(lists_holding(word) & Listed.ORDINARY)


def is_code(line: str) -> bool:
    return _CODE.search(line) is not None


def code_test(text: str) -> Callable[[int], bool]:
    """Whether a position is in code. A comment or a long list shows none nearby, so more text counts too."""
    signs = cache(lambda: [sign.start() for sign in _CODE.finditer(text)])

    def is_mostly_code(start: int, end: int) -> bool:
        return 6 * (bisect_left(signs(), end) - bisect_left(signs(), start)) > text.count("\n", start, end)

    return lambda at: any(is_mostly_code(max(at - reach, 0), at + reach) for reach in (_NEAR, _FAR))


def stands_as_data(text: str, start: int, end: int, category: str, is_in_record: bool) -> bool:
    """For a weak value. `is_in_record` says that its line holds a known value that is no common word."""
    value = text[start:end]
    before, after = (
        text[max(start - 8, 0) : start].rpartition("\n")[2],
        text[end : end + 8].partition("\n")[0],
    )
    if _IN_A_NAME.search(f"{before[-1:]}\0{after}") or (value.isdigit() and is_constant(value)):
        return False
    is_cell = bool(_BEFORE_CELL.search(before) and _AFTER_CELL.match(after))
    if is_common(value):
        # `Price` or `Green` may be a header or a colour, and `Swift` a setting.
        is_word = value.islower() or is_ordinary(value) or bool(re.search(r"[:=]", before))
        is_listed_in_prose = before.endswith(", ") or after.startswith(", ")
        return is_cell and (is_in_record or not (is_word or is_listed_in_prose))
    return is_cell or category != "birthdate"


def is_name_in(project: Path, word: str) -> bool:
    """Whether the repository also uses a password as a name or a path. It is then no secret there."""
    if word.lower() in project.name.lower():
        return True
    if not git.is_root(project):
        return False
    lines = git.git(project, "grep", "-IhiF", "-m3", "-f-", "--", *_EXPORTS, stdin=word) or ""
    names = (git.git(project, "ls-files") or "").splitlines()
    names += (line for line in lines.splitlines() if not _ABOUT_A_PASSWORD.search(line))
    return any(map(re.compile(rf"(?i)(?<![a-z]){re.escape(word)}(?-i:(?![a-z]))").search, names))
