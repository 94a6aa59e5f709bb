"""The detector for encoded text: it is masked if any other detector finds something in what it stands for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from pii.core.detect.document import Document
from pii.core.detect.engine import Detector
from pii.core.detect.text.encoded import Encoded, blobs, dumps
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.system.plugins import plugin_manager

MAX_LAYERS = 4


@dataclass(frozen=True)
class Disguises:
    """Looks through one encoding. The plugin for the next depth looks at what comes out."""

    plugins: tuple[object, ...]
    """The detectors that read the decoded text, beside those that the policy lists."""
    depth: int = 1

    @hookimpl
    def pii_detect(self, documents: Sequence[Document], policy: Policy) -> list[Iterator[Span]]:
        return [self._find(document.text, policy) for document in documents]

    def _find(self, text: str, policy: Policy) -> Iterator[Span]:
        groups = [[blob] for blob in blobs(text)] + list(dumps(text))
        contents = [
            b"".join(part.content for part in group).decode(errors="surrogateescape") for group in groups
        ]
        below = _detector_below(self.plugins, policy.plugins, self.depth)
        findings = below.find(contents, policy) if groups else []
        for group, content, spans in zip(groups, contents, findings, strict=True):
            if not group[0].complete or self.depth > MAX_LAYERS:
                yield Span(group[0].start, group[-1].end, "secret", "encoded-unchecked")
            yield from _parts_holding(group, content, spans)


@cache
def _detector_below(plugins: tuple[object, ...], listed: tuple[str, ...], depth: int) -> Detector:
    deeper = [Disguises(plugins, depth + 1)] if depth <= MAX_LAYERS else []
    return Detector(plugin_manager([*plugins, *deeper], listed))


def _parts_holding(parts: list[Encoded], content: str, spans: list[Span]) -> Iterator[Span]:
    """Of a dump only the rows that hold a finding are masked, so that the rest can still be studied."""
    ends = list(accumulate(len(part.content) for part in parts))
    read = offset = 0
    for span in spans:
        start = offset + _size(content[read : span.start])
        read, offset = span.end, start + _size(content[span.start : span.end])
        for part in parts[bisect_right(ends, start) : bisect_left(ends, offset) + 1]:
            yield span._replace(
                start=part.start, end=part.end, rule=f"encoded-{span.rule.removeprefix('encoded-')}"
            )


def _size(text: str) -> int:
    return len(text.encode(errors="surrogateescape"))
