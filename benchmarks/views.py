"""How much stays readable when real commands print parts of a table. Each view meets an empty vault."""

# ruff: noqa: E501
# A command reads best on one line.

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from benchmarks.customer_tables import PERSONAL, Customers, customers, save
from benchmarks.tables import show
from pii.core.mask.masker import Block
from pii.core.session.sessions import Sessions

_CSV = "import csv; rows = list(csv.DictReader(open('data/customers.csv', encoding='utf-8-sig'), delimiter='{s}'))"
# {a} and {b} are personal columns and {h} is a harmless one: by label, or by number in capitals. A view is a
# command, or the call that pii sees and the command that stands in for it.
TUNED = {
    "tail": "tail -n 25 data/customers.csv",
    "head": "head -n 25 data/customers.csv",
    "sed": "cd data && sed -n '{n},+20p' customers.csv",
    "grep": "grep -n '{id}' data/customers.csv | head -20",
    "cut": "cut -d'{s}' -f{A},{H} data/customers.csv | tail -30",
    "awk": "awk -F'{s}' 'NR>{n} && NR<{n}+30 {{print ${B}, ${H}, ${A}}}' data/customers.csv",
    "sort": "cut -d'{s}' -f{A} data/*.csv | sort -u | sed -n 20,60p",
    "jq": "jq -r '.[{n}:{n}+25][] | [.{a}, .{h}, .{b}] | @tsv' data/customers.json",
    "jq, one path": "jq .{a} data/customers.jsonl | tail -30",
    "python": f"python -c \"{_CSV}\nfor r in rows[-25:]: print(r['{{a}}'], 'has', r['{{h}}'], r['{{b}}'])\"",
    "sqlite3": "sqlite3 data/customers.db 'select * from customers limit 25 offset {n}'",
    "Read, offset": ("{project}/data/customers.csv", "cat -n data/customers.csv | sed -n '{n},+25p'"),
    "Grep": ("{id}", "grep -rn --include='*.csv' '{id}' data | head -20"),
    "xlsx": "python -c \"import openpyxl\nfor r in list(openpyxl.load_workbook('data/customers.xlsx', True).active.values)[90:110]: print(r)\"",
    "remote query": (
        'psql -At -c "select {a}, {h}, {b} from customers limit 25"',
        "sqlite3 data/customers.db 'select {a}, {h}, {b} from customers limit 25'",
    ),
    "remote jq": (
        "curl -s localhost:8000/customers | jq -r '.[].{a}'",
        "jq -r '.[:30][].{a}' data/customers.json",
    ),
    "no evidence": ("make report", "tail -n 25 data/customers.csv"),
    "shuf": "shuf -n 25 --random-source=data/customers.db < data/customers.csv",
    "column": "tail -n 25 data/customers.csv | column -t -s'{s}'",
    "uniq -c": "awk -F'{s}' '{{print ${A}}}' ./data/customers.csv | sort | uniq -c | sort -rn | head -30",
    "tac, tr": "tac data/customers.csv | head -20 | tr '{s}' ' '",
    "upper case": "tail -20 data/customers.csv | cut -d'{s}' -f1,{A},{B} | tr a-z A-Z",
    "awk printf": "cd data; awk -F'{s}' 'NR%17==0 {{printf \"%-28s -> %s (%s)\\n\", ${A}, ${B}, $1}}' customers.csv | head -30",
    "shell loop": 'F=data/customers.csv; tail -20 $F | while IFS= read -r line; do echo "row: $line"; done',
    "grep -h": "grep -rh -A2 --include='*.csv' '{id}' data | head -25",
    "jq, text": "jq -r '.[-25:][] | \"\\(.{a}) / \\(.{b}) is on \\(.{h})\"' data/customers.json",
    "jq, new keys": "tail -25 data/customers.jsonl | jq -c '{{x: .{a}, y: .{b}, z: .{h}}}'",
    "python, list": f"python -c \"{_CSV}; print([r['{{a}}'] for r in rows[{{n}}:{{n}}+30]])\"",
    "python, here": "python - <<'END'\nimport json, os\nfor r in json.load(open(os.path.join('data', 'customers.json')))[-20:]:\n    print(list(r.values()))\nEND",
    "sqlite3, box": "sqlite3 -box data/customers.db 'select {a} as x, {h} as y, {b} as z from customers order by 1 desc limit 25'",
    "sqlite3, glued": "sqlite3 data/customers.db \"select id || ': ' || {a} || ' ' || {b} from customers limit 25 offset {n}\"",
    "remote query, tabs": (
        'mysql -N -e "SELECT c.id, c.{a} AS x, c.{b} FROM shop.customers c"',
        "sqlite3 -tabs data/customers.db 'select id, {a}, {b} from customers limit 25'",
    ),
    "remote query, one": (
        "docker compose exec -T db psql -tc 'select distinct {a} from customers'",
        "sqlite3 data/customers.db \"select distinct ' ' || {a} from customers limit 25\"",
    ),
    "remote jq, csv": (
        "curl -s localhost:8000/customers | jq -r '.data[] | [.{b}, .{a}, .{h}] | @csv'",
        "jq -r '.[:25][] | [.{b}, .{a}, .{h}] | @csv' data/customers.json",
    ),
}
HELD_OUT = {
    "tail, head": "tail -n +{n} ./data/customers.csv | head -n 22 | nl",
    "sort -k": "sort -t'{s}' -k{A} data/customers.csv | tail -n 20 | sed 's/{s}/  ::  /g'",
    "paste": "cut -d'{s}' -f{A} data/customers.csv | tail -n 30 | paste -sd'/' -",
    "awk, sentence": 'cat data/customers.csv | awk -F\'{s}\' \'NR>{n} && NR<{n}+25 {{print NR") found "${A}" next to "${B}"."}}\'',
    "grep -v": "cd ./data/ && grep -v -e zzz customers.csv customers.jsonl | sed -n '{n},+20p'",
    "grep, JSON Lines": "grep -F '{id}' data/customers.jsonl | head -20 | sed -E 's/\"[A-Za-z_]+\": //g'",
    "perl": "perl -F'/[{s}]/' -lane 'print join q( - ), @F[{B}-1, {H}-1, {A}-1] if $. % 5 == 0' data/customers.csv | head -24",
    "jq, values": "jq -c '.[{n}:{n}+20] | map([.[]])' data/customers.json",
    "jq, lines": "jq -rs '.[-20:][] | .{a}, .{h}, .{b}' <data/customers.jsonl",
    "python, padded": f"python -c \"{_CSV}\nfor r in rows[{{n}}:{{n}}+25]: print(r['{{h}}'].ljust(20), r['{{a}}'].lower().ljust(30), repr(r['{{b}}']))\"",
    "python, sqlite": "python -c \"import sqlite3, pathlib; print(sqlite3.connect(pathlib.Path('data') / 'customers.db').execute('select * from customers').fetchall()[-15:])\"",
    "sqlite3, dump": "echo .dump | sqlite3 data/customers.db | tail -n 22",
    "sqlite3, group": "sqlite3 -csv data/customers.db 'select {h}, group_concat({a}, \" \") from (select * from customers limit 30) group by 1'",
    "xlsx, columns": "python -c \"import openpyxl\nfor r in list(openpyxl.load_workbook('data/customers.xlsx', True).active.values)[60:85]: print(r[{A}-1], r[{H}-1], r[{B}-1], sep=' ~ ')\"",
    "remote query, csv": (
        "psql --csv -t <<'SQL'\nSELECT {h},\n  coalesce({a}, '') AS one,\n  {b}\nFROM public.customers;\nSQL",
        "sqlite3 -csv data/customers.db 'select {h}, {a}, {b} from customers limit 25'",
    ),
    "remote query, python": (
        "python -c \"cur = connect().cursor(); cur.execute('select {b}, {a} from customers')\nfor row in cur: print(row)\"",
        "python -c \"import sqlite3\nfor row in sqlite3.connect('data/customers.db').execute('select {b}, {a} from customers limit 25'): print(row)\"",
    ),
    "remote jq, tsv": (
        "curl -s localhost:8000/customers | jq -r '.items | sort_by(.id) | .[] | [.{a}, .{b}] | @tsv'",
        "jq -r '.[:25][] | [.{a}, .{b}] | @tsv' data/customers.json",
    ),
}


