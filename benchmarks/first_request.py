"""Times each real host's first turn after `pii install`, and a later one, beside a turn without pii."""

from collections.abc import Iterator

from benchmarks.home import milliseconds
from pii.adapters.registry import hosts
from pii.installer.verify.provider import Provider
from pii.installer.verify.sandbox import Sandbox
from tests.hosts.conftest import path_to_hosts

HEADER = (
    "Host",
    "A turn without pii",
    "First turn adds",
    "Target",
    "A later turn adds",
    "Each tool call adds",
)
_CALLS = 10


def rows() -> Iterator[tuple[str, ...]]:
    variables = {"PATH": path_to_hosts()}
    for host in hosts().values():
        with Provider() as provider, Sandbox(host, provider, variables=variables) as box:
            _turn(box, 0, runs=1)
            plain, plain_calls = _turn(box, 0), _turn(box, _CALLS)
            box.install()
            first, later, calls = _turn(box, 0, runs=1), _turn(box, 0), _turn(box, _CALLS)
        each_call = (calls - later - plain_calls + plain) / _CALLS
        added = (
            f"{first - plain:+,.0f} ms",
            "+1,000 ms",
            f"{later - plain:+,.0f} ms",
            f"{each_call:+.0f} ms",
        )
        yield host.title, f"{plain:,.0f} ms", *added


def _turn(box: Sandbox, calls: int, runs: int = 3) -> float:
    def run() -> None:
        steps = [box.shell(f"echo step {number}") for number in range(calls)]
        box.run("Tidy the build script.", *steps).check_returncode()

    return milliseconds(run, runs)
