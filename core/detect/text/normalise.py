"""Text as a reader understands it, with the way back to the text as it stood."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from pii.core.detect.text import characters, escapes, mail
from pii.core.detect.text.gutters import gutter_rewrites
from pii.core.detect.text.rewrite import Edit, Rewrite, removed_at
from pii.core.spans import Span

_PASSES = (
    escapes.code_point_edits,
    escapes.percent_edits,
    escapes.percent_edits,  # A URL inside a URL is encoded twice.
    characters.utf16_edits,
    characters.hidden_edits,
)


class Normalised:
    """`text` has no escapes, colour, invisible or full-width characters, surrogates, CRs or gutters.

    Grep and blame prefixes stand after the end, one on a line, so that they are searched too.
    """

    def __init__(self, original: str) -> None:
        self.original = original
        self._rewrites = list(escapes.backslash_rewrites(original))
        self.text = self._rewrites[-1].text if self._rewrites else original
        for find_edits in _PASSES:
            self._apply(find_edits(self.text))
        self.text = characters.plain_characters(self.text)
        for rewrite in gutter_rewrites(self.text):
            self._rewrites.append(rewrite)
            self.text = rewrite.text
        self._apply(mail.header_edits(self.text))
        self._apply(edits := mail.body_edits(self.text))
        self._joins = removed_at(edits)
        """Where two lines of a mail became one."""

    def _apply(self, edits: list[Edit]) -> None:
        if edits:
            self._rewrites.append(Rewrite(self.text, edits))
            self.text = self._rewrites[-1].text

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """For a range that is not empty and lies within one line. `lines_in_original` takes any range."""
        for rewrite in reversed(self._rewrites):
            start, end = rewrite.start_before(start), rewrite.end_before(end)
        return start, end

    def lines_in_original(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The range in the original, one piece for each line, without the white space around it."""
        while start < end:
            following = bisect_right(self._joins, start)
            limit = min([end, *self._joins[following : following + 1]])
            stop = self.find_unescaped("\n", start, limit)
            piece = self.text[start:stop]
            if bare := piece.strip():
                first = start + len(piece) - len(piece.lstrip())
                yield self.to_original(first, first + len(bare))
            start = stop + (stop < limit)

    def spans_in_original(self, spans: Iterable[Span]) -> Iterator[Span]:
        for span in spans:
            value = self.text[span.start : span.end]
            if value and not self._rewrites and "\n" not in value and value == value.strip():
                yield span
            else:
                for start, end in self.lines_in_original(span.start, span.end):
                    yield Span(start, end, *span[2:])

    def escape_length(self, position: int) -> int:
        """How long the escape was that gave this character; 0 if it stood as itself."""
        if not self._rewrites:
            return 0
        start, end = self.to_original(position, position + 1)
        return end - start if end - start > 1 and self.original[start] in "\\%&" else 0

    def find_unescaped(self, character: str, start: int, end: int, depth: int = 0) -> int:
        """The next `character` whose escape, if any, is at most `depth` long; else `end`."""
        while (found := self.text.find(character, start, end)) >= 0:
            if self.escape_length(found) <= depth:
                return found
            start = found + 1
        return end


def decode(exact: str) -> str:
    """The value that `exact` stands for, where it was found in escaped form."""
    if edits := characters.utf16_edits(exact):
        exact = Rewrite(exact, edits).text
    return mail.unquoted(escapes.unescape(characters.without_colour(exact)))
