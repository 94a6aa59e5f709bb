"""Finds the string, field or comment in which a part of a text stands."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from tree_sitter import Node

from pii.core.syntax.formats import Format, Style
from pii.core.syntax.grammars import parse_as

CODE = Style(forbids=r"\A(?!(?!0\d+\Z)\w+\Z|-?\d+\.\d+\Z).+")
"""Outside any string, a value can only be a number or a part of a name."""
UNKNOWN = Style(unknown=".+")
PROSE = Style()
LARGEST_TEXT = 4 * 2**20
_QUOTED_OR_BARE = re.compile(
    r"""(?:[\w@$:]*#*(?P<quote>"{3,}|'''|["'`]))?(?P<text>.*)(?(quote)(?P=quote)#*\w*)""", re.DOTALL
)
_PATH_LENGTH = 6
_LEAD = 120


class Spot(NamedTuple):
    style: Style
    start: int
    end: int
    content: tuple[int, int]
    closing: str = ""
    """The quote that ends it."""
    delimiter: str = ""
    """The word that ends a heredoc."""
    holds: str = ""
    """The format that it names for its content, as a fence in Markdown does."""


class Spots:
    def __init__(self, format: Format, text: str) -> None:
        self._format = format
        self._hidden = [found.span() for found in re.finditer(format.hides[0], text)] if format.hides else []
        if self._hidden:
            text = re.sub(format.hides[0], lambda found: format.hides[1] * len(found[0]), text)
        self._text = text
        self._by_node: dict[int, Spot | None] = {}

    def at(self, start: int, end: int) -> Spot:
        unknown = Spot(UNKNOWN, start, end, (start, end))
        index = bisect_right(self._hidden, (start, len(self._text)))
        if index and end <= self._hidden[index - 1][1] and self._hidden[index - 1] != (start, end):
            return unknown
        if not (self._format.grammar or self._format.lexer):
            spot = self._among_tokens(start)
        elif len(self._text) > LARGEST_TEXT or (self._format.grammar and start > self._first_stray_quote):
            return unknown
        else:
            spot = self._in_tree(start, end) if self._format.grammar else self._among_tokens(start)
        if spot and spot.content[0] <= start and end <= spot.content[1]:
            return spot
        rest = CODE if self._format.is_program else PROSE if self._format.is_prose else UNKNOWN
        return unknown._replace(style=rest)

    def lead(self, start: int) -> str:
        return self._text[max(start - _LEAD, 0) : start]

    def _styled(self, path: str, start: int, end: int) -> Spot | None:
        for style in self._format.styles:
            if not re.search(rf"(?:\A|/)(?:{style.node})\Z", path):
                continue
            shape = re.compile(style.pattern, re.DOTALL) if style.pattern else _QUOTED_OR_BARE
            opens = re.compile(style.opens).match(self._text, start, end)
            if opens and re.search(rf"(?:{style.after})\Z", self.lead(start)):
                return (found := shape.fullmatch(self._text, start, end)) and _spot(style, found)
        return None

    @cached_property
    def _root(self) -> Node:
        # With a letter for every character past ASCII, a node's offsets are those of the text.
        return parse_as(self._format.grammar, re.sub("[^\x01-\x7f]", "x", self._text.replace("\ufeff", " ")))

    @cached_property
    def _first_stray_quote(self) -> int:
        """A grammar reads on past an error, but after a quote that it could not pair it only guesses."""
        first, waiting = len(self._text), [self._root]
        while waiting:
            node = waiting.pop()
            for child in node.children if node.has_error else ():
                if (node.is_error or child.is_missing) and not child.is_named and child.type[-1] in "'\"`":
                    first = min(first, node.start_byte if child.is_missing else child.start_byte)
                waiting.append(child)
        return first

    def _in_tree(self, start: int, end: int) -> Spot | None:
        nodes, leaf = [self._root], self._root.descendant_for_byte_range(start, end) or self._root
        while nodes[-1] != leaf and (child := nodes[-1].child_with_descendant(leaf)):
            nodes.append(child)
        for depth, node in reversed(list(enumerate(nodes, 1))):
            if node.type in self._format.code.split():
                break
            if node.id not in self._by_node:
                path = "/".join(above.type for above in nodes[max(depth - _PATH_LENGTH, 0) : depth])
                self._by_node[node.id] = self._styled(path, node.start_byte, node.end_byte)
            if spot := self._by_node[node.id]:
                return spot
        return None

    def _among_tokens(self, start: int) -> Spot | None:
        index = bisect_right(self._tokens, start, key=lambda spot: spot.start)
        return self._tokens[index - 1] if index else None

    @cached_property
    def _tokens(self) -> list[Spot]:
        if not self._format.lexer:
            return list(self._by_patterns())
        runs = (list(run) for kind, run in groupby(self._lexed(), key=lambda token: token[0]) if kind)
        return [spot for run in runs if (spot := self._styled(run[0][0], run[0][1], run[-1][2]))]

    def _lexed(self) -> Iterator[tuple[str, int, int]]:
        """What a string interpolates counts as part of it. A style's `unknown` marks such parts."""
        from pygments.lexers import get_lexer_by_name  # Late, since few files need it.

        depth, previous = 0, ""
        for start, kind, text in get_lexer_by_name(self._format.lexer).get_tokens_unprocessed(self._text):
            token = str(kind)
            depth += text.endswith("{") - (text == "}") if depth or "Interpol" in token else 0
            is_string = "String" in token or depth or previous == "$"
            previous = text if "Interpol" in token else ""
            yield "string" if is_string else "comment" if "Comment" in token else "", start, start + len(text)

    def _by_patterns(self) -> Iterator[Spot]:
        done = 0
        upcoming = {
            style: re.compile(style.pattern, re.S | re.M).search(self._text) for style in self._format.styles
        }
        while waiting := [(style, found) for style, found in upcoming.items() if found]:
            style, found = min(waiting, key=lambda pair: pair[1].start())
            if found.start() >= done:
                yield _spot(style, found)
                done = found.end()
            upcoming[style] = found.re.search(self._text, done)


def _spot(style: Style, found: re.Match[str]) -> Spot:
    """What a pattern matches before its group `all` only leads up to the spot."""
    groups = found.groupdict()
    whole = found.span("all" if "all" in groups else 0)
    content = found.span("text") if "text" in groups else whole
    quote, delimiter, holds = (groups.get(name) or "" for name in ("quote", "delimiter", "holds"))
    return Spot(style, *whole, content, quote[:1], delimiter, holds)
