"""Times what a user waits for on every turn: the gateway, the hooks and the command line."""

import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import httpx

from benchmarks.corpora import corpus
from benchmarks.home import Home, milliseconds
from benchmarks.loopback import chunk_delays
from benchmarks.real_prose import Texts

HEADER = ("Work", "Measured", "Beside", "Target")
PEER = Path(__file__).parent.parent / ".cache" / "pii-gate"
Row = tuple[str, str, str, str]
_SUFFIXES = {"code": "py", "logs": "log", "table": "csv", "json": "json", "prose": "md"}
_RUNS = 21


def rows(home: Home, texts: Texts) -> Iterator[Row]:
    with httpx.Client(base_url=home.provider.url, trust_env=False) as direct:
        yield from _repeated(home, direct)
        yield from _new_results(home, texts)
        plain, masked = (statistics.median(chunk_delays(client)) for client in (direct, home.gateway))
        yield "Streamed text, each chunk", f"+{1000 * (masked - plain):.2f} ms", "", ""
    yield from _hooks(home)
    yield from _commands(home)


def _repeated(home: Home, direct: httpx.Client) -> Iterator[Row]:
    for size in (400_000, 4_000_000):
        conversation = home.conversation(size)
        conversation.send(home.gateway)
        plain, masked = (
            milliseconds(lambda client=client, it=conversation: it.send(client))
            for client in (direct, home.gateway)
        )
        beside = f"direct {plain:.1f} ms; {masked / plain:.1f} times"
        yield f"Gateway, a repeated {size // 1000:,} KB request", f"{masked:.1f} ms", beside, "4 times direct"


def _new_results(home: Home, texts: Texts) -> Iterator[Row]:
    """Each is the end of a file ten times its size, which the call names."""
    for kind, make in texts.items():
        measured = []
        for size, runs in ((2000, _RUNS), (20_000, 5)):
            conversation, times = home.conversation(400_000), []
            conversation.send(home.gateway)
            for seed in range(1000, 1000 + runs):
                whole = make(10 * size if kind in _SUFFIXES else size, seed)
                (file := home.project / f"part{seed}.{_SUFFIXES.get(kind, 'txt')}").write_text(whole)
                conversation.add(whole[whole.rfind("\n", 0, -size) + 1 :], f"tail {file.name}")
                times.append(milliseconds(lambda it=conversation: it.send(home.gateway), 1))
            measured.append(statistics.median(times))
        yield (
            f"400 KB and a new 2 KB result: {kind}",
            f"{measured[0]:.0f} ms",
            f"20 KB: {measured[1]:.0f} ms",
            "30 ms",
        )


def _hooks(home: Home) -> Iterator[Row]:
    call = {
        "tool_name": "Bash",
        "tool_use_id": "a",
        "tool_input": {"command": "npm test -- --grep cart | tail"},
    }
    event = home.event("PreToolUse", "bench", **call)

    def ours() -> float:
        return milliseconds(lambda: home.hook("PreToolUse", "bench", **call))

    peer, bare = (
        milliseconds(lambda line=line: home.execute(["sh", "-c", line], event))
        for line in (f"'{_pii_gate()}' hook", f"'{sys.executable}' -I -S -c ''")
    )
    beside = f"pii-gate {peer:.1f} ms; bare Python {bare:.1f} ms"
    yield "`PreToolUse` hook, whole process", f"{ours():.1f} ms", beside, f"{peer / 4:.1f} ms"
    seeds = count()
    small, large = (
        milliseconds(
            lambda size=size: home.hook(
                "UserPromptSubmit", "bench", prompt=corpus("logs", size, next(seeds))
            ),
            11,
        )
        for size in (300, 3000)
    )
    yield "The prompt hook, on 300 characters", f"{small:.0f} ms", f"3,000: {large:.0f} ms", ""

    other = threading.Thread(target=home.run, args=("mask",), kwargs={"text": corpus("table", 5_000_000, 77)})
    other.start()
    time.sleep(1)
    yield "The `PreToolUse` hook, while 5 MB is being masked", f"{ours():.1f} ms", "", ""
    conversation, results = home.conversation(), iter([corpus("prose", 300, seed) for seed in range(11)])
    request = milliseconds(lambda: conversation.add(next(results)).send(home.gateway), 11)
    yield (
        "Another's request, meanwhile",
        f"{request:.0f} ms",
        "" if other.is_alive() else "the 5 MB ended first",
        "",
    )
    other.join()


def _commands(home: Home) -> Iterator[Row]:
    emails = re.findall(r"PII_EMAIL_\w{8}", home.run("mask", text=corpus("table", 30_000, 78))[0])
    commands = {
        "`pii status`": ("status",),
        "`pii --help`": ("--help",),
        "`pii check`": ("check", "--command", f"grep {emails[0]} customers0.csv"),
        "`pii describe`, 10 placeholders": ("describe", *emails[:10]),
        "`pii describe`, 100 placeholders": ("describe", *emails[:100]),
        "`pii vault stats`": ("vault", "stats"),
    }
    for name, arguments in commands.items():
        yield name, f"{milliseconds(lambda it=arguments: home.run(*it), 7):.0f} ms", "", ""


def _pii_gate() -> Path:
    program = PEER / "bin" / "pii-gate"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        subprocess.run([PEER / "bin" / "pip", "install", "-q", "pii-gate==0.3.0"], check=True)
    return program
