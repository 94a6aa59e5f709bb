"""Bash's grammar, by tree-sitter, and the few corners where that grammar stops short."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_HEREDOC_SPECIAL = re.compile(r"\\[\\$`\n]|\$\w+|\$\{[^{}`(]*\}|`(?:[^`\\]|\\.)*`|\$[({]", re.DOTALL)
_MOST_CLOSING_BRACKETS = 64


class Unparsable(Exception):
    """The command is not valid bash, or is past a limit."""


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def decode(source: bytes) -> str:
    return source.decode(errors="surrogatepass")


def text_of(node: Node) -> str:
    return decode(node.text or b"")


def _tree(source: str) -> Node:
    return Parser(_language()).parse(encode(source + "\n")).root_node


def parse(source: str) -> Node:
    root = _tree(source)
    if root.has_error or "\0" in source:
        raise Unparsable
    return root


def child(node: Node, kind: str) -> Node | None:
    return next((found for found in node.children if found.type == kind), None)


def heredoc_expands(redirect: Node) -> bool:
    start = child(redirect, "heredoc_start")
    return start is not None and not re.search(r"""['"\\]""", text_of(start))


def heredoc_pieces(body: str) -> Iterator[tuple[str, bool]]:
    """An unquoted heredoc's text, each piece with whether it is an expansion.

    The grammar overlooks backticks there, and expansions that follow an indent.
    """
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
        if not _tree(f'x "{body[start:end]}"').has_error:
            return end
    raise Unparsable
