"""What a detector plugin is given. Its spans count code points of `Document.text`."""

from functools import cached_property

from pii.core.detect.fields import Field, read_fields
from pii.core.detect.text.normalise import Normalised, decode
from pii.core.spans import Span

__all__ = ["Document", "Field", "Normalised", "decode"]


class Document(Normalised):
    def __init__(self, original: str) -> None:
        super().__init__(original)
        self.settled: list[Span] = []
        """What the plugins that ran earlier found and the policy masks, unsorted."""

    @cached_property
    def fields(self) -> list[Field]:
        """Labelled values from every structure reader, by start. One value can lie inside another."""
        return read_fields(self)

    @cached_property
    def lowered(self) -> str:
        """`text` in lower case, with the same offsets."""
        return self.text.replace("İ", "i").lower()
