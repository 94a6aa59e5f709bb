"""Leaks, precision and false alarms, from labelled and predicted spans. Needs nothing of pii."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

Span = tuple[int, int, str]
"""Start, end and category, in code points. A predicted span may carry more after those, such as its rule."""

UNSCORED = "unscored"
"""The label of text that may be masked or not."""


@dataclass(frozen=True)
class Document:
    text: str
    gold: Sequence[Span] = ()
    judged: Sequence[str] | None = None
    """If the source labels only some categories: those. A stray mask of another is not held against it."""
    id: str = ""


@dataclass(frozen=True)
class Score:
    values: int = 0
    leaks: int = 0
    right_masks: int = 0
    false_masks: int = 0
    characters: int = 0
    documents: int = 0
    documents_with_false_mask: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def leak(self) -> float:
        return 100 * self.leaks / max(self.values, 1)

    @property
    def precision(self) -> float:
        masks = self.right_masks + self.false_masks
        return 100 * self.right_masks / masks if masks else 100.0

    @property
    def alarms_per_100_kb(self) -> float:
        return 100_000 * self.false_masks / max(self.characters, 1)


def read_set(path: Path) -> list[Document]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [
        Document(
            row["text"],
            [(span["start"], span["end"], span["label"]) for span in row["spans"]],
            row.get("judged"),
            row["id"],
        )
        for row in rows
    ]


def leaked(document: Document, predicted: Sequence[Span]) -> list[Span]:
    """A value leaks if any letter or digit of it stays readable, whatever category masked the rest."""
    hidden = {at for span in predicted for at in range(span[0], span[1])}
    return [
        (start, end, label)
        for start, end, label in _values(document)
        if any(document.text[at].isalnum() and at not in hidden for at in range(start, end))
    ]


def false_masks(document: Document, predicted: Sequence[Span]) -> list[Span]:
    judged = (span for span in predicted if document.judged is None or span[2] in document.judged)
    return [span for span in judged if not _touches(span, document.gold)]


def score(documents: Iterable[Document], predictions: Iterable[Sequence[Span]]) -> Score:
    total = Score()
    for document, predicted in zip(documents, predictions, strict=True):
        values, false = _values(document), len(false_masks(document, predicted))
        right = sum(_touches(span, values) for span in predicted)
        leaks = len(leaked(document, predicted))
        total += Score(len(values), leaks, right, false, len(document.text), 1, false > 0)
    return total


def _values(document: Document) -> list[Span]:
    return [span for span in document.gold if span[2] != UNSCORED]


def _touches(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end, _ in others)
