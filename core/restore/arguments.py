"""Walks the strings of a tool's arguments, keys included."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pii.core.placeholders import WRITTEN, Entry
from pii.core.restore.fitting import Slot
from pii.core.restore.values import CallValues


def strings(node: Any) -> Iterator[str]:
    """Whole numbers come as text too, since a card or a phone number can be one."""
    if isinstance(node, Mapping):
        yield from strings([*node.keys(), *node.values()])
    elif isinstance(node, list | tuple):
        for item in node:
            yield from strings(item)
    elif isinstance(node, str | int) and not isinstance(node, bool):
        yield str(node)


def rewrite(node: Any, change: Callable[[str], str]) -> Any:
    if isinstance(node, Mapping):
        return {rewrite(key, change): rewrite(value, change) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [rewrite(item, change) for item in node]
    return change(node) if isinstance(node, str) else node


def fill(text: str, values: CallValues, form: Callable[[Entry], str] = lambda entry: entry.decoded) -> str:
    """A placeholder that the vault lacks stays as it is."""
    return WRITTEN.sub(lambda match: form(entry) if (entry := values.entry_of(match)) else match[0], text)


def slots_in(text: str, values: CallValues) -> list[Slot]:
    found = ((match, values.entry_of(match)) for match in WRITTEN.finditer(text))
    return [Slot.of(*match.span(), entry) for match, entry in found if entry]


def fill_all(node: Any, values: CallValues) -> Any:
    return rewrite(node, lambda text: fill(text, values))
