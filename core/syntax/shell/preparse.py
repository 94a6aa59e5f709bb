"""Rewrites the corners of bash that tree-sitter's grammar rejects, or misreads in silence.

It loses commands after a pipeline of three, between two pairs of backticks and on a line that starts with
a backslash, and rejects most heredocs that share their line. So heredocs and backticks are taken out, each
leaving a name behind. It also knows only a part of what can stand in patterns, tests, sums and `${…}`, so
these are respelled as plain words that keep every expansion. The result is only ever parsed, never run.
"""

import re
from dataclasses import dataclass

from pii.core.syntax.shell.command import Unparsable
from pii.core.syntax.shell.tokens import TOKENS, WORD_END

RESERVED = "__pii_"
HERE_STRING = f"{RESERVED}here_string_"
TEST = "\\[["

_MOST_OPEN = 200
_LONGEST_OUTLINE = 400
_COMMAND_LISTS = ("", "(", "$(", "arm")
_ENDED = "\0"
_RESPELLED = {"empty": "$(:)", "dollar": "\\$", "operator": "_", "blank": "\\ ", "string": f"<{HERE_STRING}"}
_COMMENT = re.compile("[^\n]*")
_ASSIGNMENTS = re.compile(r"(?:\w+\+?=\S*\s+)+")
_ONLY_REDIRECTS = re.compile(r"""(?:[ \t]*\d?[<>&]*[<>]&?[ \t]*[\w/.$"-]++)++[ \t]*(?=[\n;&|)#])(?!&>)""")
_LOOP_HEAD = re.compile(rf"[ \t]+(\w+)(?:\s+in{WORD_END}([ \t]*[;\n])?|\s*;?)")
_FUNCTION_HEAD = re.compile(r"[ \t]+[^\s()]+(?:[ \t]*\([ \t]*\))?")
# What follows a keyword that only changes how the next command runs.
_MODIFIERS = {
    "!": re.compile(""),
    "time": re.compile(r"(?:[ \t]+-p)?(?=[ \t]*[^\s;&|)-])"),
    "coproc": re.compile(r"(?:[ \t]+\w+(?=[ \t]+[{(]))?"),
}


@dataclass(frozen=True, repr=False)
class Heredoc:
    body: str
    delimiter: str
    expands: bool
    strips_tabs: bool
    in_substitution: bool


Extracted = dict[str, Heredoc | str]
"""By the name left in their place: heredocs, and what stood between backticks."""


@dataclass(repr=False)
class _Context:
    kind: str
    opener: re.Match[str] | None = None
    first_piece: int = 0
    outline: str = ""
    """The command so far, with `_` for each quoted or nested part; `_ENDED` after a compound command."""
    brackets: int = 0


