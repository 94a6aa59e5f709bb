"""Edits TOML one statement at a time.

Given a whole file, tomlkit gathers scattered tables and deletes the comments below a table along with it.
So it gets only the statement that changes.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import tomlkit

from pii.core.errors import PiiError
from pii.core.setup import Key, value_at
from pii.installer.editors.editor import Editor, line_end

_LINE = re.compile(r"([^\n]*?)\r?(?:\n|\Z)")
_NAME = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'=\]#])+"""
_KEY = re.compile(rf"\s*(\[*)({_NAME})")
# Only a line like these can end a statement. Trying no others keeps long strings and arrays quick.
_LAST_LINE_OF_STRING = re.compile("\"{3}|'{3}")
_LAST_LINE = re.compile(r"[\]}]\s*(#|$)")


class _Statement(NamedTuple):
    """A table header, or a key with its value. `end` lies before the line end."""

    table: Key
    key: Key
    start: int
    end: int

    @property
    def is_header(self) -> bool:
        return self.key == self.table


def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _names(dotted: str) -> Key:
    names: list[str] = []
    level = tomllib.loads(f"{dotted} = 0")
    while level:
        ((name, level),) = level.items()
        names.append(name)
    return tuple(names)


@lru_cache(1)
def _statements(text: str) -> list[_Statement]:
    return list(_scan(text))


def _scan(text: str) -> Iterator[_Statement]:
    table: Key = ()
    lines = _LINE.finditer(text)
    for line in lines:
        head = _KEY.match(line[1])
        if not head or not head[2].strip():
            continue
        is_string = _LAST_LINE_OF_STRING.match(line[1][head.end() + 1 :].lstrip())
        may_end = (_LAST_LINE_OF_STRING if is_string else _LAST_LINE).search
        candidates = chain([line], (later for later in lines if may_end(later[1])))
        last = next(one for one in candidates if _parses(text[line.start() : one.end(1)]))
        if head[1]:
            table = _names(head[2])
        yield _Statement(table, table if head[1] else table + _names(head[2]), line.start(), last.end(1))


def _dotted(key: Key) -> str:
    return ".".join(tomlkit.key(name).as_string() for name in key)


class TomlEditor(Editor):
    def _load(self, text: str) -> None:
        try:
            self.data = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            line = re.search(r"at line (\d+), column \d+\)$", str(error))
            raise self._unparsable(int(line[1]) if line else len(text.splitlines()), "TOML") from None
        self.text = text

    def render(self, value: Any) -> str:
        return str(tomlkit.item(value).as_string())

    def parse(self, source: str) -> Any:
        return tomllib.loads(f"value = {source}")["value"]

    def source(self, key: Key) -> str:
        _, _, parent = self._open(key)
        return str(parent.item(key[-1]).as_string())

    def replace(self, key: Key, source: str) -> None:
        statement, parsed, parent = self._open(key)
        parent[key[-1]] = tomlkit.value(source)
        self._splice(statement.start, statement.end, parsed.as_string())

    def insert(self, key: Key, value: Any) -> None:
        self._require_parents(key)
        statements, parent, end = _statements(self.text), key[:-1], line_end(self.text)
        inline = self._holder(key)
        if inline:
            return self._insert_inline(inline, key, value)
        siblings = [
            one for one in statements if one.key[: len(parent)] == parent and len(one.table) < len(key)
        ]
        if siblings:
            line = f"{_dotted(key[len(siblings[-1].table) :])} = {self.render(value)}"
            return self._splice(siblings[-1].end, siblings[-1].end, end + line)
        line = f"{_dotted(key[-1:])} = {self.render(value)}"
        if not parent:
            # Directives such as `#:schema` must stay first.
            directives = re.match(r"(?:#:.*\n)*", self.text)
            assert directives
            return self._splice(directives.end(), directives.end(), line + end)
        self.created.add(parent)
        table = f"[{_dotted(parent)}]{end}{line}"
        last = len(re.sub(r"\r?\n\Z", "", self.text))
        return self._splice(last, last, end * 2 + table if self.text else table + end)

    def remove(self, key: Key) -> None:
        statement, parsed, parent = self._open(key)
        if statement.key == key:
            return self._cut(statement, blank_lines=0)
        ours = re.escape(f"{_dotted(key[-1:])} = {self.source(key)}")
        for depth in range(len(statement.key), len(key)):
            entry = re.escape(_dotted(key[depth:-1]) + "." * (depth < len(key) - 1)) + ours
            if found := re.search(rf", {entry}|(?<=\{{){entry}(?=\s*\}})", self._text_of(statement)):
                return self._splice(statement.start + found.start(), statement.start + found.end(), "")
        del parent[key[-1]]
        return self._splice(statement.start, statement.end, parsed.as_string())

    def rename_table(self, key: Key, name: str) -> None:
        """Only a table under its own header, as hosts write them."""
        if header := self._header(key):
            renamed = _KEY.sub(lambda _: f"[{_dotted((*key[:-1], name))}", self._text_of(header), count=1)
            self._splice(header.start, header.end, renamed)

    def _insert_inline(self, statement: _Statement, key: Key, value: Any) -> None:
        """Adds to an inline table in a form that `remove` finds again; tomlkit would respace the rest."""
        table = next(key[:depth] for depth in range(len(key) - 1, 0, -1) if self.has(key[:depth]))
        entry = f"{_dotted(key[len(table) :])} = {self.render(value)}"
        for closing in re.finditer(r"\s*\}", self._text_of(statement)):
            at = statement.start + closing.start()
            text = self.text[:at] + ", " * bool(value_at(self.data, table)) + entry + self.text[at:]
            if _parses(text) and value_at(tomllib.loads(text), key) == value:
                return self._load(text)
        raise PiiError(
            f"`{'.'.join(table)}` in {self.file} cannot be added to as it is written.",
            f"Write it as a table under `[{_dotted(table)}]` and try again.",
        )

    def _is_empty(self, key: Key) -> bool:
        """Tables below it have headers of their own."""
        return all(one.is_header for one in _statements(self.text) if one.table == key)

    def _remove_empty(self, key: Key) -> None:
        if header := self._header(key):
            self._cut(header, blank_lines=1)

    def _header(self, key: Key) -> _Statement | None:
        return next((one for one in _statements(self.text) if one.is_header and one.key == key), None)

    def _holder(self, key: Key) -> _Statement | None:
        """The statement whose value is, or would contain, the key's value."""
        values = (one for one in _statements(self.text) if not one.is_header)
        return next((one for one in values if one.key == key[: len(one.key)]), None)

    def _open(self, key: Key) -> tuple[_Statement, tomlkit.TOMLDocument, Any]:
        statement = self._holder(key)
        if not statement or isinstance(value_at(self.data, key), Mapping):
            raise self._wrong_type(key, "a single value")
        parsed = tomlkit.parse(self._text_of(statement))
        return statement, parsed, value_at(parsed, key[len(statement.table) : -1])

    def _cut(self, statement: _Statement, blank_lines: int) -> None:
        before, after = self.text[: statement.start], self.text[statement.end :]
        if before:
            self._load(re.sub(rf"(?:\r?\n){{1,{blank_lines + 1}}}\Z", "", before) + after)
        else:
            self._load(re.sub(r"\A\r?\n", "", after))

    def _text_of(self, statement: _Statement) -> str:
        return self.text[statement.start : statement.end]
