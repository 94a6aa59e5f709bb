"""Which of two policies is stricter, by the direction that each field of `Policy` declares."""

from dataclasses import Field, fields, replace
from typing import Any

from pii.core.policy import CATEGORIES, Policy
from pii.core.policy.directions import fixed


def without_loosening(held: Policy, proposed: Policy) -> tuple[Policy, tuple[str, ...]]:
    """`proposed` with each loosening of `held` undone, and the keys where that happened."""
    loosened: list[str] = []
    for key in fields(Policy):
        value = getattr(proposed, key.name)
        if "in_force" in key.metadata:
            stricter = _stricter_entries(key, held, proposed)
            kept: Any = {name: each for name, each in {**value, **stricter}.items() if each is not None}
            loosened += [f"{key.name}.{name}" for name in stricter]
        else:
            kept = key.metadata.get("stricter", fixed)(getattr(held, key.name), value)
            loosened += [key.name] if kept != value else []
        if kept != value:
            proposed = replace(proposed, **{key.name: kept})
    if held.preset != proposed.preset and any(key.startswith("categories.") for key in loosened):
        # Status shows the preset's name, so it must be the one that still holds.
        modes = {name: proposed.mode(name) for name in CATEGORIES}
        proposed = replace(proposed, preset=held.preset, categories={**modes, **proposed.categories})
    return proposed, tuple(loosened)


def _stricter_entries(key: Field[Any], held: Policy, proposed: Policy) -> dict[str, Any]:
    in_force, stricter = key.metadata["in_force"], key.metadata["stricter"]
    names = (*key.metadata["names"], *getattr(held, key.name), *getattr(proposed, key.name))
    kept = {name: stricter(in_force(held, name), in_force(proposed, name)) for name in names}
    return {name: value for name, value in kept.items() if value != in_force(proposed, name)}
