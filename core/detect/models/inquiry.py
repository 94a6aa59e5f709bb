"""One document's way through the models, in rounds that each learn from those before."""

import sys
from bisect import bisect_left
from collections.abc import Iterator

from pii.core.detect.document import Document
from pii.core.detect.models import addresses, background, caseless, context, cues, numbers, passages, people
from pii.core.detect.models.cues import Cue
from pii.core.detect.models.evidence import Evidence
from pii.core.detect.models.guesses import Reader
from pii.core.detect.models.passages import Passage
from pii.core.detect.models.precedents import Precedents, choose
from pii.core.detect.models.slots import is_company_field
from pii.core.detect.overlaps import merged
from pii.core.detect.personal import everyday
from pii.core.detect.personal.clues import Clues
from pii.core.policy import Policy
from pii.core.spans import Span

# How many cues of one slot each round reads. The last round also lifts the limit on each value.
_PER_SLOT = (8, 24, 200, sys.maxsize, None)
_WORTH_A_SECOND_OPINION = 0.1
_CERTAIN = 0.9


class Inquiry:
    def __init__(self, document: Document, policy: Policy) -> None:
        self.text = document.text
        self.evidence = Evidence(document)
        self._document = document
        self._clues = Clues(document)
        self._policy = policy
        self._inferred: list[Span] = []

    def rounds(self) -> Iterator[list[Cue]]:
        """The caller has each round read into `evidence` before it asks for the next."""
        waiting = list(cues.find(self._document, self._clues, self.evidence.settled, self._policy))
        for cue in (cue for cue in waiting if cue.kind == "number"):
            self._inferred += numbers.in_everyday_english(self._clues, cue.start, cue.end)
        known = Precedents()
        for per_slot in _PER_SLOT:
            now, later = choose(waiting, per_slot)
            if now:
                yield now
            if not later:
                return
            self._learn(known, now)
            verdicts = [(cue, known.verdict(cue)) for cue in later]
            waiting = [cue for cue, verdict in verdicts if verdict is None]
            self._inferred += (span for _, verdict in verdicts for span in verdict or ())

    def passages(self, reader: Reader, wanted: list[Cue]) -> list[Passage]:
        """Ask for the small model's first: its answers decide what the large one still has to read."""
        if reader == "names":
            return passages.for_small_model(self.text, filter(self._small_model_helps, wanted))
        return passages.for_large_model(self.text, filter(self._large_model_helps, wanted))

    def spans(self) -> list[Span]:
        found = [*self._found(), *self._inferred, *caseless.by_spelling(self.text)]
        found += addresses.in_everyday_english(self.text)
        known_addresses = (span for span in (*found, *self._document.settled) if span.category == "address")
        return [*found, *addresses.corners(self.text), *addresses.widened(self.text, known_addresses)]

    def _small_model_helps(self, cue: Cue) -> bool:
        return cue.kind in ("name", "capital", "uncased", "address", "heading", "organization")

    def _large_model_helps(self, cue: Cue) -> bool:
        if cue.kind == "organization":
            return False
        if cue.kind == "heading":
            return (
                self.evidence.score("names", cue.start, cue.end, "place", "person") >= _WORTH_A_SECOND_OPINION
            )
        if cue.kind not in ("name", "capital") or not context.is_in_english(self.text, cue.start, cue.end):
            return True
        person = self.evidence.score("names", cue.start, cue.end, "person")
        if cue.kind == "capital":
            return person >= _WORTH_A_SECOND_OPINION
        return not (person >= _CERTAIN and cue.is_known)

    def _learn(self, known: Precedents, read: list[Cue]) -> None:
        found = merged(self._found())
        starts, ends = [span.start for span in found], [span.end for span in found]
        for cue in read:
            known.learn(cue, found[bisect_left(ends, cue.start + 1) : bisect_left(starts, cue.end)])

    def _found(self) -> list[Span]:
        masks, threshold = self._policy.masks, self._policy.threshold_for
        names = people.find(self._clues, self.evidence, threshold("person"))
        spans = [
            *(span for span in names if not is_company_field(self._document, span.start, span.end)),
            *addresses.find(self.text, self.evidence, threshold("address")),
            *caseless.find(self.text, self.evidence),
            *background.find(self.text, self.evidence),
            *numbers.find(self._clues, self.evidence),
        ]
        kept = (span for span in spans if masks(span.category) and span.score >= threshold(span.category))
        return list(everyday.trimmed(self._clues, kept, "person", "address"))
