"""Runs every detector plugin, and turns their findings into the spans that the policy masks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache, partial
from itertools import chain
from math import inf
from typing import Any

import pluggy

from pii.core.detect import exemptions, records
from pii.core.detect.document import Document
from pii.core.detect.mentions import other_mentions
from pii.core.detect.overlaps import merged
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.system.plugins import answers, broken, is_built_in

_FAULT = "did not give one list of valid spans for each document"


class Detector:
    """Holds no state between calls, so threads can share one."""

    def __init__(self, manager: pluggy.PluginManager) -> None:
        self._manager = manager

    def find(
        self, texts: Sequence[str], policy: Policy, decided: Mapping[str, list[Span]] = {}
    ) -> list[list[Span]]:
        """For each text, sorted spans that do not overlap. They may leave out what is `decided`."""
        documents = [Document(text, decided.get(text, ())) for text in dict.fromkeys(texts)]
        # What each of the user's plugins found stays apart, so that it cannot change what the others find.
        added: dict[Document, list[list[Span]]] = {document: [] for document in documents}

        def arguments(plugin: pluggy.HookImpl) -> dict[str, object]:
            if is_built_in(plugin):
                return {"documents": documents, "policy": policy}
            return {"documents": [each.copy(added[each]) for each in documents], "policy": deepcopy(policy)}

        lowest = cache(partial(_lowest_score, policy))
        read = partial(_masked, documents, lowest)
        for plugin, answer in answers(self._manager, "pii_detect", arguments, read):
            for document, spans in zip(documents, answer, strict=True):
                if is_built_in(plugin):
                    document.settled += spans
                elif spans:
                    added[document].append(spans)
        found = {each.original: _in_original(each, added[each], policy) for each in documents}
        return [list(found[text]) for text in texts]


def _lowest_score(policy: Policy, category: str) -> float:
    return policy.threshold_for(category) if policy.masks(category) else inf


def _masked(
    documents: Sequence[Document], lowest: Callable[[str], float], plugin: pluggy.HookImpl, answer: Any
) -> list[list[Span]]:
    if not isinstance(answer, Sequence) or len(answer) != len(documents):
        raise broken(plugin.plugin_name, _FAULT)
    kept: list[list[Span]] = []
    for document, spans in zip(documents, answer, strict=True):
        kept.append([])
        for span in spans:
            if not 0 <= span.start <= span.end <= len(document.text):
                raise broken(plugin.plugin_name, _FAULT)
            if span.score >= lowest(span.category):
                kept[-1].append(span)
    return kept


def _in_original(document: Document, added: Iterable[list[Span]], policy: Policy) -> list[Span]:
    groups = [document.settled, *(document.settled + spans for spans in added)]
    return merged(span for group in groups if group for span in _finished(document, group, policy))


def _finished(document: Document, found: list[Span], policy: Policy) -> Iterable[Span]:
    spans = merged(exemptions.applied(document.text, found, policy))
    spread = chain(other_mentions(document, spans), records.other_cells(document, spans))
    added = [each for each in spread if each.score >= _lowest_score(policy, each.category)]
    # With the exempt findings again, since what lies inside one is exempt too.
    spans = merged(exemptions.applied(document.text, found + added, policy)) if added else spans
    return document.spans_in_original(spans)
