"""Real text that is full of people, from the public corpora of the training pack."""

import gzip
import json
import random
from functools import cache
from pathlib import Path

SOURCES = {
    "mail": ("german_mails",),
    "Latin script": ("french_sentences", "uner_pt", "uner_da", "uner_hr", "uner_sv", "ronec", "turkish_wiki"),
    "other scripts": ("factrueval", "uner_zh", "gsd_ja", "klue", "hiner", "wojood"),
}


def real_prose(pack: Path, kind: str, size: int, seed: int) -> str:
    """About `size` characters. A long text has an equal part of each source, and a short one takes turns."""
    names = SOURCES[kind] if size >= 20_000 else [SOURCES[kind][seed % len(SOURCES[kind])]]
    parts = []
    for name in names:
        text, share = _whole(pack, name), size // len(names)
        start = random.Random(f"{name} {size} {seed}").randrange(max(len(text) - share, 1))
        parts.append(
            text[start : start + share].partition("\n")[2].rpartition("\n")[0] or text[start:][:share]
        )
    return "\n".join(parts) + "\n"


@cache
def _whole(pack: Path, name: str) -> str:
    [path] = pack.glob(f"*/{name}.jsonl.gz")
    return "\n".join(json.loads(line)["text"] for line in gzip.decompress(path.read_bytes()).splitlines())
