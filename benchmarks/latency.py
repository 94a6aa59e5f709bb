"""Times what a user waits for on every turn: the gateway, the hooks, the shims' calls and the command line.

python -m benchmarks.latency
"""

import json
import shlex
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from benchmarks.corpora import corpus
from benchmarks.loopback import Conversation, gateway_of, idle_provider
from benchmarks.tables import show
from benchmarks.throughput import Installation, warm_installation

HEADER = ("Work", "Measured", "Beside", "Target")
PEER = Path(__file__).parent.parent / ".cache" / "pii-gate"
Row = tuple[str, str, str, str]


def milliseconds(action: Callable[[], object], runs: int = 31) -> float:
    """The median wall time."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def rows() -> Iterator[Row]:
    with warm_installation() as installation, idle_provider() as provider:
        through = gateway_of(installation, provider)
        with httpx.Client(base_url=provider, trust_env=False) as direct, through:
            yield from _requests(through, direct)
            yield _streaming(through, direct)
            yield from _hooks(installation, through)
        yield from _commands(installation)


def _requests(through: httpx.Client, direct: httpx.Client) -> Iterator[Row]:
    conversation = Conversation(400_000)
    conversation.send(through)
    plain = milliseconds(lambda: conversation.send(direct))
    repeated = milliseconds(lambda: conversation.send(through)) - plain
    yield "Gateway, a repeated 400 KB request", f"+{repeated:.1f} ms", f"direct {plain:.1f} ms", "+15 ms"
    for kind in ("code", "logs", "table", "prose"):
        results = iter([corpus(kind, 2000, seed) for seed in range(1000, 1021)])
        added = (
            milliseconds(lambda results=results: conversation.add(next(results)).send(through), 21) - plain
        )
        yield f"The same plus a new 2 KB result ({kind})", f"+{added:.0f} ms", "", "+150 ms"


def _streaming(through: httpx.Client, direct: httpx.Client) -> Row:
    plain, masked = (statistics.median(Conversation.chunk_delays(client)) for client in (direct, through))
    return "Streamed text, each chunk", f"+{1000 * (masked - plain):.2f} ms", "", "+5 ms"


def _hooks(installation: Installation, through: httpx.Client) -> Iterator[Row]:
    installation.run("install", "--target", "claude-code", "--yes")
    settings = json.loads((installation.home / ".claude/settings.json").read_bytes())
    ours = shlex.split(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"])
    event = {"session_id": "bench", "cwd": str(installation.home), "hook_event_name": "PreToolUse"}
    event |= {
        "tool_name": "Bash",
        "tool_use_id": "a",
        "tool_input": {"command": "npm test -- --grep cart | tail"},
    }

    def timed(command: list[str]) -> float:
        options = {"env": installation.environment, "cwd": installation.home, "check": True}
        return milliseconds(lambda: subprocess.run(command, input=json.dumps(event).encode(), **options))

    peer, bare = timed([str(_pii_gate()), "hook"]), timed([sys.executable, "-I", "-S", "-c", ""])
    beside = f"pii-gate {peer:.1f} ms; bare Python {bare:.1f} ms"
    yield "`PreToolUse` hook, whole process", f"{timed(ours):.1f} ms", beside, f"{peer / 3:.1f} ms"

    large = corpus("table", 5_000_000, 77)
    other = threading.Thread(target=installation.run, args=("mask",), kwargs={"text": large})
    other.start()
    time.sleep(1)
    prompts = iter([corpus("prose", 300, seed) for seed in range(11)])
    yield "The hook, while 5 MB is being masked", f"{timed(ours):.1f} ms", "", ""
    prompt = milliseconds(lambda: Conversation(0).add(next(prompts)).send(through), 11)
    yield (
        "Another's prompt, meanwhile",
        f"{prompt:.0f} ms",
        "" if other.is_alive() else "the 5 MB ended first",
        "",
    )
    other.join()


def _commands(installation: Installation) -> Iterator[Row]:
    for arguments in (("status",), ("--help",)):
        elapsed = milliseconds(lambda arguments=arguments: installation.run(*arguments), 11)
        yield f"`pii {arguments[0]}`", f"{elapsed:.0f} ms", "", "200 ms"
    installation.run("service", "stop")
    yield "`pii service start`", f"{1000 * installation.run('service', 'start')[1]:.0f} ms", "", "1,000 ms"


def _pii_gate() -> Path:
    program = PEER / "bin" / "pii-gate"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        subprocess.run([PEER / "bin" / "pip", "install", "-q", "pii-gate==0.3.0"], check=True)
    return program


if __name__ == "__main__":
    show(HEADER, rows())
