"""Times `pii mask` on text that the running service has never seen, beside Presidio.

python -m benchmarks.throughput [--quick]
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.corpora import corpus, person
from benchmarks.peers import presidio
from benchmarks.tables import show

HEADER = (
    "Work",
    "Size",
    "Seconds",
    "chars/s",
    "Presidio chars/s",
    "Times",
    "Times after start",
    "Target",
    "Planted names hidden",
)
TARGETS = {"code": 4, "logs": 10, "table": 10, "json": 10, "prose": 1}
# Each size with its number of samples, of which the median counts.
SIZES = {2_000: 9, 200_000: 3, 5_000_000: 1}
QUICK_SIZES = {2_000: 3, 200_000: 1}
# Presidio is fed pieces, so its speed on a long text is its speed on the start of it.
_PEER_SAMPLE = 100_000
# A command's start varies so much that less than this share beyond it cannot be told from nothing.
_START_NOISE = 0.25
_PLANTED_FROM = 100_000
# Where no label or column gives a name away: the text to look for, and what takes its place.
_ODD_SPOTS = {
    "code": ("\n\n", '\n\nnotice = "left a message for {lower} about it"\n\n'),
    "logs": ("request done", "request done on behalf of {lower}"),
    "table": ("no action needed", "spoke to {lower} about it"),
    "json": ("no action needed", "spoke to {lower} about it"),
    "prose": ("\n\n", "\n\nQuestions about this go to {name}.\n\n"),
}


class Installation:
    """A throwaway home with default settings."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.environment = {"HOME": str(home), "PATH": os.defpath}

    def run(self, *arguments: str, text: str = "", check: bool = True) -> tuple[str, float]:
        """The output, and the wall time of the whole command."""
        command, began = [sys.executable, "-P", "-m", "pii", *arguments], time.perf_counter()
        options = {"env": self.environment, "cwd": self.home, "stdout": subprocess.PIPE, "check": check}
        output = subprocess.run(command, input=text.encode(), **options).stdout
        return output.decode(), time.perf_counter() - began


@contextmanager
def warm_installation() -> Iterator[Installation]:
    with tempfile.TemporaryDirectory() as home:
        installation = Installation(Path(home))
        try:
            for kind in TARGETS:
                installation.run("mask", text=corpus(kind, 5_000, seed=-1))
            yield installation
        finally:
            installation.run("service", "stop")


def rows(quick: bool = False) -> list[tuple[str, ...]]:
    """One row of `HEADER` for each kind of text and size, after one for the command's own start."""
    with warm_installation() as installation:
        start = statistics.median(installation.run("mask")[1] for _ in range(5))
        table = [("empty input", "0", f"{start:.3f}", *[""] * 6)]
        for kind in TARGETS:
            for size, samples in (QUICK_SIZES if quick else SIZES).items():
                table.append(_row(installation, kind, size, samples, start))
    return table


def _row(installation: Installation, kind: str, size: int, samples: int, start: float) -> tuple[str, ...]:
    planted = [_with_planted_name(kind, size, seed) for seed in range(samples)]
    results = [installation.run("mask", text=text) for text, _ in planted]
    seconds = statistics.median(seconds for _, seconds in results)
    peer_texts = [text[: _PEER_SAMPLE // samples] for text, _ in planted]
    peer_speed = sum(map(len, peer_texts)) / presidio(peer_texts).wall_seconds
    speed = statistics.median(len(text) for text, _ in planted) / seconds
    work = seconds - start
    hidden = [name not in masked for (_, name), (masked, _) in zip(planted, results, strict=True) if name]
    return (
        *(kind, f"{size // 1000:,} KB", f"{seconds:.3f}", f"{speed:,.0f}", f"{peer_speed:,.0f}"),
        f"{speed / peer_speed:.1f}",
        f"{speed / peer_speed * seconds / work:.1f}" if work > _START_NOISE * start else "too short to tell",
        str(TARGETS[kind]),
        f"{sum(hidden)} of {len(hidden)}" if hidden else "",
    )


def _with_planted_name(kind: str, size: int, seed: int) -> tuple[str, str]:
    """The text, and the surname of the one name planted in its second half. Small texts get none."""
    text = corpus(kind, size, seed)
    if size < _PLANTED_FROM:
        return text, ""
    given, _ = person(random.Random(seed))
    family = ("Pellinghurst", "Oosterveld", "Quintanar")[seed % 3]
    spot, filling = _ODD_SPOTS[kind]
    filling = filling.format(name=f"{given} {family}", lower=f"{given} {family}".lower())
    at = text.index(spot, len(text) // 2)
    return text[:at] + filling + text[at + len(spot) :], family if family in filling else family.lower()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer samples, and none of 5 MB")
    show(HEADER, rows(parser.parse_args().quick))


if __name__ == "__main__":
    main()