def slots(table: Customers, chance: random.Random, project: Path) -> dict[str, object]:
    kinds = list(table.labels)
    chosen = [
        *chance.sample([it for it in kinds if it in PERSONAL], 2),
        chance.choice([it for it in kinds if it not in PERSONAL]),
    ]
    row = chance.randrange(20, len(table.rows) - 40)
    return {
        **{slot: table.labels[kind] for slot, kind in zip("abh", chosen, strict=True)},
        **{slot: kinds.index(kind) + 1 for slot, kind in zip("ABH", chosen, strict=True)},
        **{"n": row, "id": str(table.rows[row][0])[:-1], "s": table.separator, "project": project},
    }


def counts(table: Customers, shown: list[str], output: str, masked: str) -> Counter[str]:
    """Each word of a name counts, and no value that stands in both a personal and a harmless column."""
    sorts = defaultdict(set)
    for kind in shown:
        for value in table.values(kind):
            for part in value.split() if kind in ("name", "first", "last") else [value]:
                sorts[part.lower()].add("personal" if kind in PERSONAL else "harmless")
    values = [value for value in sorts if len(value) > 2]
    automaton, found = AhoCorasick(values), Counter[str]()
    for suffix, text in (("", output), (" readable", masked)):
        text, read_to = re.sub(r"(?m)^ +\d+[\t ]|^(?:data/\S+?:)?\d+:|PII_[A-Z]+_\w{8}", " ", text).lower(), 0
        for index, start, end in sorted(
            automaton.find_matches_as_indexes(text, True), key=lambda it: (it[1], -it[2])
        ):
            if start >= read_to and not re.search(
                r"[\w.-]\0|\0[.-]?\w", f"{text[start - 1 : start]}\0{text[end : end + 2]}"
            ):
                read_to = end
                if len(sorts[values[index]]) == 1:
                    found[min(sorts[values[index]]) + suffix] += 1
    return found


