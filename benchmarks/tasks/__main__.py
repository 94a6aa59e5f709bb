"""Twenty everyday data tasks, done by a model that sees only the provider's side. See README.md here."""

import argparse
import json
import shlex
import sys
from collections import Counter
from pathlib import Path

from benchmarks.tasks.catalogue import TASKS


def start(run: Path, host: str, seed: int) -> None:
    run.mkdir(parents=True)
    (run / "run.json").write_text(json.dumps({"host": host, "seed": seed}))
    command = shlex.join([sys.executable, "-P", str(Path(__file__).with_name("play.py")), str(run)])
    (run / "play").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (run / "play").chmod(0o755)
    print(Path(__file__).with_name("player.txt").read_text().replace("PLAY", str(run / "play")))


def report(run: Path) -> None:
    print(
        "| Task | Verdict | Steps | `pii describe` | Refusals | Values sent | Detours |\n" + "|---" * 7 + "|"
    )
    totals: Counter[str] = Counter()
    for number, task in enumerate(TASKS, 1):
        saved, notes = run / f"{number}/result.json", run / f"{number}/detours.txt"
        result = json.loads(saved.read_text()) if saved.exists() else {"verdict": "not finished"}
        detours = notes.read_text().splitlines() if notes.exists() else []
        cells = [result.get(key, "") for key in ("verdict", "steps", "describes")]
        cells += [", ".join(result.get(key, ())) for key in ("refusals", "leaked")]
        print(f"| {number} {task.__name__.replace('_', ' ')}", *cells, " ".join(detours) + " |", sep=" | ")
        totals[result["verdict"]] += 1
        totals["with a detour or a refusal"] += bool(detours or result.get("refusals"))
        totals["with a value sent"] += bool(result.get("leaked"))
    print("\n" + ", ".join(f"{count} {name}" for name, count in totals.most_common()))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("command", choices=("start", "report", "stop"))
parser.add_argument("run", type=lambda name: Path(name).absolute(), help="a new folder for this run")
parser.add_argument("--host", default="claude-code")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
if options.command == "start":
    start(options.run, options.host, options.seed)
elif options.command == "report":
    report(options.run)
else:
    (options.run / "stop").touch()
