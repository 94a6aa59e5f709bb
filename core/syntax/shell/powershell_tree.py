"""Parses PowerShell with tree-sitter.

The grammar knows statements and expressions, but misreads the words of a command, such as `--name=a`, `a,b`
and `$env:HOME\\a`, and knows no curly quotes. So each word, string and variable is taken out first, and
leaves a number behind. The result is only ever parsed, never run.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from pii.core.syntax.grammars import parse_as
from pii.core.syntax.shell.command import Unparsable

SINGLE, DOUBLE = "'‘’‚‛", '"“”„'
REDIRECT = r"[\d*]?>>?(?:&\d)?|<"

_DEEPEST_BRACKETS = 16
# PowerShell finds the end of `$(…)` in a string by counting brackets, whatever quotes they stand in.
_CODE = r"\$" + r"\((?:[^()]++|" * _DEEPEST_BRACKETS + "(?!)" + r")*+\)" * _DEEPEST_BRACKETS
_VARIABLE = r"\$(?:\{[^}]{,200}\}|[$?^]|\w[\w?]*+(?::\w[\w?]*+)?)"
_HERE_STRING = rf"""@[{SINGLE}][ \t]*\r?\n(?P<single_here>.*?)\r?\n?(?<=\n)[{SINGLE}]@
    |@[{DOUBLE}][ \t]*\r?\n(?P<double_here>(?>{_CODE}|`[^\r\n]|(?!\$\().)*?)\r?\n?(?<=\n)[{DOUBLE}]@"""
_STRING = rf"""[{SINGLE}](?P<single>(?:[^{SINGLE}]++|[{SINGLE}]{{2}})*+)[{SINGLE}]
    |[{DOUBLE}](?P<double>(?:{_CODE}|`.|[{DOUBLE}]{{2}}|(?!\$\()[^{DOUBLE}`])*+)[{DOUBLE}]"""
_ANY_STRING = re.sub(r"\?P<\w+>", "?:", f"{_HERE_STRING}|{_STRING}")
_EXPANSION = rf"(?P<code>{_CODE})|(?P<variable>{_VARIABLE})|`(?P<escape>u\{{[0-9a-fA-F]{{1,5}}\}}|.)"
_COMMENT = r"<\#.*?(?:\#>|\Z)|\#[^\r\n]*"
_GAP = rf"(?:\s|{_COMMENT})*+"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.DOTALL | re.VERBOSE)


_IN_WORD = _pattern(rf"\A(?:{_HERE_STRING})|{_STRING}|{_EXPANSION}|(?P<text>.[^$`{SINGLE}{DOUBLE}]*)")
_IN_STRING = _pattern(rf"{_EXPANSION}|(?P<text>.[^$`]*)")
_BLANK = _pattern(rf"(?:[^\S\r\n]|`\r?\n|`[^\S\r\n]|{_COMMENT})++")
_SEPARATOR = _pattern(rf"{_GAP}(?P<chain>\|\|?|&&){_GAP}|[;\r\n]{_GAP}")
_OPENER, _CLOSER = _pattern(r"[$@]?\(|@?\{"), _pattern(r"[)}]|\Z")
_CALL = _pattern(rf"&|\.(?=[\s$({{{SINGLE}{DOUBLE}])")
_KEYWORD = _pattern(
    r"""(?i)(?P<flow>return|throw|exit)(?![\w.-])|(?:break|continue|class|enum)(?![\w.-])
    |(?:function|filter)\s+(?:\w+:)?[\w.-]+
    |(?:if|elseif|foreach|for|while|until|switch(?:\s+-\w+)*|(?P<param>param))\s*(?=\()
    |(?:else|do|try|catch|finally|trap|begin|process|end)\s*(?=[\[{])"""
)
_STARTS_EXPRESSION = _pattern(
    rf"[-+!,$@(\[{{{SINGLE}{DOUBLE}]|(?i:0x[\da-f]+|[\d.]*\d(?:[kmgt]b)?)(?![\w\\])"
)
_LITERAL = _pattern(rf"{_ANY_STRING}|{_VARIABLE}")
_WITH_MEMBER = _pattern(rf"(?>{_LITERAL.pattern})(?=(?:\.|::)\w|\[)")
_MEMBER = _pattern(r"(?:\.|::)\w+")
_WORD = _pattern(
    rf"""--%(?!\S)(?:"[^"\r\n]*"|(?!&&)[^|\r\n])*|{REDIRECT}|[-–—]\w+:|{_ANY_STRING}
    |(?!@[{SINGLE}{DOUBLE}])(?:{_STRING}|{_CODE}|\$\{{[^}}]{{,200}}\}}|`[^\r\n]|[^\s;|&,(){{}}`{SINGLE}{DOUBLE}])++"""
)
_AFTER_BLOCK = _pattern(
    rf"""(?i){_GAP}(?=(?P<clause>else(?:if)?|catch|finally|until)\b)|[ \t]*(?=[\w&${{{SINGLE}{DOUBLE}])"""
)
_COMMA = _pattern(f",{_GAP}")
# The grammar lacks `?:`, `??` and `?.`. Any operator will do, since the result counts as unknown.
_IN_EXPRESSION = _pattern(
    rf"""(?P<assigns>[-+*/%]?=|in\s){_GAP}|(?P<newer>\?\?=?|\?(?![.\[])|:(?!:)){_GAP}|(?P<redirect>(?={REDIRECT}))
    |\+\+|--|::|(?P<operator>-[a-zA-Z]+[ ]?|[-+*/%,.]){_GAP}|\w+|[^{SINGLE}{DOUBLE}\]@$]"""
)
# What else the grammar lacks or misreads, and something that it reads alike.
_INSTEAD = {
    r"\$\(\s*\)": "@()",
    r"(?<!@)\{[\s;]*\}": "{0}",
    r"\?\.": ".",
    r"(?i)(?<![\w.])(?:begin|process|end) (?=\{)": "if (0) ",
    r"(?i)\.foreach\(": ".where(",
    r"(?i)\benum \s*\w+\s*\{[^{}]*\}": "0",
    r"(?i)(?<=function )\w+:": "",
    r"(?i)(?<=\d)[kmgt]b\b": "",
    r"(?<=\d)(\.\.|[-+*/%](?![-+=a-zA-Z]))": r" \1 ",
}


class Word(NamedTuple):
    text: str
    """As written. Empty where it only leads up to an expression in brackets."""
    gap: str
    """What parts it from the argument before: a blank, a comma, or nothing."""


@dataclass(frozen=True, repr=False)
class PowerShellSource:
    text: str
    root: Node
    words: list[Word]
    """The tree has `w0` or `$w0` for the first."""
    within: str
    """What reads the text first: `string` for the inside of `"$(…)"`, `cmd`, or nothing."""


def parse(text: str, within: str = "") -> PowerShellSource:
    respeller = _Respeller(text)
    root = parse_as("powershell", respeller.respelled())
    if root.has_error or "\0" in text:
        raise Unparsable
    return PowerShellSource(text, root, respeller.words, within)


def pieces(word: str, quoting: str = "bare") -> Iterator[tuple[str, str]]:
    """Each part with its kind: `code`, `variable`, `escape`, or the quoting in which its text stands."""
    if word.startswith("--%") and quoting == "bare":
        yield "unparsed", word
        return
    for found in (_IN_WORD if quoting == "bare" else _IN_STRING).finditer(word):
        kind = found.lastgroup or ""
        if kind.startswith("double"):
            yield from pieces(found[kind], kind)
        elif kind == "code" and quoting != "double_here":
            yield kind, re.sub(f"[`{DOUBLE}]([{DOUBLE}])", r"\1", found[kind])
        else:
            yield quoting if kind == "text" else kind, found[kind]


_Mode = Callable[[], None]


class _Respeller:
    """`_mode` takes the next token as the start of a statement, in a command, or in an expression."""

    def __init__(self, source: str) -> None:
        self.words: list[Word] = []
        self._source, self._position = source, 0
        self._pieces: list[str] = []
        self._mode: _Mode = self._start

    def respelled(self) -> str:
        self._statements(self._start, "\n")
        if self._position < len(self._source):
            raise Unparsable
        text = "".join(self._pieces) + "\n;"
        for misread, instead in _INSTEAD.items():
            text = re.sub(misread, instead, text)
        return text

    def _sees(self, shape: re.Pattern[str]) -> re.Match[str] | None:
        return shape.match(self._source, self._position)

    def _take(self, shape: re.Pattern[str]) -> re.Match[str] | None:
        found = self._sees(shape)
        self._position = found.end() if found else self._position
        return found

    def _statements(self, first: _Mode, line_break: str, closer: re.Pattern[str] = _CLOSER) -> None:
        self._mode = first
        while not self._sees(closer):
            if found := self._take(_SEPARATOR):
                self._pieces.append(found["chain"] or (";" if found[0][0] == ";" else line_break))
                self._mode = self._start if found["chain"] else first
            elif self._take(_BLANK):
                self._pieces.append(" ")
            else:
                self._mode()

    def _brackets(self) -> bool:
        """Takes any pair of brackets that opens here. A key, index or method's argument is no command."""
        after_name = self._source[self._position - 1 : self._position].isalnum()
        if not (found := self._take(re.compile(r"[$@]?\(|@?\{|\["))):
            return False
        outer, opener = self._mode, found[0]
        is_call = opener == "(" and after_name and outer == self._expression
        closing = {"(": ")", "{": "}", "[": "]"}[opener[-1]]
        # The grammar wants brackets around the block in `.Where{…}`.
        is_argument = opener == "{" and self._pieces[-2:-1] == ["."]
        self._pieces.append("(" * is_argument + opener)
        self._statements(
            self._expression if is_call or opener in ("@{", "[") else self._start,
            " " if opener in "([" else "\n",
            re.compile(r"[\])}]|\Z") if opener == "[" else _CLOSER,
        )
        if not self._take(re.compile(re.escape(closing))):
            raise Unparsable
        self._pieces.append(closing + ")" * is_argument)
        self._mode = outer
        return True

    def _lift(self, text: str, prefix: str, gap: str = " ") -> None:
        ending = " " if self._source[self._position : self._position + 1].isalnum() else ""
        self._pieces.append(f"{prefix}w{len(self.words)}{ending}")
        self.words.append(Word(text, gap))

    def _start(self) -> None:
        if found := self._take(_KEYWORD):
            self._pieces.append(found[0].strip() + " ")
            if self._source.startswith("(", self._position):
                self._brackets()
            self._pieces.append(";" if found["param"] else "")
            self._mode = self._start if found["flow"] or found["param"] else self._expression
        elif self._take(_CALL):
            self._lift("&", " ")
            self._mode = self._command
        else:
            self._mode = self._expression if self._sees(_STARTS_EXPRESSION) else self._command

    def _command(self) -> None:
        before = self._source[self._position - 1 : self._position]
        gap = "," if self._take(_COMMA) else " " if before.isspace() else ""
        if self._source.startswith("&", self._position):
            self._position, self._mode = self._position + 1, self._start
            self._pieces.append(";")
        elif self._source.startswith("{", self._position):
            self._pieces.append(" ")
            self._brackets()
        elif self._sees(_OPENER) or self._sees(_WITH_MEMBER):
            self._lift("", " ", gap)
            self._operand()
        elif found := self._take(_WORD):
            self._lift(found[0], " ", gap)
        else:
            raise Unparsable

    def _operand(self) -> None:
        """An expression among a command's words, which ends with its last member or index."""
        self._pieces.append(" (")
        self._mode = self._start
        if not self._brackets():
            self._expression()
        self._mode = self._expression
        while (member := self._take(_MEMBER)) or self._source.startswith("[", self._position):
            self._pieces.append(member[0] if member else "")
            if self._source.startswith("(" if member else "[", self._position):
                self._brackets()
        self._pieces.append(")")
        self._mode = self._command

    def _expression(self) -> None:
        if found := self._take(_LITERAL):
            self._lift(found[0], "$")
        elif self._brackets():
            if self._pieces[-1] == "}" and (found := self._take(_AFTER_BLOCK)):
                self._pieces.append(" " if found["clause"] else "\n")
                self._mode = self._start
        elif not (found := self._take(_IN_EXPRESSION)):
            raise Unparsable
        elif found.lastgroup == "redirect":
            self._pieces.append("|")
            self._mode = self._command
        else:
            self._pieces.append(" -eq " if found["newer"] else found[found.lastgroup or 0])
            self._mode = self._start if found["assigns"] else self._mode
