"""Reads a shell call into the commands that it would run. Nothing is executed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tree_sitter import Node

from pii.core.guard.shell import syntax, wrappers
from pii.core.guard.shell.command import UNKNOWN, Command
from pii.core.guard.shell.printing import printed
from pii.core.guard.shell.syntax import Unparsable, child, text_of
from pii.core.guard.shell.words import Expander, Variables

MOST_COMMANDS = 10_000
MOST_NESTED_SHELLS = 16
_REDIRECTS = ("file_redirect", "herestring_redirect", "heredoc_redirect")
_SIMPLE = ("command", "declaration_command", "unset_command", "test_command")


@dataclass(repr=False)
class Script:
    commands: list[Command] = field(default_factory=list)
    sources: list[tuple[int, Node]] = field(default_factory=list)
    """Each text that a shell parses, with the depth of that shell."""
    variables: Variables = field(default_factory=Variables)


def read_script(source: str, cwd: Path) -> Script:
    reader = _Reader(cwd)
    try:
        reader.run_source(source, Command((), cwd))
    except RecursionError:
        raise Unparsable from None
    return reader.script


class _Reader:
    """`around` is a command without words, which carries the input and output of the enclosing construct."""

    def __init__(self, cwd: Path) -> None:
        self.script = Script()
        self._variables = self.script.variables
        self._cwd = cwd

    def run_source(self, source: str, around: Command) -> list[Command]:
        if around.depth >= MOST_NESTED_SHELLS:
            raise Unparsable
        root = syntax.parse(source)
        self.script.sources.append((around.depth + 1, root))
        return self._run(root, replace(around, depth=around.depth + 1))

    def _run(self, node: Node, around: Command, redirects: Sequence[Node] = ()) -> list[Command]:
        """The commands whose output is the node's output."""
        if node.type == "redirected_statement":
            return self._run_redirected(node, around, redirects)
        if node.type in _SIMPLE:
            return self._run_simple(node, around, redirects)
        if node.type in ("pipeline", "list", "negated_command"):
            return self._run_chain(node, around, redirects)
        if redirects:
            around = self._redirected(around, redirects, self._expander(around))
        if node.type == "variable_assignment":
            self._assign(node, around)
            return []
        if node.type == "for_statement":
            return self._run_loop(node, around)
        if node.type == "file_redirect":
            return self._launch(
                self._redirected(replace(around, words=("cat",)), [node], self._expander(around))
            )
        if node.type == "variable_name":
            self._variables.computed += self._variables.origins(text_of(node))
        cwd = self._cwd
        commands = [command for part in node.named_children for command in self._run(part, around)]
        if node.type in ("subshell", "command_substitution"):
            self._cwd = cwd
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
            stage = _fed(around, commands) if commands else around
            stage = stage if last else replace(stage, output_files=())
            commands = self._run(part, stage, redirects if last else ())
        return commands

    def _run_redirected(self, node: Node, around: Command, outer: Sequence[Node]) -> list[Command]:
        redirects = [*(part for part in node.children if part.type in _REDIRECTS), *outer]
        body = node.child_by_field_name("body")
        commands = (self._run if body else self._run_simple)(body or node, around, redirects)
        # The rest of a heredoc's first line is parsed as part of the heredoc.
        for heredoc in (part for part in node.children if part.type == "heredoc_redirect"):
            if pipeline := child(heredoc, "pipeline"):
                commands = self._run(pipeline, _fed(around, commands))
            if following := heredoc.child_by_field_name("right"):
                commands = commands + self._run(following, around)
        return commands

    def _run_loop(self, node: Node, around: Command) -> list[Command]:
        name, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        assert name and body
        expander = self._expander(around)
        items = expander.words(node.children_by_field_name("value")) or [UNKNOWN]
        commands = []
        for item in items:
            self._set(text_of(name), item, expander, around)
            commands += self._run(body, around)
        return commands

    def _run_simple(self, node: Node, around: Command, redirects: Sequence[Node]) -> list[Command]:
        expander = self._expander(around)
        env = {**around.env, **self._variables.exported()}
        own = [part for part in node.children if part.type in _REDIRECTS and node.type in _SIMPLE]
        parts = [part for part in node.children if part.type not in (*_REDIRECTS, "comment")]
        for assignment in (part for part in parts if part.type == "variable_assignment"):
            parts = [part for part in parts if part != assignment]
            if node.type == "command":
                env.update([expander.assignment(assignment)])
            else:
                self._assign(assignment, around, exported=_exports(node))
        words = expander.words([*parts, *_stray_arguments([*own, *redirects])])
        command = self._redirected(around, [*own, *redirects], expander)
        return self._launch(replace(command, words=tuple(words), env=env, cwd=self._cwd))

    def _launch(self, command: Command) -> list[Command]:
        command = wrappers.without_prefixes(command)
        self._record(command)
        if command.program in ("cd", "pushd"):
            target = next((word for word in command.arguments if not word.startswith("-")), "~")
            self._cwd = Path(os.path.normpath(command.path(target)))
        self._variables.notice(command)
        cwd, inner = self._cwd, []
        for nested in wrappers.nested(command):
            self._cwd = nested.around.cwd
            inner += self.run_source(nested.source, nested.around) if nested.source else []
            inner += self._launch(nested.around) if nested.around.words else []
        self._cwd = cwd
        return [command, *inner]

    def _record(self, command: Command) -> None:
        self.script.commands.append(command)
        if len(self.script.commands) > MOST_COMMANDS:
            raise Unparsable

    def _assign(self, node: Node, around: Command, exported: bool = False) -> None:
        expander = self._expander(around)
        name, value = expander.assignment(node)
        self._set(name, value, expander, around)
        if exported:
            self._variables.export(name)

    def _set(self, name: str, value: str, expander: Expander, around: Command) -> None:
        assignment = Command(
            (), self._cwd, {name: value}, substituted=tuple(expander.feeders), depth=around.depth
        )
        self._record(assignment)
        self._variables.set(name, value, assignment)

    def _redirected(self, around: Command, redirects: Sequence[Node], expander: Expander) -> Command:
        for redirect in redirects:
            if redirect.type == "file_redirect":
                around = _with_file(around, redirect, expander)
            elif redirect.type == "herestring_redirect":
                around = replace(around, stdin=expander.word(redirect.named_children[-1]) + "\n", piped=())
            else:
                around = replace(around, stdin=expander.heredoc(redirect), piped=())
                around = self._redirected(around, redirect.children_by_field_name("redirect"), expander)
        return replace(around, substituted=(*around.substituted, *expander.feeders))

    def _expander(self, around: Command) -> Expander:
        def substitute(code: Node | str) -> list[Command]:
            inner = replace(around, output_files=(), error_files=())
            if not isinstance(code, str) and text_of(code).startswith(">("):
                inner = replace(inner, input_files=(UNKNOWN,))
            return self.run_source(code, inner) if isinstance(code, str) else self._run(code, inner)

        return Expander(self._variables, substitute, self._cwd, around.env)


