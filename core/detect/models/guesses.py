"""What a model says about a text, before anything is filtered. Light enough for the service to import."""

from typing import Literal, NamedTuple

Reader = Literal["privacy", "names"]
READERS: tuple[Reader, ...] = ("names", "privacy")
"""The small model first, since its answers can spare the large one."""


class Guess(NamedTuple):
    start: int
    end: int
    kind: str
    score: float
