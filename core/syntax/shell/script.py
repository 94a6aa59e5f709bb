"""Reads a shell call into the commands that it would run. Nothing is executed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from tree_sitter import Node

from pii.core.syntax.shell import tree, wrappers
from pii.core.syntax.shell.cmd import as_powershell
from pii.core.syntax.shell.command import UNKNOWN, Command, Unparsable
from pii.core.syntax.shell.powershell import PowerShellReader
from pii.core.syntax.shell.powershell_tree import PowerShellSource
from pii.core.syntax.shell.preparse import Extracted
from pii.core.syntax.shell.printing import fed
from pii.core.syntax.shell.redirects import redirected, redirects_of
from pii.core.syntax.shell.tree import Source, text_of
from pii.core.syntax.shell.variables import Variables
from pii.core.syntax.shell.words import Expander

MOST_COMMANDS = 10_000
MOST_NESTED_SHELLS = 16
# Every rule follows what feeds each command, so this bounds their work.
_MOST_LINKS = 1_000_000
_SIMPLE = ("command", "declaration_command", "unset_command")


@dataclass(repr=False)
class Script:
    commands: list[Command] = field(default_factory=list)
    sources: list[tuple[int, Source | PowerShellSource]] = field(default_factory=list)
    """Each text that a shell parses, with the depth of that shell."""
    variables: Variables = field(default_factory=Variables)
    functions: set[str] = field(default_factory=set)


def read_script(source: str, cwd: Path, language: str = "bash") -> Script:
    reader = Reader(cwd)
    with read_within_limits():
        reader.run_source(source, Command((), cwd), language)
    return reader.script


@contextmanager
def read_within_limits() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Unparsable from None


class Reader:
    """`around` is a command without words, which carries the input and output of the enclosing construct."""

    def __init__(self, cwd: Path) -> None:
        self.script = Script()
        self.variables = self.script.variables
        self.cwd = cwd
        self._extracted: Extracted = {}
        self._links = 0

    def run_source(self, source: str, around: Command, language: str = "bash") -> list[Command]:
        if around.depth >= MOST_NESTED_SHELLS:
            raise Unparsable
        around = replace(around, depth=around.depth + 1, by_powershell=language != "bash")
        if language == "cmd":
            return PowerShellReader(self, as_powershell(source), around, "cmd").run()
        if language == "powershell":
            return PowerShellReader(self, source, around).run()
        parsed = tree.parse(source, len(self._extracted))
        self._extracted.update(parsed.extracted)
        self.script.sources.append((around.depth, parsed))
        return self._run(parsed.root, around)

    def _run(self, node: Node, around: Command, redirects: Sequence[Node] = ()) -> list[Command]:
        """The commands whose output is the node's output."""
        if node.type == "redirected_statement":
            own = [*redirects_of(node), *redirects]
            body = node.child_by_field_name("body")
            return self._run(body, around, own) if body else self._run_simple(node, around, redirects)
        if node.type in _SIMPLE:
            return self._run_simple(node, around, redirects)
        if node.type in ("pipeline", "list"):
            return self._run_chain(node, around, redirects)
        if node.type == "file_redirect":
            return self.launch(redirected(replace(around, words=("cat",)), [node], self._expander(around)))
        if node.type == "heredoc_redirect":
            raise Unparsable
        if redirects:
            around = redirected(around, redirects, self._expander(around))
        if node.type == "variable_assignment":
            self._assign(node, around)
            return []
        return self._run_loop(node, around) if node.type == "for_statement" else self._run_block(node, around)

    def _run_block(self, node: Node, around: Command) -> list[Command]:
        if node.type == "function_definition":
            self.script.functions.add(Command((text_of(node.named_children[0]),), self.cwd).program)
        if node.type == "command_substitution" and isinstance(self._extracted.get(text_of(node)[2:-1]), str):
            self._expander(around).word(node)
            return []
        cwd = self.cwd
        commands = [command for part in node.named_children for command in self._run(part, around)]
        if node.type in ("subshell", "command_substitution"):
            self.cwd = cwd
        return commands

    def _run_chain(self, node: Node, around: Command, redirects: Sequence[Node]) -> list[Command]:
        """The grammar hangs redirections on a whole chain, where bash gives them to its last command."""
        parts = [part for part in node.named_children if part.type != "comment"]
        # A long `a && b && c` is a tree that leans left, deeper than Python recurses.
        while parts[0].type == node.type == "list":
            parts[:1] = [part for part in parts[0].named_children if part.type != "comment"]
        commands: list[Command] = []
        for part in parts:
            last = part is parts[-1]
            if node.type != "pipeline":
                commands += self._run(part, around, redirects if last else ())
                continue
            stage = fed(around, commands) if commands else around
            stage = stage if last else replace(stage, output_files=())
            commands = self._run(part, stage, redirects if last else ())
        return commands

    def _run_loop(self, node: Node, around: Command) -> list[Command]:
        name, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        assert name and body
        expander = self._expander(around)
        items = expander.words(node.children_by_field_name("value")) or [UNKNOWN]
        commands = []
        self.assign(text_of(name), " ".join(items), expander.feeders, around)
        for item in items:
            self.variables.set(text_of(name), item)
            commands += self._run(body, around)
        return commands

    def _run_simple(self, node: Node, around: Command, redirects: Sequence[Node]) -> list[Command]:
        expander = self._expander(around)
        env = {**around.env, **self.variables.exported()}
        redirects = [*redirects_of(node), *redirects]
        parts = []
        for part in node.children:
            if part.type == "variable_assignment" and node.type == "command":
                env.update([expander.assignment(part)])
            elif part.type == "variable_assignment":
                self._assign(part, around, _flags(node))
                env.update(self.variables.exported())
            elif part.type not in ("file_redirect", "comment"):
                parts.append(part)
        # In `cmd > file argument`, the grammar takes the argument for a second file.
        parts += [
            part for redirect in redirects for part in redirect.children_by_field_name("destination")[1:]
        ]
        if node.type == "command" and _spans_lines(node):
            raise Unparsable
        words = tuple(expander.words(parts))
        command = redirected(around, redirects, expander)
        return self.launch(replace(command, words=words, env=env, cwd=self.cwd))

    def launch(self, command: Command) -> list[Command]:
        command = wrappers.without_prefixes(command)
        self._record(command)
        for target in command.find("enters")[:1]:
            self.cwd = Path(os.path.normpath(command.path(target)))
        self.variables.notice(command)
        cwd, inner = self.cwd, []
        for nested in wrappers.nested(command):
            self.cwd = nested.around.cwd
            inner += (
                self.run_source(nested.source, nested.around, command.record.shell_language)
                if nested.source
                else []
            )
            inner += self.launch(nested.around) if nested.around.words else []
        self.cwd = cwd
        return [command, *inner]

    def _record(self, command: Command) -> None:
        self.script.commands.append(command)
        self._links += sum(1 + len(feeder.substituted) for feeder in command.feeders())
        if len(self.script.commands) > MOST_COMMANDS or self._links > _MOST_LINKS:
            raise Unparsable

    def _assign(self, node: Node, around: Command, flags: str = "") -> None:
        expander = self._expander(around)
        name, value = expander.assignment(node)
        self.assign(name, value, expander.feeders, around)
        if "x" in flags:
            self.variables.exports.add(name)
        if {"i", "n"} & set(flags):
            self.variables.computed += self.variables.origins(name)

    def assign(self, name: str, value: str, feeders: Sequence[Command], around: Command) -> None:
        origins = tuple(dict.fromkeys(feeders))
        command = Command(
            (), self.cwd, {name: value}, substituted=origins, depth=around.depth, script=around.script
        )
        self._record(command)
        self.variables.set(name, value, command)

    def _expander(self, around: Command) -> Expander:
        def substitute(code: Node | str) -> list[Command]:
            inner = replace(around, output_files=(), error_files=())
            if not isinstance(code, str) and text_of(code).startswith(">("):
                inner = replace(inner, input_files=(UNKNOWN,))
            return self.run_source(code, inner) if isinstance(code, str) else self._run(code, inner)

        return Expander(self.variables, self._extracted, substitute, self.cwd, around.env)


def _spans_lines(command: Node) -> bool:
    """Bash ends a command with its line, so a tree that does not has lost a command."""
    text, offset = command.text or b"", command.start_byte
    gaps = (
        text[one.end_byte - offset : other.start_byte - offset] for one, other in pairwise(command.children)
    )
    return any(b"\n" in gap for gap in gaps)


def _flags(declaration: Node) -> str:
    keyword, *words = (text_of(part) for part in declaration.children if part.type != "variable_assignment")
    return "x" if keyword == "export" else "".join(word for word in words if word.startswith("-"))
