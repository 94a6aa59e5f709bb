"""Keeps text that was meant as a placeholder, but stands for no value, from replacing real data in a file."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, digits

from pii.core.placeholders import PLACEHOLDER, TAG_LENGTH, WRITTEN, Entry, placeholder_for
from pii.core.policy import CATEGORIES
from pii.core.restore.files import TargetFile
from pii.core.restore.refusal import Refusal
from pii.core.restore.values import CallValues

_GAP = r"(?:[\\_. \u200b-\u2015-]|%5F){0,4}"
_CATEGORY = "|".join(category.upper() for category in CATEGORIES)
LOOK_ALIKE = re.compile(
    rf"(?i:PII{_GAP}(?:(?!PII)(?P<category>[A-Z]{{2,16}}(?=[\\_-]\w)|{_CATEGORY}){_GAP})?"
    r"(?P<tag>(?:(?!PII[\\_-])[a-z0-9])+))"
    rf"|(?:{_CATEGORY})_(?P<bare>[a-z0-9]{{{TAG_LENGTH}}})",
    re.ASCII,
)
# No programmer names anything so: the placeholder's own mix of cases, or a category and then a random tag.
_MEANT_AS_ONE = re.compile(
    rf"PII_(?:{_CATEGORY})_(?=.*[a-z])[a-z0-9]+|(?i:PII\W?_?(?:{_CATEGORY}).*\d[a-z]+\d.*)"
)
_ALPHABET = ascii_lowercase + digits
# Each search asks the vault about a thousand spellings.
_MOST_SEARCHES = 100


def refuse_look_alikes(text: str, file: TargetFile, values: CallValues) -> None:
    """`text` is as the model wrote it. What the file already holds may stay."""
    searches = 0
    for written, found in {found[0]: found for found in LOOK_ALIKE.finditer(text)}.items():
        whole = WRITTEN.match(written)
        if whole and (entry := values.entry_of(whole)):
            if _is_too_long(written[whole.end() :], entry, text, file):
                raise _refusal(written, entry.placeholder)
        elif written not in file.saved:
            searches += 1
            category, tag = found["category"] or "", (found["tag"] or found["bare"]).lower()
            meant = _meant(category, tag, values, searches <= _MOST_SEARCHES and not found["bare"])
            if meant or PLACEHOLDER.match(written) or _MEANT_AS_ONE.fullmatch(written):
                raise _refusal(written, meant)


def _is_too_long(extra: str, entry: Entry, text: str, file: TargetFile) -> bool:
    """Letters may touch a placeholder. One or two are a slip, unless the file has them or a name may."""
    if not 0 < len(extra) <= 2 or entry.exact + extra in file.saved:
        return False
    if entry.category != "person" or extra[0] == entry.placeholder[-1]:
        return True
    stays = re.search(rf"{entry.placeholder}(?![A-Za-z0-9])", text)
    return extra != "s" and entry.exact in file.saved and not stays


def _meant(category: str, tag: str, values: CallValues, may_be_misspelt: bool = True) -> str:
    """The issued placeholder that is closest, or nothing."""
    names = [placeholder_for(other, tag[:TAG_LENGTH]) for other in CATEGORIES]
    if may_be_misspelt and category:
        names += [placeholder_for(category, near) for near in _near(tag) if len(near) == TAG_LENGTH]
    return next(iter(values.issued(*names)), "") if len(tag) >= TAG_LENGTH - 2 else ""


def _near(tag: str) -> Iterator[str]:
    """The tag with one slip mended, or with the two characters that its end may have lost."""
    for at in range(min(len(tag), TAG_LENGTH + 1) + 1):
        head, tail = tag[:at], tag[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + sign + rest for sign in _ALPHABET for rest in (tail, tail[1:]))
    if len(tag) == TAG_LENGTH - 2:
        yield from (tag + first + second for first in _ALPHABET for second in _ALPHABET)


def _refusal(written: str, meant: str) -> Refusal:
    mend = (
        f"Write {meant} exactly, if you meant that one."
        if meant
        else "Read the source again and copy the placeholder exactly, or ask the user for the value."
    )
    return Refusal(
        "unknown-placeholder",
        f"{written} stands for no known value, and writing it could replace real data. {mend}",
    )
