"""The guard and the rules without the service, for `pii check` and `pii scan`."""

from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.placeholders import Entry
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.system.plugins import plugin_manager


class RuleValues:
    """What the rules find, with no vault and no model."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._detector = Detector(plugin_manager(built_in_detectors(), policy.plugins))

    def lookup(self, placeholder: str) -> Entry | None:
        """A placeholder stands in for its value, so that a command is judged as it would be in an agent."""
        category = placeholder.split("_")[1].lower()
        return Entry(placeholder, category, f"some-{category}", f"some-{category}")

    def entries_in(self, text: str) -> dict[str, Entry]:
        return {}

    def find(self, text: str) -> list[Span]:
        return self._detector.find([text], self._policy)[0]
