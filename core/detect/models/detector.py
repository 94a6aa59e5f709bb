"""The plugin that asks the models."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from pii.core.detect.document import Document
from pii.core.detect.models import passages
from pii.core.detect.models.guesses import READERS, Reader
from pii.core.detect.models.inquiry import Inquiry
from pii.core.detect.models.lexicon import screen
from pii.core.detect.models.passages import Passage
from pii.core.detect.models.reading import Reading
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.spans import Span

_CATEGORIES = ("person", "address", "account", "phone", "date", "organization")


class ModelDetector:
    """Threads can share one. `read_everything` turns the screen off, for the benchmarks to compare."""

    def __init__(self, folder: Path, *, read_everything: bool = False) -> None:
        self._reading = Reading(folder)
        self._read_everything = read_everything

    @property
    def loaded(self) -> bool:
        return self._reading.loaded

    def warm(self) -> None:
        screen()
        self._reading.warm()

    def close(self) -> None:
        self._reading.close()

    @hookimpl(trylast=True)
    def pii_detect(self, documents: Sequence[Document], policy: Policy) -> list[list[Span]]:
        if policy.detector == "rules" or not any(map(policy.masks, _CATEGORIES)):
            return [[] for _ in documents]
        inquiries = [Inquiry(document, policy) for document in documents]
        if self._read_everything:
            for reader in READERS:
                self._read(reader, [(each, passages.everything(each.text)) for each in inquiries])
        else:
            for rounds in zip_longest(*(inquiry.rounds() for inquiry in inquiries)):
                asking = [(each, cues) for each, cues in zip(inquiries, rounds, strict=True) if cues]
                for reader in READERS:
                    self._read(reader, [(each, each.passages(reader, cues)) for each, cues in asking])
        return [inquiry.spans() for inquiry in inquiries]

    def _read(self, reader: Reader, wanted: Sequence[tuple[Inquiry, Sequence[Passage]]]) -> None:
        """All documents' passages go together, since a short call costs nearly as much as a long one."""
        answers = self._reading.read(
            reader, (each.preface + each.text for _, some in wanted for each in some)
        )
        for inquiry, some in wanted:
            for passage in some:
                inquiry.evidence.add(reader, passage.placed(answers[passage.preface + passage.text]))
