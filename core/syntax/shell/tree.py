"""Parses bash with tree-sitter."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from tree_sitter import Node

from pii.core.syntax.grammars import parse_as
from pii.core.syntax.grammars import text_of as text_of
from pii.core.syntax.shell.command import Unparsable
from pii.core.syntax.shell.preparse import RESERVED, TEST, Extracted, Preparser

_HEREDOC_SPECIAL = re.compile(r"\\[\\$`\n]|\$\w+|\$\{[^{}`('\"]*\}|`(?:[^`\\]|\\.)*`|\$[({]", re.DOTALL)
_MOST_CLOSING_BRACKETS = 64


@dataclass(frozen=True, repr=False)
class Source:
    root: Node
    extracted: Extracted


def parse(text: str, already_lifted: int = 0) -> Source:
    preparser = Preparser(text + "\n", already_lifted)
    root = parse_as("bash", preparser.respelled())
    if root.has_error or "\0" in text or RESERVED in text:
        raise Unparsable
    return Source(root, preparser.extracted)


def child(node: Node, kind: str) -> Node | None:
    return next((found for found in node.children if found.type == kind), None)


def is_in_test(node: Node) -> bool:
    """Whether the word is an operand of `[[ … ]]`, which is neither split nor matched against files."""
    while node.parent and node.type != "command":
        node = node.parent
    name = node.child_by_field_name("name")
    return name is not None and text_of(name) == TEST


def heredoc_pieces(body: str) -> Iterator[tuple[str, bool]]:
    """An unquoted heredoc's text, each piece with whether it is an expansion."""
    done = 0
    while special := _HEREDOC_SPECIAL.search(body, done):
        yield body[done : special.start()], False
        done = _closing(body, special.start()) if special[0] in ("$(", "${") else special.end()
        piece = body[special.start() : done]
        yield (piece[1:].strip("\n"), False) if piece[0] == "\\" else (piece, True)
    yield body[done:], False


def _closing(body: str, start: int) -> int:
    end = start
    for _ in range(_MOST_CLOSING_BRACKETS):
        end = body.find(")" if body[start + 1] == "(" else "}", end) + 1
        if not end:
            break
        with suppress(Unparsable):
            parse(f'x "{body[start:end]}"')
            return end
    raise Unparsable
