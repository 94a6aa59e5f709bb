"""Leaks, precision and false alarms of a `pii` program, on the sets of `benchmarks.scoring_sets`.

    python -m benchmarks.accuracy FOLDER [--pii PROGRAM] [--only KIND ...] [--show]

The program runs with your environment, so its policy and its running service apply.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks import tables
from benchmarks.scores import Document, Score, false_masks, leaked, read_set, score

Predictions = list[list[tuple[int, int, str, str]]]


def detect(program: Path, texts: list[str]) -> Predictions:
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    answer = subprocess.check_output([program, "detect", "--jsonl", "-"], input=lines, text=True)
    return [
        [(span["start"], span["end"], span["category"], span["rule"]) for span in json.loads(line)["spans"]]
        for line in answer.splitlines()
    ]


def predictions(program: Path, documents: list[Document], kept: Path | None) -> Predictions:
    if kept and kept.exists():
        return json.loads(kept.read_text())
    found = detect(program, [document.text for document in documents])
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(found))
    return found


def show_mistakes(name: str, documents: list[Document], found: Predictions) -> None:
    for document, predicted in zip(documents, found, strict=True):
        text = document.text
        for mistake, spans in (("leak", leaked), ("false", false_masks)):
            for start, end, *about in spans(document, predicted):
                excerpt = f"{text[max(start - 40, 0) : start]}«{text[start:end]}»{text[end : end + 25]}"
                print(name, mistake, *about, repr(excerpt))


def with_totals(scores: dict[str, Score]) -> Iterator[tuple[str, Score]]:
    """Each kind of text, and then its sources if it has several."""
    kinds = defaultdict(list)
    for name, each in scores.items():
        kinds[name.partition(".")[0]].append((name, each))
    for kind, sources in kinds.items():
        yield f"**{kind}**", sum((each for _, each in sources), Score())
        yield from sources if len(sources) > 1 else ()


def show_tables(scores: dict[str, Score]) -> None:
    labelled, clean, prompts = [], [], []
    for name, each in with_totals(scores):
        kind = name.strip("*").partition(".")[0]
        if kind == "tools":
            prompts.append([f"{name}, with a mask", f"{each.documents_with_false_mask} of {each.documents}"])
        elif kind == "people":
            prompts.append([f"{name}, leaked", f"{each.leaks} of {each.values}"])
        elif each.values:
            labelled.append([name, str(each.values), f"{each.leak:.1f}", f"{each.precision:.0f}"])
        else:
            size = str(round(each.characters / 1000))
            clean.append([name, size, str(each.false_masks), f"{each.alarms_per_100_kb:.1f}"])
    tables.show(["Text", "Values", "Leak %", "Precision %"], labelled)
    tables.show(["Text with nothing to mask", "KB", "False alarms", "Per 100 KB"], clean)
    tables.show(["Prompts", "Count"], prompts)


def show_cases(program: Path, path: Path, show: bool) -> None:
    with path.open(encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    right = 0
    for case, predicted in zip(cases, detect(program, [case["text"] for case in cases]), strict=True):
        text = case["text"]
        for start, end, *_ in predicted:
            text = text[:start] + "█" * (end - start) + text[end:]
        wrong = [each for each in case["hide"] if each in text]
        wrong += [each for each in case["keep"] if each not in text]
        right += not wrong
        if wrong and show:
            print("case", case["id"], wrong)
    print(f"\nCases right: {right} of {len(cases)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pii", type=Path, default=Path(sys.executable).with_name("pii"), metavar="PROGRAM")
    parser.add_argument("--only", nargs="+", default=[""], metavar="KIND", help="files that start so")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save predictions here, and reuse them")
    parser.add_argument("--cases", type=Path, help='also score this JSONL of {"id", "text", "hide", "keep"}')
    parser.add_argument("--show", action="store_true", help="list the mistakes; for the tuning set only")
    options = parser.parse_args()
    paths = [
        path for path in sorted(options.folder.glob("*.jsonl")) if path.name.startswith((*options.only,))
    ]
    if not paths:
        parser.error(f"no such sets in {options.folder}; build them with benchmarks.scoring_sets")
    scores = {}
    for path in paths:
        documents = read_set(path)
        found = predictions(options.pii, documents, options.keep and options.keep / f"{path.stem}.json")
        scores[path.stem] = score(documents, found)
        if options.show:
            show_mistakes(path.stem, documents, found)
    show_tables(scores)
    if options.cases:
        show_cases(options.pii, options.cases, options.show)


if __name__ == "__main__":
    main()
