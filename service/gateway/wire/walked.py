"""How the items of a request's long lists went out. The next request repeats them, and need only compare."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from pii.core.restore.arguments import strings
from pii.core.session.session import Session

# The objects around an item's strings take about as much memory as this many characters.
_ITEM_OVERHEAD = 1500


class Origin(NamedTuple):
    """Where a text comes from."""

    echoes: tuple[str, ...] = ()
    """Placeholders whose values it may repeat, such as those that went into its call."""
    calls: tuple[Any, ...] = ()
    """The arguments of the calls that it may be the result of."""

    def __or__(self, other: "Origin") -> "Origin":
        return Origin(tuple(sorted({*self.echoes, *other.echoes})), self.calls + other.calls)


NO_CALL = Origin()


class ReplayedCall(NamedTuple):
    origin: Origin = NO_CALL
    refusal: str = ""
    is_trusted: bool = False


@dataclass(repr=False, slots=True)
class Walked:
    """One message or tool, with all that later messages need to know of it."""

    given: Any
    masked: Any = None
    calls: dict[str, ReplayedCall] = field(default_factory=dict)
    turns: list[str] = field(default_factory=list)
    carried: Any = None
    size: int = 0


class EarlierLists:
    """Good for one request."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._now: dict[Hashable, list[Walked]] = {}

    def start_of(self, name: Hashable, items: Sequence[Any]) -> list[Walked]:
        """As many leading items as are the same as before. The caller appends the rest."""
        # A subagent shares its conversation's id, and begins otherwise.
        key = name, hash(repr(items[:1]))
        pairs = zip(self._session.recall(key) or (), items, strict=False)
        self._now[key] = [one for one, _ in takewhile(lambda pair: pair[0].given == pair[1], pairs)]
        return self._now[key]

    def discard(self) -> None:
        self._now.clear()

    def save(self) -> None:
        for key, items in self._now.items():
            for one in items:
                one.size = one.size or 3 * sum(map(len, strings(one.given))) + _ITEM_OVERHEAD
            self._session.remember(key, items, sum(one.size for one in items))
