"""The detector plugin for personal data."""

from collections.abc import Iterator, Sequence

from pii.core.detect.document import Document
from pii.core.detect.rules import RuleSet
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.spans import Span

_RULES = RuleSet("personal*.toml")


@hookimpl
def pii_detect(documents: Sequence[Document], policy: Policy) -> list[Iterator[Span]]:
    return [_RULES.find(document, policy) for document in documents]
