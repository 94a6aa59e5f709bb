"""Whether use makes pii slower or larger: a full vault, a long conversation, and many written files."""

import random
import string
import time
from collections.abc import Callable, Iterator

from benchmarks.corpora import corpus
from benchmarks.home import Home, empty_home, lived_in_home, milliseconds
from benchmarks.scale import emails

HEADER = ("Work", "Measured", "Private memory", "Target")
Row = tuple[str, str, str, str]

_IDLE_SECONDS = 11 * 60
_TURNS = 1000


def _hashes(count: int) -> str:
    chance, alphabet = random.Random(count), f"{string.ascii_letters}{string.digits}./"
    rows = (f"{number},$2b$12${''.join(chance.choices(alphabet, k=53))}\n" for number in range(count))
    return "id,password_hash\n" + "".join(rows)


_VAULTS: dict[str, tuple[Callable[[], list[str]], str]] = {
    "An empty vault": (list, ""),
    "10,000 password hashes and 50,000 emails": (
        lambda: [_hashes(10_000), emails(50_000, "a")],
        "1.5 times the empty vault, 400 MB",
    ),
    "50,000 hashes": (lambda: [_hashes(50_000)], "2 s, 400 MB"),
    "500,000 values": (lambda: [emails(100_000, f"v{part}.") for part in range(5)], "2 s, 400 MB"),
}


def rows(idle: bool) -> Iterator[Row]:
    for name, (make, target) in _VAULTS.items():
        with empty_home() as home:
            filling = sum(home.run("mask", text=text)[1] for text in make())
            if filling:
                yield f"{name}: masking them", f"{filling:.1f} s", f"{home.megabytes()} MB", ""
            times = []
            for seed in range(3):
                home.run("service", "stop")
                times.append(_first_answer(home, seed))
            yield (
                f"{name}: first answer after a start",
                f"{sorted(times)[1]:.2f} s",
                f"{home.megabytes()} MB",
                target,
            )
    with lived_in_home() as home:
        yield from _long_conversation(home)
        yield _written_files(home)
        if idle:
            time.sleep(_IDLE_SECONDS)
            yield "After 11 idle minutes", "", f"{home.megabytes()} MB", ""
            yield (
                "The first answer then",
                f"{_first_answer(home, 0):.2f} s",
                f"{home.megabytes()} MB",
                "2 s, 400 MB",
            )


def _first_answer(home: Home, seed: int) -> float:
    """The prompt hook, which starts the service, and then the request."""
    result = corpus("logs", 2000, 3000 + seed)
    return milliseconds(lambda: home.conversation().add(result).send(home.gateway), 1) / 1000


def _long_conversation(home: Home) -> Iterator[Row]:
    conversation, kinds = home.conversation(), ("code", "logs", "prose", "table")
    for turn in range(1, _TURNS + 1):
        conversation.add(corpus(kinds[turn % len(kinds)], 2000, 5000 + turn)).send(home.gateway)
        if turn in (10, 100, 500, _TURNS):
            again = milliseconds(lambda: conversation.send(home.gateway), 5)
            work = f"Turn {turn:,}: its {len(conversation.body) / 1e6:.2f} MB again"
            yield work, f"{again:.0f} ms", f"{home.megabytes()} MB", "300 MB"


def _written_files(home: Home) -> Row:
    def stored() -> int:
        files = (path for path in home.folder.rglob("*.db*") if home.project not in path.parents)
        return sum(path.stat().st_size for path in files)

    conversation, before, code, said = (
        home.conversation(),
        stored(),
        corpus("code", 20_000, 9),
        home.provider.says,
    )
    for turn in range(_TURNS):
        written = {"file_path": str(home.project / f"m{turn}.py"), "content": f"# {turn}\n{code}"}
        home.provider.says = {"type": "tool_use", "id": f"write{turn}", "name": "Write", "input": written}
        conversation.send(home.gateway)
    home.provider.says = said
    added = f"{(stored() - before) / 1e6:.0f} MB more on disk"
    return f"{_TURNS:,} turns that each write a file of 20 KB", added, f"{home.megabytes()} MB", "bounded"
