"""Leaks, precision and false alarms, for pii and for Presidio.

    python -m benchmarks.accuracy LABELLED_FOLDER [--cases FILE] [--detectors rules models presidio]

The folder holds JSONL files of `{"id", "text", "spans": [{"start", "end", "label"}]}`. A third of each file,
split by template, is the unseen part: `--show` never prints it.
"""

import argparse
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks import clean_text, peers, tables
from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.policy import CONTEXT_CATEGORIES, Policy
from pii.core.system import paths
from pii.core.system.plugins import plugin_manager

Ranges = list[tuple[int, int]]
Finder = Callable[[list[str], Policy], list[Ranges]]

SCORED = ("person", "email", "phone", "address", "account", "secret")
DETECTORS = ("rules", "models", "everything", "presidio")


@dataclass(frozen=True)
class Sample:
    id: str
    text: str
    gold: list[tuple[int, int, str]]

    @property
    def unseen(self) -> bool:
        """The sets carry no template ids, so a group is the first words outside the labelled values."""
        frame = self.text
        for start, end, _ in sorted(self.gold, reverse=True):
            frame = f"{frame[:start]} {frame[end:]}"
        vendor = re.fullmatch(r"kingfisher-(\w+)\..*", self.id)
        group = vendor[1] if vendor else " ".join(re.findall(r"\b[A-Za-z]{2,}\b", frame)[:3])
        return zlib.crc32(group.encode()) % 3 == 0


def finder(name: str) -> Finder:
    if name == "presidio":
        return lambda texts, _: peers.presidio(texts).spans
    plugins = built_in_detectors()
    if name != "rules":
        from pii.core.detect.models.detector import ModelDetector

        plugins.append(ModelDetector(paths.model_dir(), read_everything=name == "everything"))
    detector = Detector(plugin_manager(plugins))
    return lambda texts, policy: [[span[:2] for span in spans] for spans in detector.find(texts, policy)]


def read_samples(path: Path) -> list[Sample]:
    rows = map(json.loads, path.read_text(encoding="utf-8").rstrip("\n").split("\n"))
    return [
        Sample(row["id"], row["text"], [(span["start"], span["end"], span["label"]) for span in row["spans"]])
        for row in rows
    ]


def leaked(sample: Sample, masked: Ranges, labels: tuple[str, ...]) -> list[tuple[int, int, str]]:
    """A value leaks if any letter or digit of it stays readable, whatever label masked the rest."""
    hidden = {position for start, end in masked for position in range(start, end)}
    return [
        (start, end, label)
        for start, end, label in sample.gold
        if label in labels and any(sample.text[at].isalnum() and at not in hidden for at in range(start, end))
    ]


def stray(sample: Sample, masked: Ranges) -> Ranges:
    return [
        each for each in masked if not any(start < each[1] and each[0] < end for start, end, _ in sample.gold)
    ]


def percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}" if whole else "-"


def scores(results: list[tuple[Sample, Ranges]], labels: tuple[str, ...]) -> list[str]:
    gold = Counter(label for sample, _ in results for _, _, label in sample.gold if label in labels)
    leaks = Counter(label for result in results for _, _, label in leaked(*result, labels))
    masked = sum(len(ranges) for _, ranges in results)
    precision = percent(masked - sum(len(stray(*result)) for result in results), masked)
    by_label = (percent(leaks[label], gold[label]) for label in labels)
    return [str(gold.total()), percent(leaks.total(), gold.total()), precision, *by_label]


def labelled_rows(find: Finder, folder: Path, context: bool, show: bool) -> Iterator[list[str]]:
    labels, policy = (CONTEXT_CATEGORIES, Policy(preset="all")) if context else (SCORED, Policy())
    for path in sorted(folder.glob("*.jsonl")):
        samples = read_samples(path)
        results = list(zip(samples, find([sample.text for sample in samples], policy), strict=True))
        seen = [result for result in results if not result[0].unseen]
        yield [path.stem, "tuned on", *scores(seen, labels)]
        yield [path.stem, "unseen", *scores([result for result in results if result[0].unseen], labels)]
        for sample, masked in seen if show else ():
            for kind, ranges in (("leak", leaked(sample, masked, labels)), ("stray", stray(sample, masked))):
                for start, end, *_ in ranges:
                    print(kind, sample.id, excerpt(sample.text, start, end))


def excerpt(text: str, start: int, end: int) -> str:
    return repr(f"{text[max(start - 40, 0) : start]}«{text[start:end]}»{text[end : end + 25]}")


def cases_right(find: Finder, path: Path, show: bool) -> str:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    right = 0
    for case, masked in zip(cases, find([case["text"] for case in cases], Policy()), strict=True):
        text = case["text"]
        for start, end in masked:
            text = text[:start] + "█" * (end - start) + text[end:]
        wrong = [value for value in case["hide"] if value in text] + [
            v for v in case["keep"] if v not in text
        ]
        right += not wrong
        if wrong and show:
            print("case", case["id"], wrong)
    return f"{right} of {len(cases)}"


def false_alarms(find: Finder, texts: list[str], show: bool) -> str:
    """Per 100 KB."""
    count = 0
    for text, masked in zip(texts, find(texts, Policy()), strict=True):
        count += len(masked)
        for start, end in masked if show else ():
            print("alarm", excerpt(text, start, end))
    return f"{count * 100_000 / sum(map(len, texts)):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="labelled JSONL files")
    parser.add_argument("--cases", type=Path, help='JSONL of {"id", "text", "hide", "keep"}')
    parser.add_argument("--detectors", nargs="+", choices=DETECTORS, default=DETECTORS)
    parser.add_argument("--context", action="store_true", help="score the categories that are off by default")
    parser.add_argument("--show", action="store_true", help="print the mistakes, except in the unseen part")
    options = parser.parse_args()
    clean = {} if options.context else clean_text.corpora()
    labelled, other = [], []
    for name in options.detectors:
        find = finder(name)
        if options.folder:
            labelled += [
                [name, *row] for row in labelled_rows(find, options.folder, options.context, options.show)
            ]
        alarms = [false_alarms(find, texts, options.show) for texts in clean.values()]
        other.append(
            [name, cases_right(find, options.cases, options.show) if options.cases else "-", *alarms]
        )
    labels = CONTEXT_CATEGORIES if options.context else SCORED
    tables.show(["Detector", "Set", "Part", "Values", "Leak %", "Precision %", *labels], labelled)
    tables.show(["Detector", "Cases right", *(f"False alarms per 100 KB, {kind}" for kind in clean)], other)


if __name__ == "__main__":
    main()
