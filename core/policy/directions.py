"""What makes a setting stricter. Each direction takes the value held and a proposed one, and returns the
proposed one with any loosening undone."""

from collections.abc import Callable
from typing import Any

Direction = Callable[[Any, Any], Any]
Items = tuple[str, ...]


def ranked(*loosest_first: object) -> Direction:
    return lambda held, proposed: max(held, proposed, key=loosest_first.index)


def fixed(held: object, proposed: object) -> object:
    """Any change may loosen."""
    return held


def free(held: object, proposed: object) -> object:
    """For a setting that only gives defaults to a table, where each entry is compared."""
    return proposed


def longer(held: Items, proposed: Items) -> Items:
    return proposed + tuple(item for item in held if item not in proposed)


def shorter(held: Items, proposed: Items) -> Items:
    return tuple(item for item in proposed if item in held)


def fewer_paths(held: Items, proposed: Items) -> Items:
    """In gitignore syntax the order counts, and a pattern that starts with `!` takes paths away."""
    kept = tuple(item for item in held if item in proposed or item.startswith("!"))
    added = tuple(item for item in proposed if item not in held and item.startswith("!"))
    return proposed if tuple(item for item in proposed if item not in added) == kept else kept + added