def measure(
    view: str | tuple[str, str], table: Customers, seed: int, project: Path
) -> tuple[Counter[str], str]:
    filled = slots(table, random.Random(f"{seed}{view}"), project)
    call, command = (view, view) if isinstance(view, str) else view
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        ["bash", "-c", command.format(**filled)],
        cwd=project,
        env={"PATH": path, "LANG": "C.UTF-8"},
        capture_output=True,
    )
    block, sessions = Block(ran.stdout.decode(errors="replace")), Sessions()
    masked = sessions.session("views", "one", str(project)).mask([block], {block: call.format(**filled)})[
        block
    ]
    sessions.close()
    # `cut` and `awk` shift their columns where a quoted cell holds the separator.
    picked = {filled[slot] for slot in re.findall(r"\{([abh])\}", command.lower())}
    shown = [
        kind
        for kind, label in table.labels.items()
        if not picked or label in picked or kind == "id" and "id" in command
    ]
    return counts(table, shown, block.text, masked), f"$ {call.format(**filled)}\n{masked}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="the views that no tuning has seen")
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 10), metavar=("FIRST", "END"))
    parser.add_argument("--detector", default="rules")
    parser.add_argument("--faults", type=argparse.FileType("w"), help="gets each view with a fault")
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, PII_CONFIG=f"{home}/config.toml")
        Path(home, "config.toml").write_text(f'vault = "memory"\ndetector = "{options.detector}"\n')
        for seed in range(*options.seeds):
            table, project = (
                customers(seed, random.Random(seed).choice([120, 600, 4000])),
                Path(home, f"p{seed}"),
            )
            save(table, project / "data")
            for name, view in (HELD_OUT if options.held_out else TUNED).items():
                found, masked = measure(view, table, seed, project)
                totals[name] += found
                if options.faults and (
                    found["personal readable"] or found["harmless readable"] < found["harmless"]
                ):
                    print(f"## {seed} {name} {dict(found)}\n{masked}", file=options.faults)
    totals["all"] = sum(totals.values(), Counter())
    shares = (
        [name, *(f"{it[f'{sort} readable']} of {it[sort]}" for sort in ("personal", "harmless"))]
        for name, it in totals.items()
    )
    show(["View", "Personal values readable", "Harmless values readable"], shares)


if __name__ == "__main__":
    main()
