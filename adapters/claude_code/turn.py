"""Whether the hooks run in this turn. Only then may the gateway restore a call that needs a yes."""

import time
from dataclasses import dataclass, field

from pii.core.calls import Decision
from pii.core.placeholders import Entry

# A check-in whose prompt was never sent must not vouch for a later run with hooks off.
_CHECK_IN_SECONDS = 60


@dataclass(repr=False)
class Turn:
    hooks_run: bool = False
    can_ask: bool = False
    decided: dict[str, Decision] = field(default_factory=dict)
    """By id, the calls that the gateway restored and that have not run yet."""
    search_release: tuple[Entry, ...] = ()
    _checked_in_at: float = 0
    _opening: str = ""

    def check_in(self, can_ask: bool) -> None:
        self.can_ask = can_ask
        self.search_release = ()
        self._checked_in_at = time.time()
        self._opening = ""

    def begin(self, opening: str) -> None:
        if opening != self._opening:
            self.hooks_run = time.time() - self._checked_in_at < _CHECK_IN_SECONDS
            self._opening, self._checked_in_at = opening, 0

    def take_search_release(self) -> tuple[Entry, ...]:
        released, self.search_release = self.search_release, ()
        return released
