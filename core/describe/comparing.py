"""How several values relate. An order is what could give one away, so it is rationed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from ipaddress import ip_address
from typing import Any

from pii.core.describe.facts import readings_of_date
from pii.core.detect.vocabulary import folded
from pii.core.placeholders import Entry
from pii.core.store.items import Items

ORDER_BITS = 8
"""A place among n values tells log2(n) bits. All answers about one value add up to no more than this."""


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def groups(keyed: Iterable[tuple[str, Entry]]) -> dict[str, str]:
    """For each key that several entries have, their placeholders."""
    members = defaultdict(list)
    for key, entry in keyed:
        members[key].append(entry.placeholder)
    return {key: " | ".join(names) for key, names in members.items() if len(names) > 1}


def alike(entries: Sequence[Entry]) -> Iterator[str]:
    """Each group by the least that its values differ in."""
    said = set()
    for words, key in (
        ("equal", str),
        ("equal but for case", str.casefold),
        ("equal but for case, accents or punctuation", lambda value: "".join(words_in(value))),
        ("the same words in another order", lambda value: " ".join(sorted(words_in(value)))),
    ):
        # Without its dots, 81.2.69.14 would equal 81.26.9.14.
        keys = (key(it.decoded) if it.category not in ("ip", "location") else it.decoded for it in entries)
        for group in groups(zip(keys, entries, strict=True)).values():
            if group not in said:
                said.add(group)
                yield f"{words}  {group}"
    if not said:
        yield "no two are equal, even ignoring case and punctuation"


def order_of(entries: Sequence[Entry], spent: Items) -> str:
    """For values of one category."""
    category = entries[0].category
    try:
        how, keys = _sort_keys([entry.decoded for entry in entries], category)
    except ValueError:
        return f"no order by {category}, as they are not all valid in one format"
    if not _afford(entries, spent):
        return f"no order by {category}, as so many comparisons could give a value away. Use a script"
    ranked = sorted(zip(keys, entries, strict=True), key=lambda pair: pair[0])
    return f"{how}  " + " | ".join(entry.placeholder for _, entry in ranked)


def _sort_keys(values: list[str], category: str) -> tuple[str, list[Any]]:
    if category == "ip":
        return "in numeric order", [(it.version, int(it)) for it in map(ip_address, values)]
    if category != "birthdate":
        return "in alphabetical order, ignoring case and accents", list(map(folded, values))
    readings = list(map(readings_of_date, values))
    shared = [order for order in readings[0] if all(order in each for each in readings)]
    [order] = shared  # Dates that read both ways have no sure order.
    return "from the earliest", [each[order] for each in readings]


def _afford(entries: Sequence[Entry], spent: Items) -> bool:
    """A value's spellings and the names that hold a word share one account. The same question is free."""
    question = "order asked", *sorted(entry.decoded for entry in entries)
    accounts = {("order told", key) for entry in entries for key in _accounts(entry)}
    with spent.database.transaction():
        if spent.get(question):
            return True
        bits = {account: (spent.get(account) or 0) + math.log2(len(entries)) for account in accounts}
        if max(bits.values()) > ORDER_BITS:
            return False
        spent.put(dict([(question, 1), *bits.items()]), for_good=True)
    return True


def _accounts(entry: Entry) -> list[str]:
    words = entry.decoded.split() if entry.category == "person" else [entry.decoded]
    return ["".join(words_in(word)) for word in words]
