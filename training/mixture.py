"""Draws one round of training examples from all the sources."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from pii.core.detect.tagger.networks import CONTEXT
from pii.core.detect.tagger.pieces import Cutter, Gap, Shape
from training import corpora, examples, variation
from training.examples import Example
from training.rows import Row
from training.text import records, sentences
from training.text.template import joined
from training.text.wrapping import wrapped

Suspicion = Callable[[Sequence[Example]], Sequence[NDArray[np.float32]]]

# Thousands of pieces in a round.
_CORPORA = {
    **{
        "btc": 42,
        "tweebank": 20,
        "wnut17": 22,
        "restaurant8k": 14,
        "sgd": 16,
        "stackoverflow": 28,
        "tab": 18,
    },
    **{"meddocan": 25, "lener_br": 10, "uner_pt": 20, "uner_hr": 20, "uner_sk": 10, "factrueval": 20},
    **{"uner_da": 16, "norne": 10, "europeana": 12, "turkish_wiki": 22, "nerkor": 8, "turku": 8},
    **{"uner_zh": 20, "weibo": 9, "stockmark": 20, "gsd_ja": 15, "klue": 25, "hiner": 20, "wojood": 10},
}
_ENGLISH, _OTHER_LANGUAGES, _RECORDS, _MACHINES = 175, 120, 75, 24
_CLEAN = {"code": 70, "translations": 35, "docs": 35, "logs": 35}
_UNLABELLED = {"tldr": 20, "smalltalk": 4}

# The share of examples without a value that are kept although the gate finds them easy.
_EASY_PROSE, _EASY_CLEAN = 0.3, 0.03
_PEOPLE = {"person", "username"}
_CLEAN_CHARACTERS = 1500
_RENAMED_SHARE = 0.35
_PAIRS_OF_JSON = 10
_OPEN_IN_CLEAN_TEXT = Row("", (), frozenset({"organization", "date", "place", "product"}))


class Mixture:
    def __init__(self, data: Path, clean: Path, cutter: Cutter, seed: int) -> None:
        self._data, self._clean, self._cutter, self._seed = data, clean, cutter, seed

    def draw(self, name: str, suspicion: Suspicion | None = None, clean_times: int = 1) -> list[Example]:
        """The same `name` gives the same examples. With a gate's `suspicion`, few easy ones are kept."""
        rng, drawn = Random(f"{self._seed} {name}"), []
        for thousands, rows, easy in self._sources(rng):
            wanted = 1000 * thousands * (clean_times if easy == _EASY_CLEAN else 1)
            while wanted > 0:
                some = [each for row in islice(rows, 60) for each in self._examples(row, rng)]
                for each in _harder(some, suspicion(some), easy, rng) if suspicion and easy < 1 else some:
                    drawn.append(each)
                    wanted -= len(each.ids)
        return drawn

    def _sources(self, rng: Random) -> Iterator[tuple[int, Iterator[Row], float]]:
        values = self._data / "values"
        code = rng.sample(corpora.texts(self._clean / "train" / "code.jsonl.gz"), 200)
        code_lines = [line for text in code for line in text.split("\n") if len(line) < 100]

        def varied(rows: Iterator[Row], lower_case: float) -> Iterator[Row]:
            for row in rows:
                row = variation.retyped(row, lower_case, rng)
                yield wrapped(rng, row, code_lines) if rng.random() < 0.14 else row

        for name, thousands in _CORPORA.items():
            is_english = corpora.labelled(self._data, name)[0][1] == "en"
            yield thousands, varied(self._passages(name, rng), 0.12 if is_english else 0.04), _EASY_PROSE
        yield _ENGLISH, varied(_in_groups(sentences.rows(rng, values, ["en"]), rng), 0.1), 1
        yield _OTHER_LANGUAGES, varied(sentences.rows(rng, values), 0.05), 1
        yield _RECORDS, records.rows(rng, values), _EASY_PROSE
        yield _MACHINES, _in_groups(sentences.rows(rng, values, [sentences.NO_LANGUAGE]), rng), _EASY_CLEAN
        for folder, shares in ((self._clean / "train", _CLEAN), (self._data / "unlabelled", _UNLABELLED)):
            for name, thousands in shares.items():
                yield (
                    thousands,
                    _excerpts(corpora.texts(folder / f"{name}.jsonl.gz"), values, rng),
                    _EASY_CLEAN,
                )

    def _passages(self, name: str, rng: Random) -> Iterator[Row]:
        """A row with some of those that follow it in its document."""
        rows = corpora.labelled(self._data, name)
        with_people = [
            at for at, (*_, row) in enumerate(rows) if {each.kind for each in row.labels} & _PEOPLE
        ]
        while True:
            # Some corpora name someone in one row of a hundred.
            at = rng.choice(with_people) if rng.random() < 0.1 else rng.randrange(len(rows))
            document, language, _ = rows[at]
            following = [
                row for each, _, row in rows[at : at + rng.choice((1, 1, 1, 2, 3))] if each == document
            ]
            passage = joined(following, rng.choice(" " * 3 + "\n"))
            yield variation.with_other_values(passage, name, language, self._data / "values", rng)

    def _examples(self, row: Row, rng: Random) -> Iterator[Example]:
        whole = examples.example(row, self._cutter, rng)
        # Some text has been through a tokenizer, which sets its punctuation apart.
        if rng.random() < 0.03:
            gaps = whole.features[:, 0]
            gaps[(gaps == Gap.NONE) & (whole.features[:, 1] != Shape.CASELESS)] = Gap.SPACE
        return examples.windows(whole, rng)


def _in_groups(rows: Iterator[Row], rng: Random) -> Iterator[Row]:
    """What stands beside a sentence must not change how it is read."""
    while True:
        yield joined(islice(rows, rng.choice((1, 1, 1, 1, 2, 3))), rng.choice((" ", "\n", "\n\n")))


def _excerpts(texts: Sequence[str], values: Path, rng: Random) -> Iterator[Row]:
    while True:
        for text in rng.choices(texts, [len(text) for text in texts], k=1000):
            start = text.rfind("\n", 0, rng.randrange(len(text))) + 1
            excerpt = text[start : start + _CLEAN_CHARACTERS]
            if rng.random() < _RENAMED_SHARE:
                excerpt = variation.with_other_identifiers(excerpt, values, rng)
            # Without its quotes, a JSON file reads as YAML.
            if excerpt.count('": ') > _PAIRS_OF_JSON and rng.random() < 0.4:
                excerpt = re.sub(r'(?m)"|[,{}]$', "", excerpt)
            yield _OPEN_IN_CLEAN_TEXT._replace(text=excerpt)


def _harder(
    some: Sequence[Example], odds: Sequence[NDArray[np.float32]], easy: float, rng: Random
) -> Iterator[Example]:
    """The tagger reads only what the gate flags, so that is what it must learn from."""
    for each, suspected in zip(some, odds, strict=True):
        if each.has_values:
            yield each
        elif rng.random() < easy + 4 * suspected.max():
            middle = int(suspected.argmax())
            yield each.cut(
                max(middle - CONTEXT - rng.randrange(8), 0), middle + CONTEXT + rng.randrange(1, 9)
            )
