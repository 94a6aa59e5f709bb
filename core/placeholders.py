"""The form of a placeholder, and what one stands for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

TAG_LENGTH = 8
PLACEHOLDER = re.compile(rf"PII_[A-Z]{{2,16}}_[a-z0-9]{{{TAG_LENGTH}}}")
WRITTEN = re.compile(rf"PII(?:\\?_|-)([A-Z]{{2,16}})(?:\\?_|-)([a-z0-9]{{{TAG_LENGTH}}})", re.I | re.A)
"""A placeholder as a model may write it: in another letter case, with hyphens, or escaped for Markdown."""
_WORD = rf"PII_PERSON_[a-z0-9]{{{TAG_LENGTH}}}"
NAME = re.compile(rf"{_WORD}(?:,(?=(?: {_WORD})++(?!, PII_PERSON)))?(?: {_WORD})+")
"""The words of one name, also as `Last, First`."""
UNANSWERED = "[?"
"""Starts what `pii describe` prints where it cannot reach the service. Its placeholders and `]` follow.

It has no word, since the tagger could take one for a name.
"""


def placeholder_for(category: str, tag: str) -> str:
    # A plugin's category can have any name.
    letters = re.sub("[^A-Z]", "", category.upper())[:16]
    return f"PII_{letters if len(letters) > 1 else 'CUSTOM'}_{tag}"


def as_issued(written: re.Match[str]) -> str:
    return f"PII_{written[1].upper()}_{written[2].lower()}"


@dataclass(frozen=True, slots=True)
class Entry:
    placeholder: str
    category: str
    exact: str = field(repr=False)
    """The text as it stood, escapes included. It goes back into files."""
    decoded: str = field(repr=False)
    """The value itself. It goes to the screen and the shell."""
    may_be_encoded: bool = False
    """Whether format 1 stored it, which left the password of a URL with escapes such as `%40`."""
    name: str = field(default="", repr=False, compare=False)
    """The whole name, where a call holds this word as a part of one."""

    @property
    def short_form(self) -> str:
        """Enough for the user to recognise the value in a question. Never for a model."""
        if self.category == "email" and "@" in self.decoded:
            mailbox, _, domain = self.decoded.rpartition("@")
            return f"{mailbox[: min(len(mailbox) // 2, 3)]}…@{domain}"
        if self.category == "person" and len(words := (self.name or self.decoded).split()) > 1:
            return " ".join(f"{word[0]}…" for word in words)
        shown = min(len(self.decoded) // 5, 3)
        return f"{self.decoded[: max(shown, 1)]}…{self.decoded[len(self.decoded) - shown :]}"


def value_of(masked: str, entries: Mapping[str, Entry]) -> str:
    """What a placeholder, or those of a name, stand for. Empty if `entries` lacks any."""
    try:
        return PLACEHOLDER.sub(lambda name: entries[name[0]].decoded, masked)
    except KeyError:
        return ""


def one_for_each(entries: Iterable[Entry]) -> list[Entry]:
    """For a list or a count that the user reads, in which the words of a name are one person."""
    return list({entry.name or entry.decoded: entry for entry in entries}.values())
