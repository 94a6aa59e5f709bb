"""Hard inputs at one and ten times the usual size, a large vault, a large repository, and memory.

python -m benchmarks.scale [--idle]
"""

import argparse
import json
import re
import subprocess
import sysconfig
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from benchmarks.corpora import corpus
from benchmarks.latency import milliseconds
from benchmarks.loopback import Conversation, gateway_of, idle_provider
from benchmarks.tables import show
from benchmarks.throughput import Installation, warm_installation

HEADER = ("Work", "Measured", "Target")
Row = tuple[str, str, str]

_PLANTED = "ines.varga@fernpost.net"
_IDLE_SECONDS = 15 * 60


def _emails(count: int, tag: str) -> str:
    return "".join(f"{tag}{number}.{count}@fernpost.net\n" for number in range(count))


# Each takes the share of its full size.
_HARD_INPUTS: dict[str, Callable[[float], str]] = {
    "One 1 MB line of `a.b-`": lambda share: "a.b-" * int(250_000 * share) + f" {_PLANTED}",
    "One 1 MB line of JSON with no spaces": lambda share: '{"S":"A"},' * int(100_000 * share) + _PLANTED,
    "50,000 distinct values": lambda share: _emails(int(50_000 * share), "c") + _PLANTED,
    "JSON 5,000 deep": lambda share: '{"a":' * int(5000 * share) + f'"{_PLANTED}"' + "}" * int(5000 * share),
    "1 MB with lone surrogates": lambda share: "row 17 \ud83d ok\n" * int(80_000 * share) + _PLANTED,
    "1 MB of invalid UTF-8": lambda share: "row 17 \udcff\udc80 ok\n" * int(75_000 * share) + _PLANTED,
}


def rows(idle: bool = False) -> Iterator[Row]:
    with warm_installation() as installation, idle_provider(forbidden=b"@fernpost.net") as provider:
        with gateway_of(installation, provider) as through:
            for name, make in _HARD_INPUTS.items():
                tenth, whole = (
                    milliseconds(lambda text=text: Conversation(0).add(text).send(through), 1) / 1000
                    for text in (make(0.1), make(1))
                )
                yield f"{name}, in a tool result", f"{whole:.2f} s (a tenth: {tenth:.2f} s)", "masked in 30 s"
            yield _long_run(installation, through)
        installation.run("mask", text=corpus("prose", 200_000, 5))
        yield "Private memory at work", f"{_megabytes(installation)} MB", "1,000 MB"
        if idle:
            time.sleep(_IDLE_SECONDS)
            yield "Private memory after 15 idle minutes", f"{_megabytes(installation)} MB", "150 MB"
        yield from _large_vault(installation)
        yield _scan(installation)


def _long_run(installation: Installation, through: httpx.Client) -> Row:
    conversation, sizes = Conversation(0), []
    for turn in range(1, 2001):
        conversation.add(corpus("logs", 2000, turn), keep=100).send(through)
        if turn % 500 == 0:
            sizes.append(str(_megabytes(installation)))
    return "Private memory after 500, 1,000, 1,500 and 2,000 turns", f"{', '.join(sizes)} MB", "flat"


def _large_vault(installation: Installation) -> Iterator[Row]:
    masked = [installation.run("mask", text=_emails(100_000, f"v{part}."))[0] for part in range(5)]
    yield "`pii restore`, 100,000 placeholders", f"{installation.run('restore', text=masked[0])[1]:.2f} s", ""
    installation.run("service", "stop")
    cold = installation.run("mask", text="id,email\n1,a@fernpost.net\n")[1]
    texts = iter([corpus("table", 2000, seed) for seed in range(50, 61)])
    warm = milliseconds(lambda: installation.run("mask", text=next(texts)), 11)
    yield (
        "A vault of 500,000 values: first `pii mask` after a start, then 2 KB",
        f"{cold:.1f} s, {warm:.0f} ms",
        "",
    )


def _scan(installation: Installation) -> Row:
    folder = Path(sysconfig.get_path("stdlib")) / "test"
    size = sum(path.stat().st_size for path in folder.rglob("*.py"))
    seconds = (
        milliseconds(lambda: installation.run("scan", *map(str, folder.rglob("*.py")), check=False), 1) / 1000
    )
    return f"`pii scan`, {size / 1e6:.0f} MB of Python's own tests", f"{seconds:.1f} s", ""


def _megabytes(installation: Installation) -> int:
    """Anonymous memory, as Linux counts it. The tagger's vectors are a mapped file, which it can drop."""
    pid = str(json.loads(installation.run("status", "--json", check=False)[0])["service"]["pid"])
    children = subprocess.run(["pgrep", "-P", pid], capture_output=True, text=True).stdout.split()
    statuses = "".join(Path(f"/proc/{each}/status").read_text() for each in (pid, *children))
    return sum(map(int, re.findall(r"RssAnon:\s+(\d+)", statuses))) // 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle", action="store_true", help="also wait 15 minutes, for the idle memory")
    show(HEADER, rows(parser.parse_args().idle))
