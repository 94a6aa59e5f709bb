"""Text for the speed benchmarks, by kind, size and seed. Code and prose come from installed packages."""

import ast
import json
import random
import uuid
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path

import faker
from faker.providers.person.en import Provider

PACKAGES = Path(faker.__file__).parent.parent
# No one file may fill a large sample, and generated tables of constants are not source code.
_PER_FILE = 20_000
_LARGEST_FILE = 150_000
_SHORTEST_DOCSTRING = 400

_SYLLABLES = (
    "var",
    "hol",
    "quin",
    "tan",
    "mar",
    "sel",
    "dor",
    "ken",
    "bri",
    "ost",
    "lan",
    "pel",
    "wes",
    "tor",
)
_ENDINGS = ("son", "berg", "ford", "ez", "ini", "ski", "mann", "wood", "ova", "ley")
_STREETS = ("Street", "Road", "Avenue", "Lane", "Drive")
_TOWNS = ("Leeds", "Portland", "Lyon", "Dresden", "Austin", "Porto", "Gdansk", "Bergen")
_ROUTES = ("/api/v2/orders", "/api/v2/cart", "/health", "/static/app.js", "/login", "/api/v2/invoices")
_AGENTS = ("Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/133.0", "curl/8.5.0", "okhttp/4.12.0")
_SUBJECTS = ("Parcel", "The invoice", "Refund", "Replacement unit", "Second reminder", "The upgrade")
_EVENTS = ("arrived late", "was sent twice", "is on hold", "needs approval", "was cancelled", "is overdue")
_REMARKS = ("will call back", "asked for a copy", "no action needed", "escalated to billing", "see history")


def corpus(kind: str, size: int, seed: int) -> str:
    """About `size` characters, ending at the end of a line."""
    pieces, length = [], 0
    for piece in KINDS[kind](random.Random(f"{kind} {size} {seed}")):
        pieces.append(piece)
        length += len(piece)
        if length >= size:
            break
    text = "".join(pieces)
    return text[: text.rfind("\n", 0, size) + 1 or size]


def person(rng: random.Random) -> tuple[str, str]:
    family = "".join(rng.sample(_SYLLABLES, 2)) + rng.choice(_ENDINGS)
    return rng.choice(_given_names()).title(), family.title()


@cache
def _given_names() -> list[str]:
    return sorted(Provider.first_names)


@cache
def _installed(*patterns: str) -> list[Path]:
    found = (path for pattern in patterns for path in PACKAGES.rglob(pattern))
    return sorted(path for path in found if 2000 < path.stat().st_size < _LARGEST_FILE)


def _shuffled(rng: random.Random, *patterns: str) -> Iterator[str]:
    paths = _installed(*patterns)
    for path in rng.sample(paths, len(paths)):
        yield path.read_text(encoding="utf-8", errors="replace")


def _excerpt(rng: random.Random, text: str) -> str:
    """From a line chosen at random, so that small samples are not all licence headers."""
    start = text.rfind("\n", 0, rng.randrange(len(text) // 2 + 1)) + 1
    return text[start : start + _PER_FILE].rpartition("\n")[0] + "\n"


def _code(rng: random.Random) -> Iterator[str]:
    return (_excerpt(rng, text) for text in _shuffled(rng, "*.py", "*.js"))


def _prose(rng: random.Random) -> Iterator[str]:
    """The packages' descriptions and manuals, and then their long docstrings."""
    for text in _shuffled(rng, "METADATA", "*.md", "*.rst"):
        yield _excerpt(rng, text.partition("\n\n")[2])
    documented = (ast.Module, ast.ClassDef, ast.FunctionDef)
    for source in _shuffled(rng, "*.py"):
        try:
            nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, documented)]
        except SyntaxError:
            continue
        docstrings = (ast.get_docstring(node) or "" for node in nodes)
        yield from (f"{text}\n\n" for text in docstrings if len(text) >= _SHORTEST_DOCSTRING)


def _logs(rng: random.Random) -> Iterator[str]:
    moment = datetime(2026, 3, 1) + timedelta(days=rng.randrange(300))
    while True:
        moment += timedelta(milliseconds=rng.randrange(900))
        yield _log_line(rng, moment) + "\n"


def _log_line(rng: random.Random, moment: datetime) -> str:
    stamp, route, millis = moment.isoformat(timespec="milliseconds"), rng.choice(_ROUTES), rng.randrange(900)
    request, host = (
        uuid.UUID(int=rng.getrandbits(128), version=4),
        f"10.0.{rng.randrange(9)}.{rng.randrange(250)}",
    )
    given, family = person(rng)
    weighted = {
        f'{host} - - [{moment:%d/%b/%Y:%H:%M:%S} +0000] "GET {route}?page={millis} HTTP/1.1" 200 '
        f'{rng.randrange(10**5)} "-" "{rng.choice(_AGENTS)}"': 35,
        f"{stamp} INFO request done id={request} route={route} status=200 duration_ms={millis}": 35,
        f"{stamp} DEBUG [pool-{rng.randrange(9)}] c.shop.OrderService - Reserved stock for order "
        f"{rng.randrange(10**8)} in {millis} ms": 15,
        f"{moment:%b %d %H:%M:%S} web-{rng.randrange(9)} systemd[1]: Started Session {millis} of cron.": 8,
        f"{stamp} ERROR Upstream timed out after {millis} ms trace={rng.getrandbits(128):032x}\n"
        f"\tat com.shop.Gateway.send(Gateway.java:{millis})": 4,
        f"{stamp} WARN login failed for {given}.{family}@fernpost.net from {host}".lower(): 2,
        f"{stamp} INFO Refund {rng.randrange(10**6)} approved by {given} {family} in {millis} ms": 1,
    }
    return rng.choices(list(weighted), list(weighted.values()))[0]


def _customers(rng: random.Random) -> Iterator[dict[str, object]]:
    for number in count(rng.randrange(1000, 9000)):
        given, family = person(rng)
        note = f"{rng.choice(_SUBJECTS)} {rng.choice(_EVENTS)} and {rng.choice(_REMARKS)}"
        yield {
            "id": number,
            "first_name": given,
            "last_name": family,
            "email": f"{given}.{family}@fernpost.net".lower(),
            "phone": f"+1 312 {rng.randrange(600, 999)} {rng.randrange(1000, 9999)}",
            "street": f"{rng.randrange(1, 400)} {person(rng)[1]} {rng.choice(_STREETS)}",
            "city": rng.choice(_TOWNS),
            "plan": rng.choice(("Basic", "Premium", "Team")),
            "balance": round(rng.uniform(0, 900), 2),
            "created": f"2026-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}",
            "note": f"{note} says {' '.join(person(rng))}" if rng.random() < 0.01 else note,
        }


def _table(rng: random.Random) -> Iterator[str]:
    for index, row in enumerate(_customers(rng)):
        if index == 0:
            yield ",".join(row) + "\n"
        yield ",".join(map(str, row.values())) + "\n"


def _json(rng: random.Random) -> Iterator[str]:
    yield "[\n"
    yield from (json.dumps(row, indent=2) + ",\n" for row in _customers(rng))


KINDS: dict[str, Callable[[random.Random], Iterator[str]]] = {
    "code": _code,
    "logs": _logs,
    "table": _table,
    "json": _json,
    "prose": _prose,
}
