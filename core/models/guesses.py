"""What a model says about a text, before anything is filtered. Light enough for the service to import."""

from typing import Literal, NamedTuple

Reader = Literal["privacy", "names"]


class Guess(NamedTuple):
    start: int
    end: int
    kind: str
    score: float
