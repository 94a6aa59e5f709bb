"""What a detector plugin is given. Its spans count code points of `Document.text`."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Self

from pii.core.detect.fields import Field, read_fields
from pii.core.detect.overlaps import coverage
from pii.core.detect.text.normalise import Normalised, decode
from pii.core.spans import Span

__all__ = ["Document", "Field", "Normalised", "decode"]


class Document(Normalised):
    def __init__(self, original: str, decided: Sequence[Span] = ()) -> None:
        super().__init__(original)
        self._decided = decided
        self.settled: list[Span] = []
        """What the plugins that ran earlier found and the policy masks, unsorted."""

    def copy(self, also_settled: Iterable[list[Span]] = ()) -> Self:
        """One that a plugin may change without changing this one."""
        other = copy(self)
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        other.settled += [span for spans in also_settled for span in spans]
        return other

    @cached_property
    def fields(self) -> list[Field]:
        """Labelled values from every structure reader, by start. One value can lie inside another."""
        return read_fields(self)

    @cached_property
    def is_decided(self) -> bytearray:
        """For each character of `text`, whether the caller has settled already if it is masked."""
        flags = coverage(len(self.original), self._decided)
        for rewrite in self._rewrites:
            flags = rewrite.carried(flags)
        return flags

    @cached_property
    def lowered(self) -> str:
        """`text` in lower case, with the same offsets."""
        return self.text.replace("İ", "i").lower()
