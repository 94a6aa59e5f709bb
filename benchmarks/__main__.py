"""Prints the tables of speed and memory, with the peers measured in the same run."""

import argparse
from pathlib import Path

from benchmarks import dashboard, first_request, latency, pictures, scale, throughput, wear
from benchmarks.home import lived_in_home
from benchmarks.real_prose import PACK_HELP, texts
from benchmarks.tables import show

IN_ONE_HOME = {
    "mask": lambda home: show(throughput.HEADER, throughput.rows(home, texts(options.pack), options.quick)),
    "turns": lambda home: show(latency.HEADER, latency.rows(home, texts(options.pack))),
    "scale": lambda home: show(scale.HEADER, scale.rows(home)),
}
APART = {
    "wear": lambda: show(wear.HEADER, wear.rows(options.idle)),
    "dashboard": lambda: show(dashboard.HEADER, dashboard.rows()),
    "hosts": lambda: show(first_request.HEADER, first_request.rows()),
    "pictures": lambda: show(pictures.HEADER, pictures.rows(options.quick)),
}
TABLES = [*IN_ONE_HOME, *APART]

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES)
parser.add_argument("--pack", type=Path, help=PACK_HELP)
parser.add_argument("--quick", action="store_true", help="fewer pictures, and no `pii mask` of 2 MB")
parser.add_argument("--idle", action="store_true", help="also wait for an idle spell")
options = parser.parse_args()

if chosen := [table for name, table in IN_ONE_HOME.items() if name in options.only]:
    with lived_in_home() as home:
        for table in chosen:
            table(home)
for name, table in APART.items():
    if name in options.only:
        table()
