"""Puts values back into text that is read, whole or as it streams. The guard restores tool calls."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Literal

from pii.core.placeholders import TAG_LENGTH, WRITTEN, Entry, as_issued

_BEGUN = re.compile(
    rf"(?:PII(?:\\?_|-)(?:[A-Z]{{2,16}}(?:\\?_|-)[a-z0-9]{{0,{TAG_LENGTH - 1}}}|[A-Z]{{0,16}}\\?)"
    r"|PII\\?|PI?)\Z",
    re.I | re.A,
)
_LONGEST = 32
_JSON_OPENING = re.compile(r'\s*(?:[{\[]\s*)+"')


def written_placeholders(text: str) -> set[str]:
    return set(map(as_issued, WRITTEN.finditer(text)))


def opens_json(reply: str) -> bool:
    """A client parses such a reply, so a value has to be escaped in it."""
    return bool(_JSON_OPENING.match(reply))


def substituted(
    text: str, entries: Mapping[str, Entry], form: Literal["exact", "decoded"], in_json: bool = False
) -> str:
    """A placeholder that was never issued stays as it is: a near match would be another's value."""
    values = {placeholder: getattr(entry, form) for placeholder, entry in entries.items()}
    if in_json:
        values = {name: json.dumps(value, ensure_ascii=False)[1:-1] for name, value in values.items()}
    return WRITTEN.sub(lambda match: values.get(as_issued(match), match[0]), text) if values else text


class StreamRestorer:
    """Holds back only what could be the start of a placeholder."""

    def __init__(self, show: Callable[[str], str]) -> None:
        self._show = show
        self._held = ""
        self._written: list[str] = []

    @property
    def written(self) -> str:
        return "".join(self._written)

    def feed(self, piece: str) -> str:
        self._written.append(piece)
        text = self._held + piece
        # A whole placeholder can end in letters that would begin another.
        last_end = max((found.end() for found in WRITTEN.finditer(text)), default=0)
        begun = _BEGUN.search(text, max(len(text) - _LONGEST, last_end))
        cut = begun.start() if begun else len(text)
        self._held = text[cut:]
        return self._show(text[:cut])

    def close(self) -> str:
        held, self._held = self._held, ""
        return held
