"""Clears what tools put before each line: line numbers, grep and blame prefixes, diff markers."""

import re
from collections import Counter
from collections.abc import Iterator

from pii.core.detect.text.rewrite import Edit, Rewrite

_NUMBER = re.compile(r"^( *+)(\d{1,6})(?:\t|→|\| ?|: |:(?!\d\d\b[:. ]|:)|-(?!\d)|:$)", re.MULTILINE)
_EXTENSIONS = (
    "bak|c|cfg|conf|cpp|cs|csv|env|go|h|html|ini|java|js|jsonl?|jsx|kt|log|md|ndjson|php|properties|py|rb|rs"
    "|rst|sh|sql|tf|tfvars|toml|tsv|tsx?|txt|vcf|xml|ya?ml"
)
_FILE = rf"(?:[\w.~@+-]*+/)*+(?:[\w.@+-]{{0,100}}?\.(?:{_EXTENSIONS})|\.[a-z][\w.]{{1,30}}+)"
_PREFIX = re.compile(
    rf"^(?:({_FILE})(?::\d++:(?:\d++:)?|-\d++-|:(?!:))"
    r"|((?:[\w.~@+-]*+/)++[\w.@+-]++):\d++:"
    r"|(\^?[0-9a-f]{7,40} (?:\S++ ++)?\([^()\n]{1,80} \d{4}-\d\d-\d\d [^()\n]{1,40}\)) ?)",
    re.MULTILINE,
)
_IN_YAML = re.compile(r"\D:(?: \S|\n|$)")
_HUNK = re.compile(r"^@@ .*+\n((?:(?!--- a/|\+\+\+ b/)[-+ \\].*+\n?|\n)++)", re.MULTILINE)
_MARKER = re.compile(r"^[-+ ]", re.MULTILINE)


def gutter_rewrites(text: str) -> Iterator[Rewrite]:
    for clear in (_without_numbers, _with_prefixes_last, _without_markers):
        if rewrite := clear(text):
            yield rewrite
            text = rewrite.text


def _without_numbers(text: str) -> Rewrite | None:
    runs: list[list[re.Match[str]]] = []
    for number in _NUMBER.finditer(text):
        if runs and _continues(runs[-1][-1], number):
            runs[-1].append(number)
        else:
            runs.append([number])
    numbered = len(runs) == 1 or any(len(run) > 1 for run in runs)
    edits = [(*number.span(), "") for run in runs if _is_gutter(run, numbered) for number in run]
    return Rewrite(text, edits) if edits else None


def _continues(previous: re.Match[str], number: re.Match[str]) -> bool:
    adjacent = number.string.count("\n", previous.end(), number.start()) == 1
    step = int(number[2]) - int(previous[2])
    return adjacent and (step == 1 or (step > 0 and number[0][-1] in ":-"))


def _is_gutter(run: list[re.Match[str]], numbered: bool) -> bool:
    first = run[0]
    text = first.string
    if first[0].endswith("→") or (first[1] and first[0].endswith("\t") and numbered):
        return True
    # Under a header with the same separator, the numbers are a table's id column.
    above = text[text.rfind("\n", 0, max(first.start() - 1, 0)) + 1 : first.start()]
    separator = first[0].strip(" 0123456789")
    if separator in "\t|" and (separator in above or "-+-" in above or above.endswith("stdin;\n")):
        return False
    return len(run) > 1 or (numbered and first.start() == 0 and not first[0].endswith("-"))


def _with_prefixes_last(text: str) -> Rewrite | None:
    """A path or an author can be personal, so each moves to a line of its own after the text."""
    prefixes = list(_PREFIX.finditer(text)) if ":" in text or "-" in text else []
    # `tls.key: x` on its own is a line of YAML.
    times = Counter(prefix[0] for prefix in prefixes)
    prefixes = [each for each in prefixes if times[each[0]] > 1 or not _IN_YAML.match(text, each.end() - 2)]
    if not prefixes:
        return None
    moved: list[Edit] = []
    for prefix in prefixes:
        start, end = prefix.span(prefix.lastindex or 0)
        moved += [(start, start, "\n"), (start, end, text[start:end])]
    return Rewrite(text, [(*prefix.span(), "") for prefix in prefixes], moved)


def _without_markers(text: str) -> Rewrite | None:
    if "@@ " not in text:
        return None
    markers = (marker for hunk in _HUNK.finditer(text) for marker in _MARKER.finditer(text, *hunk.span(1)))
    return Rewrite(text, [(*marker.span(), "") for marker in markers])
