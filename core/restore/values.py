"""The values of one call: those that its placeholders stand for, and those written out in it."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from urllib.parse import unquote

from pii.core.calls import Values
from pii.core.detect.exemptions import is_exempt
from pii.core.placeholders import NAME, PLACEHOLDER, WRITTEN, Entry, as_issued
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.system.path_names import home_folder

_WEB_ADDRESS = r"(?<![\w+.-])(?!file:)[\w+.-]+://[^\s\"'<>]*"


class CallValues:
    def __init__(self, values: Values, policy: Policy) -> None:
        self._values = values
        self._policy = policy
        self._spans: dict[str, list[Span]] = {}
        self._entries: dict[str, Entry | None] = {}

    def __deepcopy__(self, memo: object) -> "CallValues":
        """For a plugin, which shares the vault and nothing else."""
        other = CallValues(self._values, deepcopy(self._policy))
        other._entries = dict(self._entries)
        return other

    def lookup(self, placeholder: str) -> Entry | None:
        if placeholder not in self._entries:
            self._entries[placeholder] = self._values.lookup(placeholder)
        return self._entries[placeholder]

    def entry_of(self, written: re.Match[str]) -> Entry | None:
        """For a match of `WRITTEN`. Only the vault can tell one in another spelling from an ordinary name."""
        name = as_issued(written)
        return self.lookup(name) if name == written[0] or self.issued(name) else None

    def issued(self, *names: str) -> list[str]:
        return list(self._values.entries_in(" ".join(names)))

    def find(self, text: str) -> list[Span]:
        """Raw values in the text, without those that the user has allowed."""
        if text not in self._spans:
            found = self._values.find(text) if text.strip() else []
            self._spans[text] = [span for span in found if self._counts(text[span.start : span.end])]
        return self._spans[text]

    @property
    def restored(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self._entries.values() if entry)

    def placed(self, text: str) -> list[Entry]:
        """The values that the text's placeholders stand for. A name can also be allowed as a whole."""
        names: dict[int, str] = {}
        for name in NAME.finditer(text):
            whole = WRITTEN.sub(lambda word: it.decoded if (it := self.entry_of(word)) else "", name[0])
            names |= {word.start(): whole for word in WRITTEN.finditer(text, *name.span())}
        found = ((self.entry_of(match), names.get(match.start(), "")) for match in WRITTEN.finditer(text))
        entries = (replace(it, name=name) for it, name in found if it and self._counts(it.decoded))
        return [entry for entry in entries if not entry.name or self._counts(entry.name)]

    def raw(self, text: str) -> list[Entry]:
        found = [(span.category, text[span.start : span.end]) for span in self.find(text)]
        return [Entry("", category, value, unquote(value)) for category, value in found]

    def secrets(self, text: str) -> Iterator[Entry]:
        """The secrets in a text whose placeholders are already restored."""
        if not text:
            return
        for entry in (*self.restored, *self.raw(text)):
            is_secret = entry.category == "secret" and self._counts(entry.decoded)
            if is_secret and (not entry.placeholder or entry.decoded in text or entry.exact in text):
                yield entry

    def is_real(self, entry: Entry) -> bool:
        """A model sees no real password, so it made up the one in `DB_PASSWORD=test`.

        A value from the vault, a vendor's key and a checksummed number are found without their label.
        """
        return bool(entry.placeholder or self.find(entry.exact))

    def without_home(self, text: str) -> str:
        """The text with `~` for the user's own home folder, wherever that starts a local path."""
        parent, name = home_folder()
        # Each word of a name has a placeholder of its own.
        words = re.sub(r"[^\W_]+", lambda word: f"(?:(?i:{word[0]})|{PLACEHOLDER.pattern})", re.escape(name))
        start = r"(?:(?<![\w./~%-])|(?<=file://)|(?<=file:///)|(?<=\s-[A-Za-z]))"

        def value(written: re.Match[str]) -> str:
            return entry.decoded if (entry := self.lookup(written[0])) else written[0]

        def shorten(match: re.Match[str]) -> str:
            return "~" if PLACEHOLDER.sub(value, match[1] or "").lower() == name.lower() else match[0]

        return re.sub(
            rf"{_WEB_ADDRESS}|{start}{parent}({words}|{PLACEHOLDER.pattern})(?![\w.-])", shorten, text
        )

    def scrub(self, text: str) -> str:
        """The text with no value left in it, for a model to read."""
        text = self.without_home(text)
        for entry in sorted(self.restored, key=lambda entry: -len(entry.decoded)):
            text = text.replace(entry.exact, entry.placeholder).replace(entry.decoded, entry.placeholder)
        for entry in self.raw(text):
            text = text.replace(entry.exact, f"[{entry.category}]")
        return text

    def _counts(self, value: str) -> bool:
        return not (is_exempt(value, "", self._policy) or PLACEHOLDER.search(value))