class Preparser:
    """A token goes to the `_on_` method of its group's name."""

    def __init__(self, source: str, first_number: int) -> None:
        self.extracted: Extracted = {}
        self._source = source
        self._number = first_number
        self._position = 0
        self._open = [_Context("")]
        self._pieces: list[str] = []
        self._waiting: list[tuple[str, re.Match[str]]] = []
        self._not_sums: set[int] = set()

    def respelled(self) -> str:
        while token := TOKENS[self._here.kind].search(self._source, self._position):
            between = self._source[self._position : token.start()]
            self._position = token.end()
            if self._here.kind != "((":
                self._write(between, between)
            kind = token.lastgroup or ""
            if kind in _RESPELLED or not kind:
                self._operand(_RESPELLED.get(kind, token[0]))
            else:
                getattr(self, f"_on_{kind}")(token)
        if len(self._open) > 1:
            raise Unparsable
        return "".join([*self._pieces, self._source[self._position :]])

    @property
    def _here(self) -> _Context:
        return self._open[-1]

    def _write(self, text: str, outline: str = "_") -> None:
        self._pieces.append(text)
        whole = (self._here.outline + outline).lstrip()
        self._here.outline = whole if len(whole) < _LONGEST_OUTLINE else f"_{whole[-1]}"

    def _operand(self, text: str) -> None:
        """Of a sum, only the names and expansions are kept, and they are added up."""
        self._write(f" + {text}" if self._here.kind == "((" else text)

    def _mark(self, text: str, outline: str = "") -> None:
        self._pieces.append(text)
        self._here.outline = outline

    def _enter(self, kind: str, text: str, token: re.Match[str]) -> None:
        context = _Context(kind, token, len(self._pieces))
        self._operand(text)
        self._open.append(context)
        if len(self._open) > _MOST_OPEN:
            raise Unparsable

    def _take(self, shape: re.Pattern[str]) -> re.Match[str] | None:
        found = shape.match(self._source, self._position)
        self._position = found.end() if found else self._position
        return found

    def _end_command(self) -> None:
        """The grammar can overlook a line break, but not a semicolon."""
        if self._here.kind in _COMMAND_LISTS and self._here.outline:
            self._mark(" ; ")

    def _name(self) -> str:
        self._number += 1
        return f"{RESERVED}{self._number}"

    def _on_joined(self, token: re.Match[str]) -> None:
        """Bash drops a backslash and the line break after it."""

    def _on_literal(self, token: re.Match[str]) -> None:
        self._write(f"\\{token[0]}")

    def _on_backticks(self, token: re.Match[str]) -> None:
        self.extracted[name := self._name()] = token[0][1:-1]
        self._operand(f"$({name})")

    def _on_open(self, token: re.Match[str]) -> None:
        self._enter(token[0], token[0], token)

    def _on_process(self, token: re.Match[str]) -> None:
        self._enter("$(", token[0], token)

    def _on_array(self, token: re.Match[str]) -> None:
        self._write("=", "=")
        self._enter("=(", "(", token)

    def _on_default(self, token: re.Match[str]) -> None:
        self._enter("${-", token[0].replace("[0]", ""), token)

    def _on_parameter(self, token: re.Match[str]) -> None:
        self._enter("${", f"${{{token['name'] or '_'}:+_", token)

    def _on_subshell(self, token: re.Match[str]) -> None:
        if token[0] == "((":
            self._on_sum(token)
        else:
            self._enter("(", "( ", token)

    def _on_extglob(self, token: re.Match[str]) -> None:
        if token[0] == "!(" and self._here.kind in _COMMAND_LISTS and not self._here.outline:
            self._on_subshell(token)
        else:
            self._enter("@(", re.sub("(.)", r"\\\1", token[0]), token)

    def _on_close(self, token: re.Match[str]) -> None:
        if self._here.kind in ("", "arm"):
            raise Unparsable
        kind = self._open.pop().kind
        text = {"@(": "\\)", "[[": " ]]"}.get(kind, token[0])
        self._mark(text, _ENDED if kind in ("(", "[[") else self._here.outline)

    def _on_sum(self, token: re.Match[str]) -> None:
        if self._here.kind == "((":
            self._here.brackets += 2
        elif token.start() not in self._not_sums:
            self._enter("((", self._sum_ends(token)[0], token)
        else:
            self._position -= 1
            self._enter(token[0][:-1], f"{token[0][:-1]} ", token)

    def _sum_ends(self, opener: re.Match[str]) -> tuple[str, str]:
        """The grammar can take `((` for two subshells, and so `$((` within `${…}` unless it is quoted."""
        if opener[0] == "((":
            return f"{{ {RESERVED}sum=$(( 0", " )) ; }"
        return ('"$(( 0', ' ))"') if self._here.kind.startswith("${") else ("$(( 0", " ))")

    def _on_bracket(self, token: re.Match[str]) -> None:
        self._here.brackets += 1 if token[0] == "(" else -1
        if self._here.brackets >= 0:
            return
        closed = self._open.pop()
        assert closed.opener
        if self._take(re.compile(r"\)")):
            ending = self._sum_ends(closed.opener)[1]
            self._mark(ending, _ENDED if closed.opener[0] == "((" else self._here.outline)
            return
        # As bash does, read it again as a subshell within another.
        self._not_sums.add(closed.opener.start())
        if len(self._not_sums) > _MOST_OPEN:
            raise Unparsable
        del self._pieces[closed.first_piece :]
        self._position = closed.opener.start()

    def _on_comment(self, token: re.Match[str]) -> None:
        if self._here.outline[-1:].strip(f" \t{_ENDED}"):
            self._write("\\#")
            return
        comment = self._take(_COMMENT)
        self._end_command()
        # The text stays, since a placeholder in it must be found.
        self._pieces.append(f" #{comment[0]}" if comment and self._here.kind != "[[" else "")

    def _on_newline(self, token: re.Match[str]) -> None:
        self._end_command()
        self._write(" " if self._here.kind == "[[" else "\n ", " ")
        for name, opening in self._waiting:
            self.extracted[name] = self._heredoc(opening)
        self._waiting.clear()

    def _on_redirect(self, token: re.Match[str]) -> None:
        # The grammar wants a program between assignments and redirections.
        if _ASSIGNMENTS.fullmatch(self._here.outline) and _ONLY_REDIRECTS.match(self._source, token.start()):
            self._end_command()
        self._write(token[0].replace("<>", ">"), "_ ")

    def _on_separator(self, token: re.Match[str]) -> None:
        self._mark(f"{token[0]} ")

    def _on_definition(self, token: re.Match[str]) -> None:
        self._mark("() ")

    def _on_patterns(self, token: re.Match[str]) -> None:
        self._mark(f" {token[0]} ")
        self._here.kind, self._here.first_piece = "pattern", len(self._pieces)

    def _on_arm(self, token: re.Match[str]) -> None:
        """The patterns become an array, with which the branch starts."""
        if token[0] == ")":
            self._pieces.insert(self._here.first_piece, f" _) {RESERVED}patterns=( ")
            self._here.kind = "arm"
            self._mark(" ) ; ")
        elif token[0] == "|":
            self._write(" ")
        elif token[0] != "(" or self._here.outline:
            raise Unparsable

    def _on_next_arm(self, token: re.Match[str]) -> None:
        if self._here.kind != "arm":
            raise Unparsable
        self._on_patterns(token)

    def _on_keyword(self, token: re.Match[str]) -> None:
        word, here = token[0], self._here
        if word == "[" or here.kind == "=(" or here.outline.rstrip() not in ("", _ENDED):
            self._write(f"\\{word}" if word in ("[", "[[", "esac") else word, word)
        elif word in _MODIFIERS:
            self._write(*(("", "") if self._take(_MODIFIERS[word]) else (word, word)))
        elif word in ("[[", "case"):
            self._enter(word, TEST if word == "[[" else word, token)
        elif word in ("for", "select"):
            self._loop_head(word)
        elif word == "function":
            self._mark(word + (head[0] if (head := self._take(_FUNCTION_HEAD)) else ""))
        else:
            self._end_command()
            if word == "esac" and here.kind in ("arm", "pattern"):
                self._open.pop()
            self._mark(f"{word} ", _ENDED if word in ("fi", "done", "esac", "}") else "")

    def _loop_head(self, keyword: str) -> None:
        head = self._take(_LOOP_HEAD)
        if not head:
            self._mark("while ")
        elif head[0].endswith("in") and head[0].split()[1:]:
            self._write(keyword + head[0])
        else:
            self._mark(f'{keyword} {head[1]} in "$@" ; ')

    def _on_delimiter(self, token: re.Match[str]) -> None:
        self._waiting.append((name := self._name(), token))
        self._write(f"<{name}")

    def _heredoc(self, opening: re.Match[str]) -> Heredoc:
        delimiter = re.sub(r"""['"\\]""", "", opening["delimiter"])
        indent = r"\t*" if opening["tabs"] else ""
        nested = any(context.kind == "$(" for context in self._open)
        ending = r"(?:\n|\Z|(?=\)))" if nested else r"(?:\n|\Z)"
        last = re.compile(rf"(?m)^{indent}{re.escape(delimiter)}{ending}|\Z").search(
            self._source, self._position
        )
        assert last
        body, self._position = self._source[self._position : last.start()], last.end()
        return Heredoc(body, delimiter, delimiter == opening["delimiter"], bool(indent), nested)
