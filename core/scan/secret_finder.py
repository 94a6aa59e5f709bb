"""Finds secrets with the rule tier alone, so it needs no model and no service."""

from collections.abc import Sequence

from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.policy import Policy
from pii.core.system.plugins import plugin_manager

Range = tuple[int, int]


class SecretFinder:
    def __init__(self, allowed: Policy | None = None, detectors: Sequence[object] = ()) -> None:
        """Of `allowed`, only the values that the user has exempted count. `detectors` replace the rules."""
        allowed = allowed or Policy()
        self._policy = Policy(
            preset="secrets",
            detector="rules",
            never_mask=allowed.never_mask + allowed.allow_values,
            never_mask_patterns=allowed.never_mask_patterns,
        )
        self._detector = Detector(plugin_manager(detectors or built_in_detectors()))

    def ranges(self, texts: Sequence[str]) -> list[list[Range]]:
        return [
            [(span.start, span.end) for span in spans] for spans in self._detector.find(texts, self._policy)
        ]
