"""What the rules and the models have said about one document."""

from collections import defaultdict
from collections.abc import Iterable

from pii.core.detect.document import Document
from pii.core.detect.models.guesses import Guess, Reader

NAME, ADDRESS, OTHER = 1, 2, 3
_MARKS = {"person": bytes([NAME]), "address": bytes([ADDRESS])}
_BUCKET = 256


class Evidence:
    def __init__(self, document: Document) -> None:
        self.settled = bytearray(len(document.text))
        """For each character, what the rules have masked it as: 0, `NAME`, `ADDRESS` or `OTHER`."""
        for span in document.settled:
            self.settled[span.start : span.end] = _MARKS.get(span.category, bytes([OTHER])) * (
                span.end - span.start
            )
        self._by_kind: dict[tuple[Reader, str], list[Guess]] = defaultdict(list)
        self._by_place: dict[tuple[Reader, int], list[Guess]] = defaultdict(list)

    def add(self, reader: Reader, guesses: Iterable[Guess]) -> None:
        for guess in guesses:
            self._by_kind[reader, guess.kind].append(guess)
            for bucket in _buckets(guess.start, guess.end):
                self._by_place[reader, bucket].append(guess)

    def guesses(self, reader: Reader, *kinds: str) -> list[Guess]:
        return [guess for kind in kinds for guess in self._by_kind[reader, kind]]

    def score(self, reader: Reader, start: int, end: int, *kinds: str) -> float:
        """The surest guess of those kinds that overlaps the range."""
        near = (
            guess for bucket in _buckets(start, end) for guess in self._by_place.get((reader, bucket), ())
        )
        scores = (g.score for g in near if g.start < end and start < g.end and g.kind in kinds)
        return max(scores, default=0.0)


def _buckets(start: int, end: int) -> range:
    return range(start // _BUCKET, (end - 1) // _BUCKET + 1)


def regions(guesses: Iterable[Guess], margin: int = 0) -> list[tuple[int, int]]:
    """The guesses' ranges, widened by the margin and joined where they touch."""
    joined: list[tuple[int, int]] = []
    for guess in sorted(guesses):
        start, end = max(guess.start - margin, 0), guess.end + margin
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
