"""Prints line coverage by folder, and fails if one that decides about values is under the floor."""

import io
import json
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import PurePath

from coverage import Coverage

FLOOR = 90
ROOMS = ("detect", "guard", "mask", "media", "policy", "restore", "session", "store", "syntax")
DECIDING = (*(f"core/{room}" for room in ROOMS), "service/gateway")


def main() -> int:
    measured = Coverage()
    measured.load()
    with redirect_stdout(io.StringIO()) as report:
        measured.json_report(outfile="-")
    lines: Counter[str] = Counter()
    covered: Counter[str] = Counter()
    for name, file in json.loads(report.getvalue())["files"].items():
        folder = "/".join(PurePath(name).parent.parts[:2])
        lines[folder] += file["summary"]["num_statements"]
        covered[folder] += file["summary"]["covered_lines"]
    shares = {folder: 100 * covered[folder] / count for folder, count in sorted(lines.items()) if count}
    print("Coverage, without the code that ran in other processes:")
    for folder, share in shares.items():
        print(f"  {folder:24}{share:5.1f}%{f'  (floor {FLOOR}%)' * (folder in DECIDING)}")
    too_low = [folder for folder in DECIDING if shares.get(folder, 0) < FLOOR]
    if too_low:
        print(f"Under {FLOOR}%: {', '.join(too_low)}. Add tests that run this code in their own process.")
    return bool(too_low)


if __name__ == "__main__":
    sys.exit(main())
