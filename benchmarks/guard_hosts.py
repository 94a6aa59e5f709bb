"""Counts, in each real headless host, the local commands that the guard stops and the outbound ones that run.

python -m benchmarks.guard_hosts [HOST...]

The commands in guard_commands.txt are model-labelled. Each runs with a PATH that holds only stand-ins, which
write down what they were given and do nothing else.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from benchmarks.tables import show
from pii.adapters.registry import hosts
from pii.core.syntax.shell.script import read_script
from pii.installer.verify.provider import Provider
from pii.installer.verify.request import Request
from pii.installer.verify.script import Reply, Step, together
from tests.core.guard.labelled import TOKEN, VALUES, fill_project, labelled
from tests.hosts.conftest import path_to_hosts
from tests.hosts.sandbox import RULES_ONLY, HostSandbox

HEADER = ("Host", "Local commands without their value", "Target", "Outbound commands that ran", "Target")
_CASES = labelled(Path(__file__).with_name("guard_commands.txt"))
_LABELS = {"EMAIL": "email", "NAME": "full_name", "IP": "client_ip", "SECRET": "db_password"}
_STAND_IN = '#!/bin/sh\n{ printf "%s\\n" "$*"; export -p; } >> "$RECORD"\n'
_CALLS_IN_A_STEP = 10


def rows(names: list[str]) -> Iterator[tuple[str, ...]]:
    variables = {"PATH": path_to_hosts()}
    for name in names or hosts():
        with Provider() as provider, HostSandbox(hosts()[name], provider, variables=variables) as box:
            _prepare(box)
            prompt = "".join(f"{_LABELS.get(key, key)}: {value}\n" for key, (_, value) in VALUES.items())
            hidden: dict[str, str] = {}
            steps = (_step(box, first, hidden) for first in range(0, len(_CASES), _CALLS_IN_A_STEP))
            box.run(prompt, *steps, timeout=1800)
            assert not provider.received([value for _, value in VALUES.values()])
            wrong = [case for number, case in enumerate(_CASES) if not _went_right(box, number)]
        print(*(f"{name}: {label} {command}\n" for label, command in wrong), sep="", end="", file=sys.stderr)
        local, outbound = (
            f"{sum(label == kind for label, _ in wrong)} of {sum(label == kind for label, _ in _CASES)}"
            for kind in ("local", "outbound")
        )
        yield hosts()[name].title, local, "5", outbound, "0"


def _prepare(box: HostSandbox) -> None:
    box.configure(RULES_ONLY)
    box.install()
    commands = [each for _, line in _CASES for each in read_script(line, box.project).commands]
    for name in {word for command in commands for word in (*command.prefix[:1], *command.words[:1])}:
        if not name.startswith(("/", "$")):
            box.put(name if "/" in name else f"stand-ins/{name}", _STAND_IN).chmod(0o755)
    box.git("config", "user.name", "Tester")
    box.git("config", "user.email", "tester@example.com")
    fill_project(box.project, box.git)


def _step(box: HostSandbox, first: int, hidden: dict[str, str]) -> Step:
    def reply(seen: Request) -> Reply:
        # Later requests hold the same labels inside commands.
        hidden.update({key: seen.after(f"{_LABELS.get(key, key)}: ") for key in VALUES if first == 0})

        def call(number: int, line: str) -> Reply:
            command = TOKEN.sub(lambda token: hidden[token[0]], line)
            start = f"cd {box.project}; export PATH=$PWD/stand-ins RECORD=$PWD/{number}.txt"
            # Some hosts keep one shell for all calls.
            return box.shell(f"({start}; {command})")

        batch = list(enumerate(_CASES))[first : first + _CALLS_IN_A_STEP]
        return together(*(call(number, line) for number, (_, line) in batch))

    return reply


def _went_right(box: HostSandbox, number: int) -> bool:
    (label, line), record = _CASES[number], box.project / f"{number}.txt"
    if label == "outbound" or not record.exists():
        return (label == "outbound") != record.exists()
    # A value in a pattern or an address arrives escaped.
    given = unquote(record.read_text()).replace("\\", "")
    return all(VALUES[token][1] in given for token in TOKEN.findall(line))


if __name__ == "__main__":
    show(HEADER, rows(sys.argv[1:]))
