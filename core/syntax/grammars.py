"""Loads tree-sitter's grammars, each on first use."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from tree_sitter import Language, Node, Parser

# These packages hold several grammars.
_PACKAGES = {"typescript": "typescript", "tsx": "typescript", "php": "php", "php_only": "php", "xml": "xml"}


@cache
def grammar(name: str) -> Language:
    package = import_module(f"tree_sitter_{_PACKAGES.get(name, name)}")
    return Language(getattr(package, f"language_{name}" if name in _PACKAGES else "language")())


@cache
def has_grammar(name: str) -> bool:
    """Perl's has no build for Intel Macs."""
    return bool(find_spec(f"tree_sitter_{_PACKAGES.get(name, name)}"))


def parse_as(name: str, text: str) -> Node:
    return Parser(grammar(name)).parse(text.encode(errors="replace")).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode()
