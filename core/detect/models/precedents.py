"""What earlier readings in a document settle about later cues, so that nothing is read ten thousand times.

A cue has a value (its text, or a number's shape) and a slot (its column, or the words on either side).
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from pii.core.detect.models.cues import Cue
from pii.core.spans import Span

READINGS_OF_A_VALUE = defaultdict(lambda: 2, capital=1, caseless=1, number=3)
NAMES_TO_TRUST_A_SLOT = 6
THINGS_TO_DISMISS_A_SLOT = 24
_MOSTLY = 0.8


@dataclass
class _Record:
    readings: int = 0
    flagged: int = 0
    whole: int = 0
    """Readings in which exactly the cue was flagged."""
    example: list[Span] = field(default_factory=list)
    """The latest findings, counted from the start of their cue."""


class Precedents:
    def __init__(self) -> None:
        self._values: dict[Hashable, _Record] = defaultdict(_Record)
        self._slots: dict[Hashable, _Record] = defaultdict(_Record)

    def learn(self, cue: Cue, found: Sequence[Span]) -> None:
        """`found` is what overlaps the cue, now that it has been read."""
        within = [
            span._replace(
                start=max(span.start, cue.start) - cue.start, end=min(span.end, cue.end) - cue.start
            )
            for span in found
            if not cue.is_address or span.category == "address"
        ]
        for record in (self._values[cue.value], self._slots[cue.slot]):
            record.readings += 1
            record.flagged += bool(within)
            record.whole += any(span[:2] == (0, cue.end - cue.start) for span in within)
            record.example = within or record.example

    def verdict(self, cue: Cue) -> list[Span] | None:
        """What to mask of the cue, or None if it must be read."""
        value, slot = self._values.get(cue.value), self._slots.get(cue.slot) if cue.slot else None
        if value and value.flagged:
            # An address reaches beyond its cue, so each one has to be read.
            return None if cue.is_address else _moved(value.example, cue)
        if slot and not cue.is_address and slot.whole >= max(NAMES_TO_TRUST_A_SLOT, _MOSTLY * slot.readings):
            return [slot.example[0]._replace(start=cue.start, end=cue.end)]
        if value and value.readings >= READINGS_OF_A_VALUE[cue.kind]:
            return []
        if slot and not slot.flagged and slot.readings >= THINGS_TO_DISMISS_A_SLOT and not cue.is_known:
            return []
        return None


def _moved(example: Sequence[Span], cue: Cue) -> list[Span]:
    return [span._replace(start=cue.start + span.start, end=cue.start + span.end) for span in example]


def choose(cues: Sequence[Cue], per_slot: int | None) -> tuple[list[Cue], list[Cue]]:
    """Those to read now, and those that can wait for what the others show. None puts nothing off."""
    if per_slot is None:
        return list(cues), []
    taken: Counter[Hashable] = Counter()
    now, later = [], []
    for cue in cues:
        if taken[cue.value] < READINGS_OF_A_VALUE[cue.kind] and (not cue.slot or taken[cue.slot] < per_slot):
            taken.update((cue.value, cue.slot))
            now.append(cue)
        else:
            later.append(cue)
    return now, later
