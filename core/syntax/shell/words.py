"""Expands shell words as far as the call itself tells: quotes, variables, braces and `$(echo …)`."""

import codecs
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tree_sitter import Node

from pii.core.syntax.shell.command import UNKNOWN, Command, Unparsable
from pii.core.syntax.shell.preparse import Extracted, Heredoc
from pii.core.syntax.shell.printing import printed
from pii.core.syntax.shell.tree import child, heredoc_pieces, is_in_test, parse, text_of
from pii.core.syntax.shell.variables import Variables

LONGEST_WORD = 16 * 2**20
_MOST_BRACE_WORDS = 256
_MOST_ITEMS = 100_000
_PLAIN_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::?[-=?](.*))?\}", re.DOTALL)
_WHOLE_ARRAY = re.compile(r'"\$\{(\w+)\[@\]\}"')
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")
_C_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|[abfnrtv\\'\"])")


class Expander:
    """Expands the words of one command, and gathers what feeds them."""

    def __init__(
        self,
        variables: Variables,
        extracted: Extracted,
        substitute: Callable[[Node | str], list[Command]],
        cwd: Path,
        env: Mapping[str, str],
    ) -> None:
        self.feeders: list[Command] = []
        self._variables = variables
        self.extracted = extracted
        self._substitute = substitute
        self._inherited = {"PWD": str(cwd), **env}

    def words(self, nodes: Sequence[Node]) -> list[str]:
        words: list[str] = []
        for node in (node.children[0] if node.type == "command_name" else node for node in nodes):
            word = self.word(node)
            parts = node.children if node.type == "concatenation" else [node]
            if (items := self._items(text_of(node))) is not None:
                words = within_limits(words + list(items))
                self._variables.copies += items
            elif node.type in _EXPANSIONS:
                words += word.split()
            else:
                words += _brace_words(word) if any(part.text == b"{" for part in parts) else [word]
        return words

    def word(self, node: Node) -> str:
        text = text_of(node)
        if node.type == "raw_string":
            return text[1:-1]
        if node.type == "ansi_c_string":
            return _C_ESCAPE.sub(lambda escape: codecs.decode(escape[0], "unicode_escape"), text[2:-1])
        if node.type == "string":
            return self._joined(node, r'\\(?:\n|([\\"$`]))')[1:-1]
        if node.type in (*_EXPANSIONS, "process_substitution"):
            known = len(self.feeders)
            result = self._output(node) if node.type.endswith("substitution") else self._variable(node)
            if _is_split(node):
                self._variables.split += [Command(("echo", result), Path()), *self.feeders[known:]]
            return result
        if node.type in ("arithmetic_expansion", "subscript"):
            self._variables.computed += self._inspect(node)
            return UNKNOWN
        word = self._joined(node, r"\\(?:\n|(.))")
        return os.path.expanduser("~") + word[1:] if re.match("~(/|$)", text) else word

    def assignment(self, node: Node) -> tuple[str, str]:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        assert name
        variable = text_of(name).partition("[")[0]
        adds, held = child(node, "+="), self._variables.arrays.pop(variable, [])
        earlier = (self._variables.text(variable, {}) or "") if adds else ""
        if value and value.type == "array":
            items = self.words([item for item in value.named_children if item.type != "comment"])
            self._variables.arrays[variable] = [*held, *items] if adds else items
            return variable, " ".join(self._variables.arrays[variable])
        return variable, earlier + (self.word(value) if value else "")

    def heredoc(self, heredoc: Heredoc) -> str:
        body = re.sub(r"(?m)^\t+", "", heredoc.body) if heredoc.strips_tabs else heredoc.body
        if not heredoc.expands:
            return body
        return "".join(self._piece(text) if expands else text for text, expands in heredoc_pieces(body))

    def _items(self, text: str) -> Sequence[str] | None:
        """The words of `"$@"` or of a whole array, where they are known."""
        if array := _WHOLE_ARRAY.fullmatch(text):
            return self._variables.arrays.get(array[1])
        return self._variables.parameters if text in ('"$@"', "$@", "$*") else None

    def _piece(self, expansion: str) -> str:
        source = parse(f'x "{expansion}"', len(self.extracted))
        self.extracted.update(source.extracted)
        return self.word(source.root.children[0].children[1])

    def _joined(self, node: Node, escape: str) -> str:
        """The node's text, with its parts expanded and the text between them unescaped."""
        source, done, pieces = node.text or b"", 0, []
        for part in node.named_children:
            if part.type != "string_content":
                # Inside quotes, the grammar counts blanks before an expansion as part of it.
                start = part.end_byte - node.start_byte - len((part.text or b"").lstrip())
                pieces += [re.sub(escape, r"\1", source[done:start].decode()), self.word(part)]
                done = part.end_byte - node.start_byte
        return "".join(within_limits([*pieces, re.sub(escape, r"\1", source[done:].decode())]))

    def _variable(self, node: Node) -> str:
        self._inspect(node)
        plain = _PLAIN_VARIABLE.fullmatch(text_of(node).lstrip())
        if not plain:
            return UNKNOWN
        name = plain[1] or plain[2]
        value = self._variables.text(name, self._inherited)
        if not value and plain[3] and node.named_child_count > 1:
            return "".join(map(self.word, node.named_children[1:]))
        return f"${{{name}}}" if value is None else value

    def _inspect(self, node: Node) -> list[Command]:
        """Takes note of all that feeds an expansion whose result is not worked out."""
        known = len(self.feeders)
        for part in node.named_children:
            if part.type in ("variable_name", "special_variable_name"):
                self.feeders += self._variables.origins(text_of(part))
            elif part.type == "command_substitution":
                self._output(part)
            else:
                self._inspect(part)
        return self.feeders[known:]

    def _output(self, node: Node) -> str:
        text = text_of(node).lstrip()
        between_backticks = self.extracted.get(text[2:-1])
        if isinstance(between_backticks, str):
            self.feeders += self._substitute(re.sub(r"\\([\\$`])", r"\1", between_backticks))
            return UNKNOWN
        commands = self._substitute(node)
        self.feeders += commands
        output = printed(commands) if text[0] == "$" else None
        return UNKNOWN if output is None else output.rstrip("\n")


def within_limits(words: list[str]) -> list[str]:
    if len(words) > _MOST_ITEMS or sum(map(len, words)) > LONGEST_WORD:
        raise Unparsable
    return words


def _is_split(expansion: Node) -> bool:
    holder = expansion.parent
    while holder and (holder.type == "concatenation" or holder.type.endswith("_expression")):
        holder = holder.parent
    whole = ("string", "variable_assignment", "file_redirect", "case_statement")
    return bool(
        holder and expansion.type in _EXPANSIONS and holder.type not in whole and not is_in_test(holder)
    )


def _brace_words(word: str) -> list[str]:
    done, waiting = list[str](), [word]
    while waiting:
        word = waiting.pop()
        if group := re.search(r"(?<!\$)\{([^{},]*,[^{}]*)\}", word):
            items = reversed(group[1].split(","))
            waiting += [word[: group.start()] + item + word[group.end() :] for item in items]
        else:
            done.append(word)
        if len(done) + len(waiting) > _MOST_BRACE_WORDS:
            raise Unparsable
    return done
