"""The one place where overlapping findings become one."""

from collections.abc import Iterable

from pii.core.spans import Span


def merged(spans: Iterable[Span]) -> list[Span]:
    """The union, in order. A secret names it, since the guard treats those apart; else its longest part."""
    result: list[Span] = []
    leader = None
    for span in sorted(spans):
        if leader is None or span.start >= result[-1].end:
            result.append(span)
            leader = span
            continue
        if span[:3] == leader[:3] and span.score <= leader.score:
            continue
        leader = max(leader, span, key=_rank)
        result[-1] = Span(result[-1].start, max(result[-1].end, span.end), *leader[2:])
    return result


def coverage(size: int, spans: Iterable[Span]) -> bytearray:
    """For each position of a text, whether a span covers it."""
    covered = bytearray(size)
    for start, end, _, _, _ in spans:
        covered[start:end] = b"\1" * (end - start)
    return covered


def _rank(span: Span) -> tuple[bool, int, float]:
    return span.category == "secret", span.end - span.start, span.score
