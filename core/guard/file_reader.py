"""Reads the script files that a call starts into the commands that they would run.

A script often has parts that one run never reaches, and a question about those would be a false one. So a
function counts where it is called, and a branch of `case` where the script's arguments select it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path

from tree_sitter import Node

from pii.core.guard.script_files import ScriptFile, ScriptFiles
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import Command, Unparsable, is_dynamic, with_feeders
from pii.core.syntax.shell.script import MOST_COMMANDS, Reader, read_within_limits
from pii.core.syntax.shell.tree import child, text_of
from pii.core.syntax.shell.variables import Variables


def read_files(commands: Sequence[Command], files: ScriptFiles) -> dict[Command, list[Command]]:
    """For each command that starts a script which is read, the commands inside, at any depth."""
    reader = _FileReader(files)
    with read_within_limits():
        for command in commands:
            reader.follow(command)
    return reader.started


class _FileReader(Reader):
    def __init__(self, files: ScriptFiles) -> None:
        super().__init__(Path())
        self.started: dict[Command, list[Command]] = {}
        self._files = files
        self._functions: dict[str, tuple[Node, str]] = {}
        self._running: list[Path | str] = []
        self._entered = count()

    def follow(self, command: Command) -> None:
        self.cwd, known = command.cwd, len(self.script.commands)
        (self._call if self._is_call(command) else self._start_files)(command)
        if inner := self.script.commands[known:]:
            self.started[command] = inner

    def launch(self, command: Command) -> list[Command]:
        if self._is_call(command):
            return self._call(command)
        launched = super().launch(command)
        return [*launched, *self._start_files(launched[0])]

    def _start_files(self, command: Command) -> list[Command]:
        scripts = [script for script in self._files.started_by(command) if script.path not in self._running]
        self._files.notice(command)
        self.started.update({command: []} if scripts else {})
        return [inner for script in scripts for inner in self._start(script, command)]

    def _start(self, script: ScriptFile, command: Command) -> list[Command]:
        runner = script.runner
        env = {name: value for name, value in command.env.items() if not name.isdigit()}
        around = replace(command, words=(), prefix=(), env=env, output_files=(), script=str(script.path))
        if runner.record.text("language"):
            whole = replace(
                around, words=(runner.program, "-", *runner.arguments), stdin=script.text, is_file=True
            )
            with self._within(script.path, None):
                return self.launch(whole) if (code := code_of(whole)) and not code.is_application else []
        outer, is_sourced = (self.variables, self._functions, self.cwd), runner.has("same_shell")
        if not is_sourced:
            self.variables, self._functions = Variables(), {}
            self.variables.set("0", str(script.path))
        self.variables.set("BASH_SOURCE", str(script.path))
        with self._within(script.path, runner.arguments or (self.variables.parameters if is_sourced else ())):
            commands = self.run_source(script.text, around, runner.record.shell_language)
        if not is_sourced:
            self.variables, self._functions, self.cwd = outer
        return commands

    def _is_call(self, command: Command) -> bool:
        name = "".join(command.words[:1])
        return name in self._functions and name not in self._running

    def _call(self, command: Command) -> list[Command]:
        body, script = self._functions[command.words[0]]
        with self._within(command.words[0], command.arguments):
            return self._run(body, replace(command, words=(), script=script))

    @contextmanager
    def _within(self, running: Path | str, parameters: Sequence[str] | None) -> Iterator[None]:
        # Calls that end in no command must meet a limit too.
        if next(self._entered) > MOST_COMMANDS:
            raise Unparsable
        outer, self.variables.parameters = self.variables.parameters, parameters
        self._running.append(running)
        yield
        self._running.pop()
        self.variables.parameters = outer

    def _run_block(self, node: Node, around: Command) -> list[Command]:
        if node.type == "function_definition" and (body := node.child_by_field_name("body")):
            self._functions[text_of(node.named_children[0])] = body, around.script
            return []
        if node.type == "case_statement" and (subject := node.child_by_field_name("value")):
            expander = self._expander(around)
            word = expander.word(subject)
            if not is_dynamic(word) and _is_settled(expander.feeders):
                return self._run_case(node, word, around)
        return super()._run_block(node, around)

    def _run_case(self, node: Node, word: str, around: Command) -> list[Command]:
        if not _is_in_loop(node):
            return self._run_branches(node, word, around)
        # A loop that shifts gives each argument its turn.
        parameters, commands = self.variables.parameters or (), []
        for index, parameter in enumerate(parameters):
            with self._within("", parameters[index:]):
                commands += self._run_branches(node, parameter, around)
        return commands if word in ("", *parameters) else commands + self._run_branches(node, word, around)

    def _run_branches(self, node: Node, word: str, around: Command) -> list[Command]:
        commands: list[Command] = []
        falls_through = False
        for branch in (part for part in node.named_children if part.type == "case_item"):
            assignment = child(branch, "variable_assignment")
            array = assignment and assignment.child_by_field_name("value")
            patterns = self._expander(around).words(array.named_children) if array else ["*"]
            # Only for a plain pattern is it certain that no later branch runs instead.
            unsure = is_dynamic(word) or any(re.search(r"[(^]|\[:|\$\{", pattern) for pattern in patterns)
            matches = any(fnmatchcase(word, pattern) for pattern in patterns)
            if matches or unsure or falls_through:
                commands += self._run(branch, around)
                falls_through = bool(child(branch, ";&"))
                if matches and not (falls_through or child(branch, ";;&")):
                    break
        return commands


def _is_settled(origins: Sequence[Command]) -> bool:
    """A variable that is set twice has a value that depends on which way the script went."""
    assigned = [name for source in with_feeders(*origins) if not source.words for name in source.env]
    return len(assigned) == len(set(assigned))


def _is_in_loop(node: Node) -> bool:
    while node.parent and node.type not in ("while_statement", "function_definition"):
        node = node.parent
    return node.type == "while_statement"