def _fed(around: Command, feeders: Sequence[Command]) -> Command:
    return replace(around, piped=tuple(feeders), stdin=printed(feeders), input_files=())


def _exports(declaration: Node) -> bool:
    words = [text_of(part) for part in declaration.children if part.type != "variable_assignment"]
    return words[0] == "export" or any(word.startswith("-") and "x" in word for word in words)


def _stray_arguments(redirects: Sequence[Node]) -> list[Node]:
    """In `cmd > file argument`, the grammar takes the argument for a second file."""
    stray: list[Node] = []
    for redirect in redirects:
        stray += redirect.children_by_field_name("destination")[1:]
        stray += redirect.children_by_field_name("argument")
        stray += _stray_arguments(redirect.children_by_field_name("redirect"))
    return stray


def _with_file(around: Command, redirect: Node, expander: Expander) -> Command:
    destination = redirect.child_by_field_name("destination")
    operator = next(part.type for part in redirect.children if not part.is_named)
    if destination is None or (operator.endswith("&") and destination.type == "number"):
        return around
    path = expander.word(destination)
    descriptor = redirect.child_by_field_name("descriptor")
    if operator.startswith("<"):
        return replace(around, input_files=(*around.input_files, path), stdin=None)
    if descriptor and text_of(descriptor) != "1":
        return replace(around, error_files=(*around.error_files, path))
    return replace(around, output_files=(*around.output_files, path))
