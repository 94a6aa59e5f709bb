"""Rules as data. Each TOML file in `data/` holds `[[rule]]` tables with these keys:

id, category   what a finding is called
pattern        RE2 syntax. The value is each capture group that took part, or else the whole match.
               `<<name>>` stands for an entry of the file's `[terms]` table.
keywords       lower case; the pattern runs only on lines that hold one (on every line if there are none).
               A digit stands for any digit.
reach          how many characters before and after those lines the pattern may also need
validators     `module.function` in `pii.core.detect`, or a `stdnum.` module; each must accept the value
not_after      a pattern that rejects a value if it matches the end of the text before it
not_before     the same for the start of the text after it
score          1.0 unless given
hosts          where the vendor takes this key as a login, which the guard allows without a question.
               `*` stands for any text. List no name whose requests a customer of the vendor can read.
true, false    examples. «» marks each exact span, and `{{a-z0-9:20}}` is 20 random characters of a class.
"""

import importlib
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from pii.core.detect.document import Document
from pii.core.policy import Policy
from pii.core.policy.patterns import compiled
from pii.core.spans import Span

DATA = Path(__file__).parent / "data"
_CONTEXT = 60
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
# Starting a search costs as much as reading this many characters.
_JOIN_WITHIN = 400


@cache
def validator(name: str) -> Callable[[str], bool]:
    if name.startswith("stdnum."):
        check: Callable[[str], bool] = importlib.import_module(name).is_valid
    else:
        module, _, function = name.rpartition(".")
        check = getattr(importlib.import_module(f"pii.core.detect.{module}"), function)
    return check


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    category: str
    pattern: str
    true: Sequence[str]
    false: Sequence[str]
    keywords: Sequence[str] = ()
    reach: int = 0
    validators: Sequence[str] = ()
    not_after: str = ""
    not_before: str = ""
    score: float = 1.0
    hosts: Sequence[str] = ()

    def find(self, text: str, start: int, end: int) -> Iterator[Span]:
        window = text[start:end]
        pattern = compiled(self.pattern)
        groups = range(1, pattern.groups + 1)
        # With bytes, RE2's wrapper has no offsets to convert.
        for match in pattern.finditer(window.encode() if window.isascii() else window):
            for first, last in [span for span in map(match.span, groups) if span[0] >= 0] or [match.span()]:
                if first < last and self._accepts(text, start + first, start + last):
                    yield Span(start + first, start + last, self.category, self.id, self.score)

    def _accepts(self, text: str, start: int, end: int) -> bool:
        if self.not_after and self._not_after.search(text[max(start - _CONTEXT, 0) : start]):
            return False
        if self.not_before and self._not_before.match(text[end : end + _CONTEXT]):
            return False
        return all(validator(name)(text[start:end]) for name in self.validators)

    # These two see a few characters only, where Python's own engine answers sooner.
    @cached_property
    def _not_after(self) -> re.Pattern[str]:
        return re.compile(rf"(?:{self.not_after})\Z")

    @cached_property
    def _not_before(self) -> re.Pattern[str]:
        return re.compile(self.not_before)


class RuleSet:
    """The rules of the files in `data/` that match a glob, read on first use."""

    def __init__(self, files: str) -> None:
        self._files = files

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for path in sorted(DATA.glob(self._files)) for rule in _read(path)]

    @cached_property
    def _by_keyword(self) -> tuple[AhoCorasick, list[list[Rule]]]:
        owners = defaultdict(list)
        for rule in self.rules:
            for keyword in rule.keywords:
                owners[_digit_blind(keyword)].append(rule)
        return AhoCorasick(list(owners)), list(owners.values())

    @cached_property
    def _without_keywords(self) -> list[Rule]:
        return [rule for rule in self.rules if not rule.keywords]

    def find(self, document: Document, policy: Policy) -> Iterator[Span]:
        text = document.text
        windows = {rule: [[0, len(text)]] for rule in self._without_keywords} | self._windows(document)
        for rule, ranges in windows.items():
            if policy.masks(rule.category):
                for start, end in ranges:
                    yield from rule.find(text, start, end)

    def _windows(self, document: Document) -> dict[Rule, list[list[int]]]:
        text = document.text
        automaton, owners = self._by_keyword
        windows: dict[Rule, list[list[int]]] = {}
        line_start = line_end = 0
        covered_to: dict[int, int] = {}
        for keyword, _, at in automaton.find_matches_as_indexes(_digit_blind(document.lowered), True):
            if at <= covered_to.get(keyword, 0):
                continue
            line_start, line_end = line_around(text, at - 1) if at > line_end else (line_start, line_end)
            covered_to[keyword] = line_end
            for rule in owners[keyword]:
                start, end = line_start - rule.reach, line_end + rule.reach
                ranges = windows.setdefault(rule, [])
                if ranges and start - ranges[-1][1] < _JOIN_WITHIN:
                    ranges[-1][1] = end
                else:
                    ranges.append([max(start, 0), end])
        return {
            rule: _on_whole_lines(text, ranges) if rule.reach else ranges for rule, ranges in windows.items()
        }


def _digit_blind(text: str) -> str:
    return text.encode().translate(_ZEROS).decode()


def line_around(text: str, position: int) -> tuple[int, int]:
    end = text.find("\n", position)
    return text.rfind("\n", 0, position) + 1, end if end >= 0 else len(text)


def _on_whole_lines(text: str, ranges: list[list[int]]) -> list[list[int]]:
    """A range that ended inside a line could end inside a value."""
    return [[line_around(text, start)[0], line_around(text, end)[1]] for start, end in ranges]


def _read(path: Path) -> Iterator[Rule]:
    content = tomllib.loads(path.read_text(encoding="utf-8"))
    terms = content.get("terms", {})

    def expand(pattern: str) -> str:
        return re.sub(r"<<(\w+)>>", lambda name: f"(?:{expand(terms[name[1]])})", pattern)

    for table in content.get("rule", ()):
        patterns = {key: expand(table[key]) for key in ("pattern", "not_after", "not_before") if key in table}
        yield Rule(**table | patterns)
