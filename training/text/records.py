"""Labelled text that is not made of sentences: tables, fixtures, headers, logs and listings."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

from training.rows import Row
from training.text.slots import Scene
from training.text.structured import fixtures, machines, mail, repositories, tables
from training.text.template import joined
from training.text.values.sources import weighted, words

LONGEST = 400
_LANGUAGES = ("en",) * 60 + (
    *words("de de fr fr es es pt it nl pl tr sv da cs hr ru ru zh zh ja ja ko ar hi"),
)


def _one_of(templates: Sequence[str], most: int = 1) -> Callable[[Scene], Row]:
    """Fills one template up to `most` times, as lines. Now and then another comes between."""

    def make(scene: Scene) -> Row:
        rng = scene.rng
        usual, count = rng.choice(templates), rng.randint(1, most)
        lines = [usual if rng.random() < 0.8 else rng.choice(templates) for _ in range(count)]
        return joined((scene.afresh().fill(line) for line in lines), "\n")

    return make


_SHARES = {
    tables.table: 17,
    tables.listing: 8,
    fixtures.fixture: 18,
    _one_of(mail.MAIL): 12,
    _one_of(mail.POSTAL): 10,
    _one_of(mail.CHAT_LINES, 3): 6,
    _one_of(repositories.HISTORY_LINES, 3): 6,
    _one_of(repositories.CREDITS): 4,
    _one_of(repositories.NOBODY_LINES, 3): 6,
    _one_of(machines.LOG_LINES, 3): 7,
    _one_of(machines.LISTING_LINES, 4): 6,
}


def rows(rng: Random, data: Path) -> Iterator[Row]:
    while True:
        row = weighted(rng, _SHARES)(Scene(rng, data, rng.choice(_LANGUAGES)))
        end = len(row.text) if len(row.text) <= LONGEST else row.text.rfind("\n", 0, LONGEST)
        if end > 0 and not any(label.start < end < label.end for label in row.labels):
            labels = tuple(label for label in row.labels if label.end <= end)
            # Timestamps and package names carry no label here.
            yield Row(row.text[:end], labels, frozenset(("date", "product")))
