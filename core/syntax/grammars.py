"""Loads tree-sitter's grammars, each on first use."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

# These packages hold several grammars.
_FUNCTIONS = {"typescript": "language_typescript", "php": "language_php"}


@cache
def grammar(name: str) -> Language:
    """`name` is that of the package, without `tree_sitter_`."""
    return Language(getattr(import_module(f"tree_sitter_{name}"), _FUNCTIONS.get(name, "language"))())


def parse_as(name: str, text: str) -> Node:
    return Parser(grammar(name)).parse(text.encode(errors="replace")).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode()
