"""Edits JSON, with or without comments and trailing commas."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from pii.core.setup import Key, value_at
from pii.installer.editors.editor import Editor, line_end

Location = tuple[str | int, ...]

# An unclosed string or comment matches to its end, which keeps the scan linear.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*(?s:.*?)\*/|(/\*(?s:.*))")
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING}|[\[{{,]\s*+,)|,(?=\s*+[\]}}])")
_END_OF_LINE = re.compile(r"[ \t,]*(//|\r?\n)")
_SPACE = " \t\r\n"
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: str | int
    start: int
    value_start: int
    end: int


def _blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Keeps what a group matched. Spaces replace the rest, so that every offset still holds."""
    return pattern.sub(lambda found: found[0] if found.lastindex else re.sub(".", " ", found[0]), text)


class JsonEditor(Editor):
    def _load(self, text: str) -> None:
        bare = _blank_out(_STRING_OR_COMMENT, text)
        plain = _blank_out(_STRING_OR_LAST_COMMA, bare)
        self.data = self._decode(plain, "JSON") if plain.strip(_SPACE) else {}
        if not isinstance(self.data, Mapping):
            raise self._wrong_type((), "named settings")
        self.text, self._bare, self._plain = text, bare, plain

    def _decode(self, text: str, language: str) -> Any:
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise self._unparsable(getattr(error, "lineno", 1), language) from None

    def require_plain(self) -> None:
        if self.text.strip(_SPACE):
            self._decode(self.text, "JSON (this host takes no comments or trailing commas)")

    def render(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def parse(self, source: str) -> Any:
        return JsonEditor(self.file, f'{{"": {source}}}').data[""]

    def source(self, key: Location) -> str:
        found = self._find(key)
        return self.text[found.value_start : found.end]

    def replace(self, key: Location, source: str) -> None:
        found = self._find(key)
        self._splice(found.value_start, found.end, source)

    def rewrite(self, key: Location, value: Any) -> None:
        """Replaces a value, laid out on one line or on several as the old one was."""
        found = self._find(key)
        indent = self._indent_at(found.start) if "\n" in self.source(key) else None
        self.replace(key, self._lay_out(value, indent))

    def insert(self, key: Key, value: Any) -> None:
        self._require_parents(key)
        if not self._plain.strip(_SPACE):
            self._load("{}" + line_end(self.text) + self.text)
            self.created.add(())
        if key[:-1] and not self.has(key[:-1]):
            self.insert(key[:-1], {})
            self.created.add(key[:-1])
        self._add(key[:-1], f"{self.render(key[-1])}: ", value)

    def append(self, key: Key, item: Any) -> None:
        if not self.has(key):
            self.insert(key, [])
            self.created.add(key)
        if not isinstance(value_at(self.data, key), list):
            raise self._wrong_type(key, "a list")
        self._add(key, "", item)

    def remove(self, key: Location) -> None:
        """Of a key that stands twice, only the last one counts, and only that one goes."""
        member, text = self._find(key), self.text
        start = len(text[: member.start].rstrip(_SPACE))
        ends_line_comment = _blank_out(_STRING_OR_COMMENT, text[:start] + "x").endswith(" ")
        if ends_line_comment and not _END_OF_LINE.match(text, member.end):
            start = member.start
        following = len(self._bare) - len(self._bare[member.end :].lstrip(_SPACE))
        preceding = len(self._bare[: member.start].rstrip(_SPACE)) - 1
        if self._bare[following] == ",":
            self._splice(start, following + 1, text[member.end : following])
        elif self._bare[preceding] == ",":
            self._splice(preceding, member.end, text[preceding + 1 : start])
        else:
            self._splice(start, member.end, "")

    def tidy(self) -> None:
        super().tidy()
        for key, blank in list(self.blanks.items()):
            found = value_at(self.data, key)
            if found:
                continue
            del self.blanks[key]
            if found in ({}, []) and self._plain.strip(_SPACE) and not self.source(key)[1:-1].strip(_SPACE):
                self.replace(key, self.source(key)[0] + blank + self.source(key)[-1])

    def _remove_empty(self, key: Key) -> None:
        present = self.has(key) if key else self._plain.strip(_SPACE)
        if not present or re.sub(r"\s", "", self.source(key)) not in ("{}", "[]"):
            return
        if key:
            self.remove(key)
        else:
            root = self._find(())
            self._load(self.text[: root.start] + re.sub(r"\A\r?\n", "", self.text[root.end :]))

    def _add(self, key: Key, label: str, value: Any) -> None:
        container, text, end = self._find(key), self.text, line_end(self.text)
        opening, closing = container.value_start + 1, container.end - 1
        members = self._members(container.value_start)
        indent = self._member_indent(container, members)
        lead = " " * bool(members) if indent is None else end + indent
        addition = lead + label + self._lay_out(value, indent)
        if not text[opening:closing].strip(_SPACE):
            if key not in self.created:
                self.blanks.setdefault(key, text[opening:closing])
            tail = "" if indent is None else end + self._indent_at(container.start)
            return self._splice(opening, closing, addition + tail)
        last = len(text[:closing].rstrip(_SPACE))
        if not members:
            return self._splice(last, last, addition)
        if "," in self._bare[members[-1].end : closing]:
            return self._splice(last, last, addition + ",")
        return self._splice(members[-1].end, last, "," + text[members[-1].end : last] + addition)

    def _member_indent(self, container: _Member, members: list[_Member]) -> str | None:
        """None where the user keeps everything on one line."""
        if members and "\n" in self.text[container.value_start : members[-1].start]:
            return self._indent_at(members[-1].start)
        around = self.text[container.value_start : container.end] if members else self.source(())
        if self.data and "\n" not in around:
            return None
        return self._indent_at(container.start) + self._indent_unit()

    def _indent_at(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _indent_unit(self) -> str:
        first = re.search(r'\n([ \t]+)"', self._plain)
        return first[1] if first else "  "

    def _lay_out(self, value: Any, indent: str | None) -> str:
        if indent is None:
            return self.render(value)
        lines = json.dumps(value, ensure_ascii=False, indent=self._indent_unit())
        return lines.replace("\n", line_end(self.text) + indent)

    def _find(self, key: Location) -> _Member:
        start = self._skip(0)
        found = _Member("", start, start, len(self._plain.rstrip(_SPACE)))
        for name in key:
            found = {member.name: member for member in self._members(found.value_start)}[name]
        return found

    def _members(self, opening: int) -> list[_Member]:
        members: list[_Member] = []
        start = self._skip(opening + 1)
        while self._plain[start] not in "]}":
            name: str | int = len(members)
            value_start = start
            if self._plain[opening] == "{":
                name, name_end = _DECODER.raw_decode(self._plain, start)
                value_start = self._skip(name_end)
            members.append(
                _Member(name, start, value_start, _DECODER.raw_decode(self._plain, value_start)[1])
            )
            start = self._skip(members[-1].end)
        return members

    def _skip(self, offset: int) -> int:
        separators = _SEPARATORS.match(self._plain, offset)
        assert separators
        return separators.end()
