"""What is known of a conversation only in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pii.core.system.crashes import explain

_State = TypeVar("_State")


@dataclass(repr=False)
class Live:
    """The next request rebuilds it, and without it pii is stricter, never looser."""

    blocked_by: str = ""
    """Why the last request was refused, until one goes through."""
    masked: dict[str, str] = field(default_factory=dict)
    """The category of each value so far, by what was sent in its place."""
    _kept: dict[type, Any] = field(default_factory=dict)

    @contextmanager
    def noting_refusal(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.blocked_by = explain(error)
            raise
        self.blocked_by = ""

    def of(self, kind: type[_State]) -> _State:
        """An adapter's own state."""
        state: _State = self._kept.setdefault(kind, kind())
        return state
