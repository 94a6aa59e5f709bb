"""Quoting for the shell itself: bare, in single or double quotes, or in a heredoc."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from pii.core.guard.literals import after_backslash
from pii.core.guard.shell import escapes
from pii.core.guard.shell.escapes import MARKER, Escape, NotInert
from pii.core.guard.shell.syntax import child, decode, heredoc_expands, heredoc_pieces, text_of

_MARKER_BYTES = re.compile(MARKER.pattern.encode())
_NEEDS_NO_QUOTES = re.compile(r"(?!.*\.\.)[\w@.+:/-]+")
_ARITHMETIC = ("arithmetic_expansion", "subscript", "c_style_for_statement")
_SUBSHELLS = ("command_substitution", "process_substitution", "do_group")
_IN_DOUBLE_QUOTES = escapes.slashing(r'[\\"$`]')
_NO_NUL = escapes.only("[^\0]*", "in a command, which cannot hold a NUL")
_AFTER_BACKSLASH = escapes.only(r"[^\W_].*", "after a backslash")


def shell_escapes(root: Node) -> Iterator[tuple[str, Escape]]:
    source = root.text or b""
    heredocs: dict[int, _Heredoc] = {}
    for match in _MARKER_BYTES.finditer(source):
        start = root.start_byte + match.start()
        leaf = root.descendant_for_byte_range(start, start + len(match[0])) or root
        name, before = match[0].decode(), source[max(match.start() - 64, 0) : match.start()].decode("latin-1")
        escape = _escape(name, leaf, source[match.end() : match.end() + 1], heredocs)
        # Inside single quotes a backslash is an ordinary character.
        if after_backslash(before, len(before)) and leaf.type != "raw_string":
            escape = escapes.then(
                escape, _AFTER_BACKSLASH if leaf.type != "ansi_c_string" else escapes.never("there")
            )
        if re.search(r"(?<!\\)\$\w*\Z", before) and leaf.type in ("word", "string_content", "string"):
            escape = escapes.never("after a `$`")
        yield name, escapes.then(_NO_NUL, escape)


def _escape(name: str, leaf: Node, following: bytes, heredocs: dict[int, "_Heredoc"]) -> Escape:
    above = list(_ancestors(leaf))
    if body := next((node for node in reversed(above) if node.type == "heredoc_body"), None):
        if body.id not in heredocs:
            heredocs[body.id] = _Heredoc(body)
        heredoc = heredocs[body.id].escape(name)
        return escapes.then(heredoc, _IN_BACKTICKS) if _in_backticks(_ancestors(body)) else heredoc
    if _in_backticks(iter(above)):
        return _IN_BACKTICKS
    own_shell = above[: next((index for index, node in enumerate(above) if node.type in _SUBSHELLS), None)]
    if any(node.type in _ARITHMETIC or _starts(node, "((") for node in own_shell):
        return escapes.number
    if leaf.type in ("variable_name", "heredoc_start", "heredoc_end", "ERROR"):
        return escapes.never("as a name. Write the placeholder without a `$`")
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
    return _quoted if leaf.type != "word" or following in (b"<", b">") else _bare


_IN_BACKTICKS = escapes.only(r"[^\\`]*", "between backticks. Use `$(…)`")


def _ancestors(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _starts(node: Node, token: str) -> bool:
    first = node.child(0) if node.child_count else None
    return first is not None and first.type == token


def _in_backticks(nodes: Iterator[Node]) -> bool:
    return any(_starts(node, "`") for node in nodes)


def _in_single_quotes(value: str) -> str:
    return value.replace("'", "'\\''")


def _quoted(value: str) -> str:
    return f"'{_in_single_quotes(value)}'"


def _bare(value: str) -> str:
    return value if _NEEDS_NO_QUOTES.fullmatch(value) else _quoted(value)


class _Heredoc:
    def __init__(self, body: Node) -> None:
        redirect = body.parent
        assert redirect
        self._delimiter = text_of(child(redirect, "heredoc_end") or body).strip()
        self._expands = heredoc_expands(redirect)
        self._strips_tabs = child(redirect, "<<-") is not None
        text = decode(body.text or b"")
        pieces = heredoc_pieces(text) if self._expands else ()
        self._in_expansions = {name for piece, expands in pieces if expands for name in MARKER.findall(piece)}
        self._lines = {name: line for line in text.split("\n") for name in MARKER.findall(line)}

    def escape(self, name: str) -> Escape:
        if name in self._in_expansions:
            return escapes.never("inside an expansion in a heredoc. Quote the heredoc's delimiter")

        def escape(value: str) -> str:
            line = self._lines[name]
            short = len(line) <= len(name) + len(self._delimiter) + 64 or "\n" in value
            lines = MARKER.sub("", line.replace(name, value)).split("\n") if short else []
            if value in self._delimiter or any(part.strip().startswith(self._delimiter) for part in lines):
                raise NotInert("in a heredoc that it could end. Choose another delimiter")
            if self._strips_tabs and "\t" in value:
                raise NotInert("in a heredoc that drops tabs")
            return escapes.slashing(r"[\\$`]")(value) if self._expands else value

        return escape
