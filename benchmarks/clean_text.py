"""Code, lockfiles and logs that hold nothing to mask, so that every finding in them is a false alarm."""

import base64
import json
import random
import re
import shutil
import sysconfig
import uuid
from importlib import metadata
from pathlib import Path

_SIZE = 400_000
_LARGEST_FILE = 30_000
# Files that credit their authors hold real names and addresses.
_CREDITS = re.compile(
    r"(?i)author|copyright|\(c\)|contribut|thanks|written by|credit|\w@\w+\.\w"
    r"|(?-i:\b(?:by|from|to|also) [A-Z][a-z]+ [A-Z])"
)


def corpora() -> dict[str, list[str]]:
    draw = random.Random(0)
    python = Path(sysconfig.get_path("stdlib"))
    found = {"Python": _sources(python, "*.py", draw), "lockfiles": _lockfiles(draw), "logs": _logs(draw)}
    if npm := shutil.which("npm"):
        found["JavaScript"] = _sources(Path(npm).resolve().parent.parent, "*.js", draw)
    return found


def _sources(folder: Path, pattern: str, draw: random.Random) -> list[str]:
    paths = sorted(path for path in folder.rglob(pattern) if not re.search("test|site-packages", str(path)))
    texts: list[str] = []
    for path in draw.sample(paths, len(paths)):
        text = path.read_text(encoding="utf-8", errors="replace")
        if 1000 < len(text) < _LARGEST_FILE and not _CREDITS.search(text):
            texts.append(text)
        if sum(map(len, texts)) > _SIZE:
            break
    return texts


def _lockfiles(draw: random.Random) -> list[str]:
    """The installed packages' names and versions, with invented hashes, in four formats."""
    npm, pip, cargo, go = {}, [], [], []
    for name, version in sorted({(each.name, each.version) for each in metadata.distributions()}):
        digest = base64.b64encode(draw.randbytes(64)).decode()
        npm[f"node_modules/{name}"] = {"version": version, "integrity": f"sha512-{digest}", "license": "MIT"}
        hashes = "".join(f" \\\n    --hash=sha256:{draw.randbytes(32).hex()}" for _ in range(6))
        pip.append(f"{name}=={version}{hashes}\n")
        cargo.append(
            f'[[package]]\nname = "{name}"\nversion = "{version}"\nchecksum = "{draw.randbytes(32).hex()}"\n'
        )
        stamp = f"2026{draw.randint(1, 12):02}{draw.randint(1, 28):02}{draw.randint(100000, 235959)}"
        go.append(f"example.org/{name} v0.0.0-{stamp}-{draw.randbytes(6).hex()} h1:{digest[:43]}=\n")
    return [json.dumps({"packages": npm}, indent=2), "".join(pip), "\n".join(cargo), "".join(go)]


def _logs(draw: random.Random) -> list[str]:
    shapes = (
        '10.0.{small}.{small} - - [14/Nov/2026:{time} +0000] "GET /orders/{medium} HTTP/1.1" 200 {medium}',
        "2026-11-14 {time},{small} INFO [worker-{small}] Committed offset {long} for partition {small}",
        '{{"ts": {epoch}, "trace": "{uuid}", "msg": "Slow Query", "rows": {long}, "ms": {real}}}',
        "Nov 14 {time} node-{small} kernel: [{real}] Killed process {medium} total-vm:{long}kB",
        "time=2026-11-14T{time}Z level=info caller=sync.go:{small} job={long} user_id={medium} took={real}s",
        "Epoch {small}/300 loss {real} grad {real} tokens {long} step {medium}",
    )

    def slots() -> dict[str, object]:
        return {
            "small": draw.randint(1, 250),
            "medium": draw.randint(1000, 999_999),
            "long": draw.randint(10**7, 10 ** draw.randint(8, 18)),
            "real": round(draw.uniform(0, 2000), draw.randint(2, 6)),
            "epoch": draw.randint(1_790_000_000_000, 1_800_000_000_000),
            "time": f"{draw.randint(0, 23):02}:{draw.randint(0, 59):02}:{draw.randint(0, 59):02}",
            "uuid": uuid.UUID(int=draw.getrandbits(128), version=4),
        }

    return ["".join(shape.format(**slots()) + "\n" for _ in range(300)) for shape in shapes]
