"""How long the dashboard's pages take with a full journal."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from unittest.mock import patch

import httpx

from benchmarks.home import Home, empty_home, milliseconds
from pii.core.store.journal import Step, Thread, Value
from pii.core.store.log import Event
from pii.core.store.stores import open_stores

HEADER = ("With 1,000 conversations of 30 steps, and a table of 50,000 values", "Measured")

_CONVERSATIONS, _STEPS, _TABLE = 1000, 30, 50_000


def rows() -> Iterator[tuple[str, str]]:
    with empty_home() as home, httpx.Client(trust_env=False, follow_redirects=True, timeout=None) as browser:
        table = "".join(f"user{number}@fernpost.de\n" for number in range(_TABLE))
        placeholders = home.run("mask", text=table)[0].split()
        _add_conversations(home, placeholders)
        browser.base_url = browser.get(home.run("dashboard")[0].strip()).url
        browser.headers["origin"] = f"http://{browser.base_url.netloc.decode()}"

        def search(words: str) -> str:
            return browser.post("search", data={"words": words}).raise_for_status().text

        (step,) = re.findall(r"conversation\?id=(\w+)", browser.get("search?host=cli").text)
        pages = {
            "The list of conversations": partial(browser.get, "./"),
            "A conversation": partial(browser.get, "conversation?id=talk0"),
            "The table's step": partial(browser.get, f"conversation?id={step}"),
            "Search for a value that only the table holds": partial(search, f"user{_TABLE - 1}@"),
            "Search for what every value holds": partial(search, "fernpost"),
            "Search that finds nothing": partial(search, "nowhere"),
        }
        for name, load in pages.items():
            yield name, f"{milliseconds(load, 5):,.0f} ms"


def _add_conversations(home: Home, placeholders: list[str]) -> None:
    with patch.dict(os.environ, home.environment, clear=True), closing(open_stores(on_disk=True)) as stores:
        for number in range(_CONVERSATIONS * _STEPS):
            talk = number // _STEPS
            thread = Thread(f"talk{talk}", "claude-code", str(home.folder / f"project{talk % 12}"))
            when = time.time() - 2000 * (_CONVERSATIONS - talk)
            some = placeholders[number : number + number % 5]
            values = [Value(name, "email", "email", 1, f"contact: {name}") for name in some]
            stores.journal.add(thread, Step("sent", "command", f"cat notes/{number}.md", time=when), values)
            stores.log.append(thread.host, [Event("mask", "email", "email", len(values))], when)
