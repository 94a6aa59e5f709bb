"""What the JSON and TOML editors have in common. Both change only the characters that they must."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pii.core.errors import PiiError
from pii.core.setup import Key, value_at


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


class Editor(ABC):
    """`remove` undoes `insert` exactly, and `replace` with the earlier `source` undoes `replace`."""

    text: str
    data: Mapping[str, Any]

    def __init__(self, file: Path, text: str) -> None:
        self.file = file
        self.created: set[Key] = set()
        """The containers that were made for our entries."""
        self.blanks: dict[Key, str] = {}
        """The white space that filled a container of the user's while it was empty."""
        self._load(text)

    def has(self, key: Key) -> bool:
        parent = value_at(self.data, key[:-1])
        return isinstance(parent, Mapping) and key[-1] in parent

    def tidy(self) -> None:
        """Takes out the containers that we made and that are empty again."""
        for key in sorted(self.created, key=len, reverse=True):
            if self._is_empty(key):
                self._remove_empty(key)
                self.created.discard(key)

    def _is_empty(self, key: Key) -> bool:
        return not value_at(self.data, key)

    def _require_parents(self, key: Key) -> None:
        for depth in range(1, len(key)):
            if self.has(key[:depth]) and not isinstance(value_at(self.data, key[:depth]), Mapping):
                raise self._wrong_type(key[:depth], "named settings")

    def _wrong_type(self, key: Key, wanted: str) -> PiiError:
        subject = f"`{'.'.join(key)}` in {self.file}" if key else str(self.file)
        return PiiError(f"{subject} does not hold {wanted}, so it was left alone.", "Mend it and try again.")

    def _unparsable(self, line: int, language: str) -> PiiError:
        return PiiError(
            f"{self.file}, line {line}, is not valid {language}, so the file was left alone.",
            "Mend that line and try again.",
        )

    def _splice(self, start: int, end: int, replacement: str) -> None:
        self._load(self.text[:start] + replacement + self.text[end:])

    @abstractmethod
    def _load(self, text: str) -> None:
        """Sets `text` and `data`."""

    @abstractmethod
    def _remove_empty(self, key: Key) -> None: ...

    @abstractmethod
    def render(self, value: Any) -> str: ...

    @abstractmethod
    def parse(self, source: str) -> Any: ...

    @abstractmethod
    def source(self, key: Key) -> str:
        """The value as the user wrote it."""

    @abstractmethod
    def replace(self, key: Key, source: str) -> None: ...

    @abstractmethod
    def insert(self, key: Key, value: Any) -> None: ...

    @abstractmethod
    def remove(self, key: Key) -> None: ...
