"""Builds the tuning set and the frozen test set that `benchmarks.accuracy` scores.

    python -m benchmarks.scoring_sets DATA CLEAN_TEXT --tuning FOLDER --frozen FOLDER

DATA holds `training/` (the training pack) and `labelled/`. CLEAN_TEXT is the output of `training.clean_text`.
Each file is named KIND.SOURCE.jsonl. Look at the frozen set's mistakes and it is no longer a test.
"""

import argparse
import gzip
import json
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.scores import UNSCORED

Row = dict[str, Any]
Sets = Iterator[tuple[str, list[Row]]]

WRITTEN = Path(__file__).with_name("written")
MARKS = {
    "p": "person", "u": "username", "a": "address", "t": "phone", "n": "account", "e": "email", "x": UNSCORED,
}  # fmt: skip
COUNTED = (*MARKS.values(), "secret")
CORPORA = {
    "chat": "restaurant8k sgd",
    "judgments": "tab lener_br",
    "tweets": "btc tweebank wnut17",
    "developers": "stackoverflow",
    "clinical": "meddocan",
    "names_latin": "uner_pt uner_da uner_hr turkish_wiki",
    "names_more": "ronec uner_sv norne uner_sk nerkor turku europeana",
    "names_scripts": "factrueval uner_zh weibo gsd_ja stockmark klue wojood hiner",
}
NEVER_TRAINED_ON = ("ronec", "uner_sv")
WHOLE_SETS = {"presidio": "sentences", "pii_anon": "structured", "wnut17": "comments", "kingfisher": "keys"}
# What a corpus labels besides people.
ALSO_LABELLED = {
    "sgd": ("address", "phone"),
    "meddocan": ("address", "phone", "email", "account"),
    "presidio": ("address", "phone", "email", "account"),
    "pii_anon": ("address", "phone", "email", "account", "secret"),
    "kingfisher": ("secret",),
}
# Every handle in tweebank is a stand-in, and meddocan files postcodes and patient numbers under these.
NOT_SCORED = {"tweebank": ("username",), "meddocan": ("location", "other")}
TEN_LANGUAGES = ("python", "javascript", "typescript", "go", "rust", "java", "c", "ruby", "php", "shell")
LABELLED_CHARACTERS = 40_000
# Real logs and manuals do hold IP and MAC addresses and private links, so masking those is no false alarm.
NOT_IN_CLEAN_TEXT = (
    *("person", "username", "email", "phone", "address", "birthdate", "account", "passport", "license"),
    *("vehicle", "secret", "location"),
)
# Files in which a real or sample person or key got past the line filter of `training.clean_text`.
FILES_WITH_PEOPLE = Path(__file__).with_name("files_with_people.txt")


def read_rows(path: Path) -> list[Row]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def relabel(row: Row, corpus: str) -> Row:
    unscored = NOT_SCORED.get(corpus, ())
    spans = [span | {"label": UNSCORED} if span["label"] in unscored else span for span in row["spans"]]
    return {
        "id": row["id"],
        "source": corpus,
        "lang": row["lang"],
        "text": row["text"],
        "spans": [span for span in spans if span["label"] in COUNTED],
        "judged": ["person", "username", *ALSO_LABELLED.get(corpus, ())],
    }


def sample(rows: list[Row]) -> list[Row]:
    chosen, left = [], LABELLED_CHARACTERS
    for row in random.Random(0).sample(rows, len(rows)):
        if left > 0:
            chosen.append(row)
            left -= len(row["text"])
    return chosen


def held_out(row: Row, corpus: str, frozen: bool) -> bool:
    if corpus in NEVER_TRAINED_ON:
        return frozen
    document = row["id"].rpartition("/")[0]
    return row["split"] == "dev" and zlib.crc32(document.encode()) % 2 == frozen


def public_sets(data: Path, frozen: bool) -> Sets:
    for kind, corpora in CORPORA.items():
        for corpus in corpora.split():
            rows = read_rows(data / "training/labelled" / f"{corpus}.jsonl.gz")
            kept = [relabel(row, corpus) for row in rows if held_out(row, corpus, frozen)]
            yield f"{kind}.{corpus}", sample(kept)
    if frozen:
        for corpus, kind in WHOLE_SETS.items():
            rows = read_rows(data / "labelled" / f"{corpus}.jsonl")
            yield f"{kind}.{corpus}", sample([relabel(row, corpus) for row in rows])


def parse_marked(line: str) -> Row:
    """The text and spans of a line such as `Ask {p|Ada} first.`"""
    pieces = re.split(
        rf"\{{([{''.join(MARKS)}])\|([^{{}}]+)\}}", line.replace(r"\n", "\n").replace(r"\t", "\t")
    )
    text, spans = pieces[0], []
    for mark, value, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        spans.append({"start": len(text), "end": len(text) + len(value), "label": MARKS[mark]})
        text += value + after
    return {"text": text, "spans": spans}


def written_sets(frozen: bool) -> Sets:
    for path in sorted((WRITTEN / ("frozen" if frozen else "tuning")).glob("*.txt")):
        source = path.suffixes[0][1:]
        lang = source if len(source) == 2 else "pl" if path.name.startswith("polish") else "en"
        lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        about = {"source": "written", "lang": lang}
        yield path.stem, [{"id": f"{path.stem}/{at}", **about, **parse_marked(line)} for at, line in lines]


def clean_sets(folder: Path) -> Sets:
    with_people = tuple(FILES_WITH_PEOPLE.read_text(encoding="utf-8").split())
    sets = defaultdict(list)
    for path in sorted(folder.glob("*.jsonl.gz")):
        for number, row in enumerate(read_rows(path)):
            kind = path.name.partition(".")[0]
            if kind == "code" and row["lang"] not in TEN_LANGUAGES:
                kind = "other_code"
            if not row["source"].endswith(with_people):
                about = {"id": f"{row['source']}#{number}", "spans": [], "judged": NOT_IN_CLEAN_TEXT}
                sets[f"{kind}.{row['lang']}"].append(about | row)
    yield from sets.items()


def write(folder: Path, sets: Iterable[tuple[str, list[Row]]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in sets:
        if rows:
            lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            (folder / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("clean_text", type=Path)
    parser.add_argument("--tuning", type=Path, help="where the tuning set goes")
    parser.add_argument("--frozen", type=Path, help="where the frozen set goes")
    options = parser.parse_args()
    if not (options.tuning or options.frozen):
        parser.error("give --tuning, --frozen or both")
    for folder, frozen in ((options.tuning, False), (options.frozen, True)):
        if folder:
            clean = clean_sets(options.clean_text / ("test" if frozen else "dev"))
            write(folder, [*public_sets(options.data, frozen), *written_sets(frozen), *clean])


if __name__ == "__main__":
    main()
