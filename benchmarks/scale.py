"""Hard inputs at one and ten times the usual size, and a large repository."""

import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.home import Home, milliseconds

HEADER = ("Work", "Measured")
_PLANTED = "ines.varga@fernpost.net"


def emails(count: int, tag: str) -> str:
    return "".join(f"{tag}{number}.{count}@fernpost.net\n" for number in range(count))


# Each takes the share of its full size.
_HARD_INPUTS: dict[str, Callable[[float], str]] = {
    "One 1 MB line of `a.b-`": lambda share: "a.b-" * int(250_000 * share) + f" {_PLANTED}",
    "One 1 MB line of JSON with no spaces": lambda share: '{"S":"A"},' * int(100_000 * share) + _PLANTED,
    "50,000 distinct values": lambda share: emails(int(50_000 * share), "c") + _PLANTED,
    "JSON 5,000 deep": lambda share: '{"a":' * int(5000 * share) + f'"{_PLANTED}"' + "}" * int(5000 * share),
    "1 MB with lone surrogates": lambda share: "row 17 \ud83d ok\n" * int(80_000 * share) + _PLANTED,
    "1 MB of invalid UTF-8": lambda share: "row 17 \udcff\udc80 ok\n" * int(75_000 * share) + _PLANTED,
}


def rows(home: Home) -> Iterator[tuple[str, str]]:
    home.provider.forbidden = b"@fernpost.net"
    for name, make in _HARD_INPUTS.items():
        tenth, whole = (
            milliseconds(lambda it=conversation: it.send(home.gateway), 1) / 1000
            for conversation in (home.conversation().add(make(share)) for share in (0.1, 1))
        )
        yield f"{name}, in a tool result", f"{whole:.2f} s (a tenth: {tenth:.2f} s)"
    home.provider.forbidden = b""
    masked = home.run("mask", text=emails(100_000, "r"))[0]
    yield "`pii restore`, 100,000 placeholders", f"{home.run('restore', text=masked)[1]:.2f} s"
    files = list((Path(sysconfig.get_path("stdlib")) / "test").rglob("*.py"))
    size, seconds = (
        sum(path.stat().st_size for path in files),
        home.run("scan", *map(str, files), check=False)[1],
    )
    yield f"`pii scan`, {size / 1e6:.0f} MB of Python's own tests", f"{seconds:.1f} s"
