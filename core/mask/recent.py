"""A bounded memory of recent results, so that a repeated request costs one lookup for each string."""

from collections.abc import Hashable
from typing import Generic, TypeVar

_GENERATION_CHARACTERS = 12_000_000
_ENTRY_OVERHEAD = 300

Result = TypeVar("Result")


class Recent(Generic[Result]):
    """Two generations: when the young one is full, the old one goes. Threads need no lock for that."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._young: dict[Hashable, tuple[Result, int]] = {}
        self._old: dict[Hashable, tuple[Result, int]] = {}
        self._size = 0

    def get(self, key: Hashable) -> Result | None:
        if found := self._young.get(key):
            return found[0]
        if found := self._old.get(key):
            self.put(key, *found)
            return found[0]
        return None

    def put(self, key: Hashable, result: Result, characters: int) -> None:
        if self._size > _GENERATION_CHARACTERS:
            self._old, self._young, self._size = self._young, {}, 0
        _, before = self._young.get(key, (None, -_ENTRY_OVERHEAD))
        self._young[key] = result, characters
        self._size += characters - before
