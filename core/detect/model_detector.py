"""The plugin that asks the models."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.worker import Worker

if TYPE_CHECKING:
    from pii.core.detect.document import Document

_PASSAGE = re.compile(r"\S.{0,1500}(?:\n|$)|\S.{0,1500}", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_NAME = re.compile(r"\w.*\w")


class ModelDetector:
    def __init__(self, folder: Path) -> None:
        self._worker = Worker("the models", "pii.core.models.readers:Readers", folder)
        self._warmed = False

    @property
    def loaded(self) -> bool:
        return self._warmed and self._worker.running

    def warm(self) -> None:
        self._worker.call("read", "privacy", ["Ready."])
        self._warmed = True

    def close(self) -> None:
        self._worker.close()

    @hookimpl(trylast=True)
    def pii_detect(self, documents: Sequence[Document], policy: Policy) -> list[list[Span]]:
        if policy.detector == "rules":
            return [[] for _ in documents]
        return [self._spans(_SURROGATE.sub("?", document.text), policy) for document in documents]

    def _spans(self, text: str, policy: Policy) -> list[Span]:
        spans = []
        for passage in _PASSAGE.finditer(text):
            for guess in self._worker.call("read", "privacy", [passage[0]])[0]:
                value = _NAME.search(text, passage.start() + guess.start, passage.start() + guess.end)
                wanted = guess.kind in ("person", "address") and policy.masks(guess.kind)
                if value and wanted and guess.score >= policy.threshold_for(guess.kind):
                    spans.append(Span(*value.span(), guess.kind, "model.privacy", guess.score))
        return spans
