"""Follows names backwards through code in any of the script languages, to find what feeds a call.

It knows no grammar and no order. A name means what the same function assigns to it, or else what any does.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

_NAME = r"[^\W\d]\w*+"
_NAMES = rf"(?<![\w.])(?:(?:self|this)\.)?{_NAME}(?:[ \t]*,[ \t$]*{_NAME}){{0,8}}"
_USED = re.compile(rf"(?:(?<![\w.])|(?<=self\.)|(?<=this\.)|(?<=\.\.\.))({_NAME})(?!\s*=[^=>])")
_ASSIGNED = re.compile(
    rf"""({_NAMES})(?:[ \t]*[}}\])]|\[[^\]\n]{{0,80}}\]|\.\w+|:[ \w\[\]|.]+)?[ \t]*[+.:|]?=(?![=>~])
    |\bfor(?:each|\ await)?[ (]+(?:const|let|var)?([^\n;=]{{1,80}}?)\s(?:in|of)\s
    |(?<!\w)({_NAME})\.(?:append|extend|push|add\w*|update|set\w*|attach|write\w*)\(""",
    re.VERBOSE,
)
# These get their value from what stands before them.
_BOUND = re.compile(
    rf"\bas[ \t$]+({_NAME})"
    r"|[(,]\s*(?:async\s*)?(?:function\s*)?\(?([\w ,]{1,80})\)?\s*(?:=>|\{)|do \|([\w ,]+)\|"
)
_FUNCTION = re.compile(
    rf"\b(?:def|function|sub)\s+({_NAME})\s*\(?"
    rf"|(?<!\w)({_NAME})\s*=\s*(?:async\s*)?(?:function\s*)?\((?=[^()]*\)\s*(?:=>|\{{))"
)
_CALL = re.compile(rf"(?<!def )(?<!function )(?<!\w)({_NAME})\(")
_RETURN = re.compile(r"\b(?:return|yield)\b")
_BRACKET = re.compile(r"[(\[{]|[)\]}]|;|\n(?!\s*\.)")
_NO_NAMES = frozenset(
    ("self", "this", "const", "let", "var", "await", "async", "new", "in", "for", "if", "_")
)
_LONGEST = 4000
_MOST_READINGS = 12


class Flow:
    def __init__(self, skeleton: str) -> None:
        self._code = skeleton
        self._whole, self._left = (0, len(skeleton)), _MOST_READINGS * (len(skeleton) + _LONGEST)
        self._functions = list(_FUNCTION.finditer(skeleton))
        self._starts = [found.start() for found in self._functions]
        self._origins: dict[str, dict[int, list[Span]]] = defaultdict(lambda: defaultdict(list))
        for listed, scope, span in (*self._assignments(), *self._through_functions()):
            for name in set(re.findall(_NAME, listed)) - _NO_NAMES:
                self._origins[name][scope].append(span)

    def rest(self, start: int) -> Span:
        """From here to the end of the statement, or of the brackets around it."""
        if self._left < 0:
            return self._whole
        depth, is_inside = 0, self._code[start - 1] == "("
        for mark in _BRACKET.finditer(self._code, start, start + _LONGEST):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if depth < 0 or (depth == 0 and mark[0] in ";\n" and not is_inside):
                return self._spend(start, mark.start())
        return self._spend(start, min(start + _LONGEST, len(self._code)))

    def line_to(self, end: int) -> Span:
        start = max(end - _LONGEST, 0)
        breaks = (self._code.rfind(mark, start, end) + 1 for mark in "\n;")
        return self._spend(max(start, *breaks), end)

    def _spend(self, start: int, end: int) -> Span:
        """Pieces can overlap without end. Past a limit, anything in the code may feed anything."""
        self._left -= end - start
        return self._whole if self._left < 0 else (start, end)

    def feeding(self, spans: Iterable[Span]) -> set[Span]:
        """These pieces of the code, and all those whose results can reach them."""
        found: set[Span] = set()
        followed: set[tuple[str, int]] = set()
        waiting = list(spans)
        while waiting:
            if waiting[-1] == self._whole:
                return {self._whole}
            found.add(span := waiting.pop())
            for name in self._origins.keys() & _USED.findall(self._code, *span):
                by_scope, own = self._origins[name], self._scope(span[0])
                for scope in [own] if own in by_scope else by_scope:
                    waiting += () if (name, scope) in followed else by_scope[scope]
                    followed.add((name, scope))
        return found

    def _scope(self, position: int) -> int:
        """How many functions start before it."""
        return bisect_left(self._starts, position)

    def _assignments(self) -> Iterator[tuple[str, int, Span]]:
        for found in _ASSIGNED.finditer(self._code):
            yield found[1] or found[2] or found[3], self._scope(found.end()), self.rest(found.end())
        for found in _BOUND.finditer(self._code):
            yield found[1] or found[2] or found[3], self._scope(found.end()), self.line_to(found.start())

    def _through_functions(self) -> Iterator[tuple[str, int, Span]]:
        """Arguments feed a function's parameters, and what it returns feeds its name."""
        names = ["", *(found[1] or found[2] for found in self._functions)]
        for found in _RETURN.finditer(self._code):
            yield names[self._scope(found.start())], -1, self.rest(found.end())
        scopes = {name: scope for scope, name in enumerate(names)}
        for call in _CALL.finditer(self._code):
            if scope := scopes.get(call[1]):
                parameters = self._code[slice(*self.rest(self._functions[scope - 1].end()))][:_LONGEST]
                yield re.sub(r"[:=][^,]*", "", parameters), scope, self.rest(call.end())
