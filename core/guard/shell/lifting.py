"""Rewrites the corners of bash that tree-sitter's grammar rejects, or misreads in silence.

It loses commands after a pipeline of three, between two pairs of backticks and on a line that starts with
a backslash, and rejects most heredocs that share their line. So heredocs and backticks are lifted out, each
leaving a name behind, and the rest is respelled. The result is only ever parsed, never run.
"""

import re
from dataclasses import dataclass

RESERVED = "__pii_"
HERE_STRING = f"{RESERVED}here_string_"

_ANYWHERE = r"""(?P<joined>\\\n)|\\.|(?P<backticks>`(?:[^`\\]|\\.)*+`)|\$\$|(?P<open>\$\(\(|\$\(|\$\{|")"""
_SINGLE_QUOTED = r"""\$'(?:[^'\\]|\\.)*+'|'[^']*'"""
_DOLLAR = r"""(?P<dollar>\$(?![\w@*#?!$\['"-]))"""
_WORD_START = r"(?<![^\s;&|(])"
_HEREDOC = r"""<<(?P<tabs>-?)[ \t]*(?P<delimiter>(?:'[^']*'|"[^"]*"|\\.|[^\s;&|<>()'"\\])++)"""
_CODE = re.compile(
    rf"""{_SINGLE_QUOTED}|{_ANYWHERE}|{_DOLLAR}|(?P<comment>{_WORD_START}\#[^\n]*)|(?P<group>\(\(|=?\()|(?P<close>\))
    |(?P<string><<<[ \t]*)|{_HEREDOC}|(?P<both><>)|(?P<newline>\n)|(?P<test>{_WORD_START}\[(?=\s))
    |(?P<timed>{_WORD_START}time\s+(?=[{{(]|for\s|while\s))""",
    re.VERBOSE | re.DOTALL,
)
_ARITHMETIC = re.compile(rf"{_ANYWHERE}|(?P<inner>\()|(?P<close>\))|(?P<base>\b\d+\#)", re.DOTALL)
_TOKENS = {
    **dict.fromkeys(("", "(", "=(", "$("), _CODE),
    "((": _ARITHMETIC,
    '"': re.compile(rf'(?P<close>")|{_ANYWHERE}|{_DOLLAR}', re.DOTALL),
    "${": re.compile(rf"(?P<close>\}})|{_SINGLE_QUOTED}|{_ANYWHERE}", re.DOTALL),
}
_UNFINISHED = re.compile(
    r"(?:\A|(?<!\\)[|&;({]|(?<!=)\(\s*\)"
    r"|(?<![^\s;])(?:do|then|else|elif|if|in|while|until|(?:case|function) \S+))\Z"
)
_TAIL = 80
_RESPELLED = {
    "joined": "",
    "timed": "",
    "base": "",
    "dollar": "\\$",
    "both": ">",
    "test": "\\[",
    "string": f"<{HERE_STRING}",
}


@dataclass(frozen=True, repr=False)
class Heredoc:
    body: str
    delimiter: str
    expands: bool
    strips_tabs: bool
    in_substitution: bool


Lifted = dict[str, Heredoc | str]
"""By the name left in their place: heredocs, and what stood between backticks."""


class Lifter:
    def __init__(self, source: str, first_number: int) -> None:
        self.lifted: Lifted = {}
        self._source = source
        self._number = first_number
        self._position = 0
        self._open = [""]
        self._pieces: list[str] = []
        self._tail = ""
        self._waiting: list[tuple[str, re.Match[str]]] = []

    def respelled(self) -> str:
        while token := _TOKENS[self._open[-1]].search(self._source, self._position):
            self._write(self._source[self._position : token.start()])
            self._position = token.end()
            if token.lastgroup in ("comment", "newline"):
                self._end_command()
            self._write(self._respell(token))
            if token.lastgroup == "comment":
                self._tail = ""
        return "".join([*self._pieces, self._source[self._position :]])

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._tail = (self._tail + text)[-_TAIL:]

    def _end_command(self) -> None:
        """The grammar can overlook a line break, but not a semicolon."""
        if self._open[-1] != "=(" and not _UNFINISHED.search(self._tail.rstrip()):
            self._write(" ; ")

    def _respell(self, token: re.Match[str]) -> str:
        kind, text = token.lastgroup or "", token[0]
        if kind in ("open", "group", "inner"):
            self._open += ["((", "(("] if text.endswith("((") else ["((" if kind == "inner" else text]
        elif kind == "close" and len(self._open) > 1:
            self._open.pop()
        elif kind == "close":
            # It ends a pattern of `case`, and a command is still to come.
            self._pieces.append(text)
            self._tail = ""
            return ""
        elif kind == "backticks":
            self.lifted[name := self._name()] = text[1:-1]
            return f"$({name})"
        elif kind == "delimiter":
            self._waiting.append((name := self._name(), token))
            return f"<{name}"
        elif kind == "newline":
            for name, opening in self._waiting:
                self.lifted[name] = self._heredoc(opening)
            self._waiting.clear()
            return "\n "
        return _RESPELLED.get(kind, text)

    def _name(self) -> str:
        self._number += 1
        return f"{RESERVED}{self._number}"

    def _heredoc(self, opening: re.Match[str]) -> Heredoc:
        delimiter = re.sub(r"""['"\\]""", "", opening["delimiter"])
        indent, nested = r"\t*" if opening["tabs"] else "", "$(" in self._open
        ending = r"(?:\n|\Z|(?=\)))" if nested else r"(?:\n|\Z)"
        last = re.compile(rf"(?m)^{indent}{re.escape(delimiter)}{ending}|\Z").search(
            self._source, self._position
        )
        assert last
        body, self._position = self._source[self._position : last.start()], last.end()
        return Heredoc(body, delimiter, delimiter == opening["delimiter"], bool(indent), nested)
