"""Real text that is full of people, from the public corpora of the training pack."""

import gzip
import json
import random
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from benchmarks.corpora import KINDS, corpus

SOURCES = {
    "mail": ("german_mails",),
    "Latin script": ("french_sentences", "uner_pt", "uner_da", "uner_hr", "uner_sv", "ronec", "turkish_wiki"),
    "other scripts": ("factrueval", "uner_zh", "gsd_ja", "klue", "hiner", "wojood"),
}
Texts = dict[str, Callable[[int, int], str]]
"""For each kind, what gives a text by its size and seed."""
PACK_HELP = "the training pack (docs/tagger.md), for real mail and prose; without it, those rows are left out"


def texts(pack: Path | None) -> Texts:
    real = {kind: partial(real_prose, pack, kind) for kind in SOURCES} if pack else {}
    return {kind: partial(corpus, kind) for kind in KINDS} | real


def real_prose(pack: Path, kind: str, size: int, seed: int) -> str:
    """About `size` bytes. A long text has an equal part of each source, and a short one takes turns."""
    names = SOURCES[kind] if size >= 20_000 else [SOURCES[kind][seed % len(SOURCES[kind])]]
    parts = []
    for name in names:
        whole, share = _whole(pack, name), size // len(names)
        start = random.Random(f"{name} {size} {seed}").randrange(max(len(whole) - share, 1))
        parts.append(whole[whole.rfind(b"\n", 0, start) + 1 :][:share].decode(errors="ignore"))
    return "\n".join(parts) + "\n"


@cache
def _whole(pack: Path, name: str) -> bytes:
    [path] = pack.glob(f"*/{name}.jsonl.gz")
    rows = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return "\n".join(row["text"] for row in rows).encode()
