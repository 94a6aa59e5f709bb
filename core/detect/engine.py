"""Runs every detector plugin, and turns their findings into the spans that the policy masks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import inf

import pluggy

from pii.core.detect import exemptions
from pii.core.detect.completion import completed
from pii.core.detect.document import Document
from pii.core.detect.overlaps import merged
from pii.core.errors import PiiError
from pii.core.policy import Policy
from pii.core.spans import Span


class Detector:
    """Holds no state between calls, so threads can share one."""

    def __init__(self, manager: pluggy.PluginManager) -> None:
        # Called one by one, so that each sees what is settled: in order of registration, `trylast` ones last.
        self._plugins = sorted(manager.hook.pii_detect.get_hookimpls(), key=lambda plugin: plugin.trylast)

    def find(self, texts: Sequence[str], policy: Policy) -> list[list[Span]]:
        """For each text, sorted spans that do not overlap, in its own code points."""
        documents = {text: Document(text) for text in dict.fromkeys(texts)}
        arguments = {"documents": list(documents.values()), "policy": policy}
        lowest = cache(lambda category: policy.threshold_for(category) if policy.masks(category) else inf)
        for plugin in self._plugins:
            answers = plugin.function(*(arguments[name] for name in plugin.argnames))
            if not isinstance(answers, Sequence) or len(answers) != len(documents):
                raise _broken(plugin.plugin_name)
            for document, spans in zip(documents.values(), answers, strict=True):
                document.settled += _masked(document, spans, lowest, plugin.plugin_name)
        found = {text: _in_original(document, policy) for text, document in documents.items()}
        return [list(found[text]) for text in texts]


def _masked(
    document: Document, spans: Iterable[Span], lowest: Callable[[str], float], plugin: str
) -> list[Span]:
    kept = []
    for span in spans:
        if not 0 <= span.start <= span.end <= len(document.text):
            raise _broken(plugin)
        if span.score >= lowest(span.category):
            kept.append(span)
    return kept


def _in_original(document: Document, policy: Policy) -> list[Span]:
    if not document.settled:
        return []
    spans = merged(exemptions.applied(document.text, document.settled, policy))
    spans = merged(exemptions.applied(document.text, completed(document, spans, policy), policy))
    return merged(document.spans_in_original(spans))


def _broken(plugin: str) -> PiiError:
    return PiiError(
        f"The detector `{plugin}` did not give one list of valid spans for each document.",
        "Mend it, or take it out of `plugins` in the config.",
    )
