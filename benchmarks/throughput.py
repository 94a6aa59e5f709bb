"""Times `pii mask` on text that the running service has never seen, beside Presidio."""

import random
import statistics
from collections.abc import Iterator

from benchmarks.corpora import person
from benchmarks.home import Home
from benchmarks.peers import PIECE, presidio
from benchmarks.real_prose import Texts

HEADER = ("Text", "Size", "Seconds", "chars/s", "Presidio chars/s", "Times", "Target", "Planted names hidden")
TARGETS = {"code": 10, "logs": 20, "table": 20, "prose": 10, "mail": 2, "Latin script": 2, "other scripts": 2}
# Each size with its number of samples, of which the median counts.
SIZES = {2_000: 9, 200_000: 3, 2_000_000: 1}
# Presidio is fed pieces, so its speed on a long text is its speed on a spread of them.
_PEER_PIECES = 6
_PLANTED_FROM = 100_000
# Where no label or column gives a name away: the text to look for, and what takes its place.
_ODD_SPOTS = {
    "code": ("\n\n", '\n\nnotice = "left a message for {lower} about it"\n\n'),
    "logs": ("request done", "request done on behalf of {lower}"),
    "table": ("no action needed", "spoke to {lower} about it"),
    "json": ("no action needed", "spoke to {lower} about it"),
    "prose": ("\n\n", "\n\nQuestions about this go to {name}.\n\n"),
}


def rows(home: Home, texts: Texts, quick: bool) -> Iterator[tuple[str, ...]]:
    start = statistics.median(home.run("mask")[1] for _ in range(5))
    yield "empty input", "0", f"{start:.3f}", *[""] * 5
    for kind, make in texts.items():
        for size, samples in list(SIZES.items())[: 2 if quick else None]:
            planted = [_with_planted_name(kind, make(size, seed), seed) for seed in range(samples)]
            target = TARGETS.get(kind, "") if size >= _PLANTED_FROM else ""
            *speeds, hidden = _measured(home, planted)
            yield kind, f"{size // 1000:,} KB", *speeds, str(target), hidden


def _measured(home: Home, planted: list[tuple[str, str]]) -> tuple[str, ...]:
    results = [home.run("mask", text=text) for text, _ in planted]
    seconds = statistics.median(seconds for _, seconds in results)
    pieces = [
        text[at : at + PIECE]
        for text, _ in planted
        for at in range(0, len(text), max(len(text) // _PEER_PIECES + 1, PIECE))
    ]
    peer_speed = sum(map(len, pieces)) / presidio(pieces).wall_seconds
    speed = statistics.median(len(text) for text, _ in planted) / seconds
    hidden = [name not in masked for (_, name), (masked, _) in zip(planted, results, strict=True) if name]
    return (
        *(f"{seconds:.3f}", f"{speed:,.0f}", f"{peer_speed:,.0f}", f"{speed / peer_speed:.1f}"),
        f"{sum(hidden)} of {len(hidden)}" if hidden else "",
    )


def _with_planted_name(kind: str, text: str, seed: int) -> tuple[str, str]:
    """The text, and the surname of the one name planted in its second half. Small texts get none."""
    if len(text) < _PLANTED_FROM or kind not in _ODD_SPOTS:
        return text, ""
    # A new one each time, which the vault cannot know.
    given, family = person(random.Random(f"{kind} {len(text)} {seed}"))
    family = f"Pe{family.lower()}"
    spot, filling = _ODD_SPOTS[kind]
    filling = filling.format(name=f"{given} {family}", lower=f"{given} {family}".lower())
    at = text.index(spot, len(text) // 2)
    return text[:at] + filling + text[at + len(spot) :], family if family in filling else family.lower()
