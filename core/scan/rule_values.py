"""The rules without the service, for `pii scan`."""

from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.system.plugins import plugin_manager


class RuleValues:
    """What the rules find, with no vault and no model."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._detector = Detector(plugin_manager(built_in_detectors(), policy.plugins))

    def find(self, text: str) -> list[Span]:
        return self._detector.find([text], self._policy)[0]
