"""Quoting for the shell itself: bare, in single or double quotes, or in a heredoc."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from pii.core.restore.refusal import NotInert
from pii.core.restore.shell import escapes
from pii.core.restore.shell.escapes import MARKER, Escape
from pii.core.syntax.literals import after_backslash
from pii.core.syntax.shell.preparse import Heredoc
from pii.core.syntax.shell.tree import Source, heredoc_pieces, is_in_test, text_of

_CONTEXT = 256
_MARKER_BYTES = re.compile(MARKER.pattern.encode())
_NEEDS_NO_QUOTES = re.compile(r"(?!.*\.\.)[\w@.+:/-]+")
_ARITHMETIC = ("arithmetic_expansion", "subscript")
_SUBSHELLS = ("command_substitution", "process_substitution", "do_group")
_IN_DOUBLE_QUOTES = escapes.slashing(r'[\\"$`]')
_AFTER_BACKSLASH = escapes.only(r"[^\W_].*", "after a backslash")
_IN_BACKTICKS = escapes.only(r"[^\\`]*", "between backticks. Use `$(…)`")
# The bash 3 of macOS counts brackets and backticks even in a heredoc, to find the end of `$(…)`.
_IN_SUBSTITUTION = escapes.only(r"(?:[^()`]|\([^()`]*\))*+", "in a heredoc inside `$(…)`")


def shell_escapes(source: Source) -> Iterator[tuple[str, Escape]]:
    for name, escape in (*_in_tree(source.root), *_in_extracted(source)):
        yield name, escapes.then(escapes.no_nul, escape)


def _in_tree(root: Node) -> Iterator[tuple[str, Escape]]:
    text = root.text or b""
    for match in _MARKER_BYTES.finditer(text):
        start = root.start_byte + match.start()
        leaf = root.descendant_for_byte_range(start, start + len(match[0])) or root
        escape = _escape(leaf, text[match.end() : match.end() + 1])
        before = text[max(match.start() - _CONTEXT, 0) : match.start()].decode("latin-1")
        if after_backslash(before, len(before)) and leaf.type != "raw_string":
            escape = (
                escapes.then(escape, _AFTER_BACKSLASH) if leaf.type != "ansi_c_string" else escapes.IN_ESCAPE
            )
        yield match[0].decode(), escape


def _in_extracted(source: Source) -> Iterator[tuple[str, Escape]]:
    for extracted in source.extracted.values():
        if isinstance(extracted, Heredoc):
            yield from _in_heredoc(extracted)
        else:
            yield from ((name, _IN_BACKTICKS) for name in MARKER.findall(extracted))


def _escape(leaf: Node, following: bytes) -> Escape:
    above = list(_ancestors(leaf))
    own_shell = above[: next((index for index, node in enumerate(above) if node.type in _SUBSHELLS), None)]
    if any(node.type in _ARITHMETIC for node in own_shell):
        return escapes.number
    if leaf.type in ("variable_name", "ERROR"):
        return escapes.AS_NAME
    if any(node.type == "expansion" for node in own_shell):
        return escapes.only(r"(?!-)[\w@.+-]+", "inside `${…}`")
    if leaf.type == "comment":
        return escapes.one_line
    if leaf.type == "raw_string":
        return _in_single_quotes
    if leaf.type == "ansi_c_string":
        return escapes.slashing(r"[\\']")
    if leaf.type in ("string", "string_content"):
        return _IN_DOUBLE_QUOTES
    if leaf.type not in ("word", "number") and re.search("['\"]", text_of(leaf)):
        return escapes.plain
    # A dot is special in a pattern, and digits before `>` name a file descriptor.
    return _quoted if leaf.type != "word" or is_in_test(leaf) or following in (b"<", b">") else _bare


def _ancestors(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _in_single_quotes(value: str) -> str:
    return value.replace("'", "'\\''")


def _quoted(value: str) -> str:
    return f"'{_in_single_quotes(value)}'"


def _bare(value: str) -> str:
    return value if _NEEDS_NO_QUOTES.fullmatch(value) else _quoted(value)


def _in_heredoc(heredoc: Heredoc) -> Iterator[tuple[str, Escape]]:
    if not MARKER.search(heredoc.body):
        return
    pieces = heredoc_pieces(heredoc.body) if heredoc.expands else ()
    in_expansions = {name for piece, expands in pieces if expands for name in MARKER.findall(piece)}
    for line in heredoc.body.split("\n"):
        # The line can turn into the delimiter only if each piece of it is a part of the delimiter.
        could_end = all(piece.strip() in heredoc.delimiter for piece in MARKER.split(line))
        for match in MARKER.finditer(line):
            steps: list[Escape] = [partial(_within, heredoc, could_end)]
            if match[0] in in_expansions:
                steps.append(escapes.never("inside an expansion in a heredoc. Quote the heredoc's delimiter"))
            if heredoc.expands and after_backslash(line, match.start()):
                steps.append(_AFTER_BACKSLASH)
            yield match[0], escapes.then(*steps)


def _within(heredoc: Heredoc, could_end: bool, value: str) -> str:
    lines = value.split("\n")
    if (could_end or lines[1:]) and any(line.strip() in heredoc.delimiter for line in lines if line):
        raise NotInert("in a heredoc that it could end. Choose another delimiter")
    if heredoc.strips_tabs and "\t" in value:
        raise NotInert("in a heredoc that drops tabs")
    value = _IN_SUBSTITUTION(value) if heredoc.in_substitution else value
    return escapes.slashing(r"[\\$`]")(value) if heredoc.expands else value
