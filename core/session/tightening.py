"""What a stricter policy adds to text that was sent under an earlier one.

Today's detectors run under both policies, so an upgrade or a value learned since adds nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pii.core.detect.overlaps import coverage, merged
from pii.core.mask.finder import Detectors
from pii.core.mask.masker import Block, Masker
from pii.core.policy import Policy
from pii.core.policy.order import without_loosening
from pii.core.spans import Span


class Tightening:
    def __init__(self, before: Policy, now: Policy, masker: Masker, detectors: Detectors) -> None:
        self._now, self._masker, self._detectors = now, masker, detectors
        # Apart from the rest, since such a rule also concerns a value that a pause let through.
        self._new_rules = Policy(
            categories={"secret": "off"},
            preset="secrets",
            always_mask=tuple(set(now.always_mask) - set(before.always_mask)),
            always_mask_patterns=tuple(set(now.always_mask_patterns) - set(before.always_mask_patterns)),
        )
        self._before = replace(
            before, always_mask=now.always_mask, always_mask_patterns=now.always_mask_patterns
        )
        self._has_new_rules = bool(self._new_rules.always_mask or self._new_rules.always_mask_patterns)
        self._finds_more = without_loosening(now, self._before)[0].fingerprint != self._before.fingerprint

    def __bool__(self) -> bool:
        return self._has_new_rules or self._finds_more

    def concerned(
        self, masked: Mapping[Block, list[Span]], by_source: Mapping[Block, list[Span]] = {}
    ) -> dict[Block, list[Span]]:
        """Takes what is masked in each block. Returns the same for those in which it now must be more."""
        blocks = list(masked)
        pairs = zip(blocks, self._added(blocks, by_source), strict=True)
        return {it: merged(masked[it] + added) for it, added in pairs if _beyond(masked[it], added, it.text)}

    def _added(self, blocks: Sequence[Block], by_source: Mapping[Block, list[Span]]) -> list[list[Span]]:
        added: list[list[Span]] = [[] for _ in blocks]
        if self._finds_more:
            found = (self._masker.find(blocks, it, True, by_source) for it in (self._before, self._now))
            added = [_beyond(before, now, it.text) for it, before, now in zip(blocks, *found, strict=True)]
        for block, spans in zip(blocks, added, strict=True) if self._has_new_rules else ():
            by_rule = self._detectors.find_by_rules(block.text, self._new_rules)
            spans += self._masker.outside_placeholders(block.text, by_rule)
        return added


def _beyond(masked: Sequence[Span], spans: Sequence[Span], text: str) -> list[Span]:
    """Those of `spans` that would hide more."""
    covered = coverage(len(text), masked)
    return [span for span in spans if covered.find(0, span.start, span.end) >= 0]
