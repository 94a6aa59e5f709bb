"""Reads the public corpora and the text without people."""

import csv
import gzip
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from training.rows import Kind, Label, Row

HELD_OUT = ("ronec", "uner_sv")
"""Kept for scoring, as corpora that training has never seen."""

_KINDS: dict[str, Kind] = {
    "person": "person",
    "username": "username",
    "address": "address",
    "organization": "organization",
    "phone": "phone",
    "account": "account",
    "location": "place",
    "product": "product",
    "other": "other",
}
_USUALLY_UNLABELLED: frozenset[Kind] = frozenset({"address", "date", "phone", "account", "product"})
_ALSO_UNLABELLED: dict[str, set[Kind]] = {
    "restaurant8k": {"place", "organization"},
    "sgd": {"place", "organization"},
    "stackoverflow": {"place", "organization"},
}


def records(file: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def values(data: Path, name: str) -> Iterator[dict[str, str]]:
    with gzip.open(data / "values" / f"{name}.tsv.gz", "rt", encoding="utf-8") as lines:
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def corpus_names(data: Path) -> list[str]:
    names = (file.name.removesuffix(".jsonl.gz") for file in sorted((data / "labelled").glob("*.jsonl.gz")))
    return [name for name in names if name not in HELD_OUT]


@cache
def labelled(data: Path, name: str) -> list[tuple[str, str, Row]]:
    """A corpus's training rows in order, each with its document and language."""
    return [(_document(each), each["lang"], _row(each, name)) for each in _split(data, name, "train")]


def tuning_rows(data: Path, name: str) -> list[Row]:
    """Half of the dev rows. The other half is in the frozen test set."""
    return [
        _row(each, name) for each in _split(data, name, "dev") if crc32(_document(each).encode()) % 2 == 0
    ]


def _split(data: Path, name: str, split: str) -> Iterator[dict[str, Any]]:
    return (each for each in records(data / "labelled" / f"{name}.jsonl.gz") if each["split"] == split)


def _document(record: dict[str, Any]) -> str:
    return str(record["id"].rpartition("/")[0])


def _row(record: dict[str, Any], corpus: str) -> Row:
    spans = (span for span in record["spans"] if span["label"] in _KINDS)
    labels = tuple(Label(span["start"], span["end"], _KINDS[span["label"]]) for span in spans)
    return Row(record["text"], labels, _USUALLY_UNLABELLED | _ALSO_UNLABELLED.get(corpus, set()))


@cache
def texts(file: Path) -> list[str]:
    return [record["text"] for record in records(file)]
