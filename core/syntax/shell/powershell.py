"""Reads PowerShell into the commands that it would run, so that the same rules judge it as judge bash.

An operator or a method counts as a command too, and a literal that feeds one as a `Write-Output`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from tree_sitter import Node

from pii.core.syntax.grammars import text_of
from pii.core.syntax.shell import powershell_tree
from pii.core.syntax.shell.cmdlets import Argument, called, items_of
from pii.core.syntax.shell.command import UNKNOWN, Command, Unparsable
from pii.core.syntax.shell.powershell_tree import DOUBLE, SINGLE, Word, pieces
from pii.core.syntax.shell.printing import fed, printed
from pii.core.syntax.shell.words import within_limits

if TYPE_CHECKING:
    from pii.core.syntax.shell.script import Reader

_ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
_DOUBLED = {"single": f"[{SINGLE}]([{SINGLE}])", "double": f"[{DOUBLE}]([{DOUBLE}])"}
_OPERATIONS = ("comparison_expression", "format_expression", "multiplicative_expression")
_KEEPS_PATH = ("fullname", "path", "providerpath", "pspath")


class PowerShellReader:
    """A node has a list of values. One that is not known is `UNKNOWN`, and a hashtable has `key: value`."""

    def __init__(self, reader: Reader, text: str, around: Command, within: str = "") -> None:
        self._reader, self._variables, self._around = reader, reader.variables, around
        self._source = powershell_tree.parse(text, within)
        self._feeders: list[Command] = []
        self._functions: dict[str, Node] = {}
        self._caller: Command | None = None
        reader.script.sources.append((around.depth, self._source))

    def run(self) -> list[Command]:
        return self._output(self._source.root, self._around)

    def _values(self, node: Node) -> list[str]:
        while node.child_count == 1 and node.type not in ("command", "script_parameter"):
            node = node.children[0]
        if method := getattr(self, f"_on_{'operation' if node.type in _OPERATIONS else node.type}", None):
            return within_limits(method(node))
        if node.type.endswith("_literal") and node.type != "type_literal":
            return [text_of(node)]
        return within_limits([value for part in node.named_children for value in self._values(part)])

    def _apart(self, node: Node) -> tuple[list[str], tuple[Command, ...]]:
        """The values, and the commands that they come from."""
        outer, self._feeders = self._feeders, []
        values = self._values(node)
        own, self._feeders = self._feeders, outer
        return values, tuple(dict.fromkeys(own))

    def _output(self, node: Node, around: Command | None = None) -> list[Command]:
        values, feeders = self._apart(node)
        stdin = "".join(f"{value}\n" for value in values)
        around = around or replace(self._around, output_files=())
        return self._launch(
            replace(around, words=("Write-Output",), stdin=stdin, piped=(), substituted=feeders)
        )

    def _launch(self, command: Command) -> list[Command]:
        env = {**self._variables.exported(), **command.env}
        return self._reader.launch(replace(command, env=env, cwd=self._reader.cwd))

    def _result(self, commands: Sequence[Command]) -> list[str]:
        self._feeders += commands
        text = printed(commands)
        return [UNKNOWN] if text is None else [text.removesuffix("\n")]

    def _lifted(self, text: str) -> list[Word]:
        return [self._source.words[int(number)] for number in re.findall(r"(?:\A\s*|\$)w(\d+)\b", text)]

    def _names(self, text: str) -> list[str]:
        return [_name(word.text) for word in self._lifted(text)]

    def _on_variable(self, node: Node) -> list[str]:
        return [value for word in self._lifted(text_of(node)) for value in self._word(word.text)]

    def _word(self, text: str) -> list[str]:
        parts = [self._piece(*piece) for piece in pieces(text)]
        return parts[0] if len(parts) == 1 and text[0] == "$" else ["".join(map(" ".join, parts))]

    def _piece(self, kind: str, text: str) -> list[str]:
        if kind == "code":
            inner = PowerShellReader(self._reader, text[2:-1], self._around, "string")
            values, feeders = inner._apart(inner._source.root)
            self._feeders += feeders
            return values
        if kind == "escape":
            return [chr(int(text[2:-1], 16)) if text[1:] else _ESCAPES.get(text, text)]
        if kind == "variable":
            return self._read(_name(text))
        return [re.sub(_DOUBLED.get(kind, "((?!))"), r"\1", text)]

    def _read(self, name: str) -> list[str]:
        self._feeders += self._variables.origins(name)
        folders = {"pwd": str(self._reader.cwd), "psscriptroot": os.path.dirname(self._around.script)}
        known = {"null": "", "true": "True", "false": "False", **folders, **self._around.env}
        text = self._variables.text("HOME" if name == "home" else name, known)
        return self._variables.arrays.get(name) or [f"${{{name}}}" if text is None else text]

    def _store(self, name: str, values: list[str], feeders: Sequence[Command]) -> None:
        self._variables.arrays[name] = within_limits(values)
        self._reader.assign(name, "\n".join(values), feeders, self._around)
        if name.isupper():
            self._variables.exports.add(name)
            self._launch(replace(self._around, words=("export",), stdin=None, piped=(), output_files=()))

    @contextmanager
    def _for_each(self, items: list[str], feeders: Sequence[Command]) -> Iterator[None]:
        """Sets `$_`, which owes nothing to earlier pipelines."""
        outer = self._variables.arrays.get("_", []), self._variables.assigned.pop("_", [])
        self._store("_", items, feeders)
        yield
        self._variables.arrays["_"], self._variables.assigned["_"] = outer

    def _on_assignment_expression(self, node: Node) -> list[str]:
        target, operator, value = node.children
        values, feeders = self._apart(value)
        variables, _, key = re.sub(r"\A\[[^$]*", "", text_of(target)).replace("[", ".").partition(".")
        if key:
            feeders += self._apart(target)[1]
            label = next((self._word(word.text)[0] for word in self._lifted(f".{key}")), key)
            values = [f"{label}: {each}" for each in values]
        for name in self._names(variables):
            held = self._variables.arrays.get(name, [UNKNOWN]) if key or text_of(operator) != "=" else []
            self._store(name, [*held, *values], feeders)
        return []

    def _on_foreach_statement(self, node: Node) -> list[str]:
        *_, variable, items, body = node.named_children
        values, feeders = self._apart(items)
        results = []
        for item in items_of(feeders) if values == [UNKNOWN] else values or [UNKNOWN]:
            self._store(self._names(text_of(variable))[0], [item], feeders)
            results += self._values(body)
        return results

    def _on_switch_statement(self, node: Node) -> list[str]:
        *_, subject, body = node.named_children
        with self._for_each(*self._apart(subject)):
            return self._values(body)

    def _on_function_statement(self, node: Node) -> list[str]:
        """It is read here, and again with the arguments of each call."""
        name = text_of(node.named_children[0]).strip()
        self._reader.script.functions.add(Command((name,), self._reader.cwd).program)
        self._call(node, None)
        self._functions[name.lower()] = node
        return []

    def _call(self, function: Node, call: Command | None) -> None:
        outer, self._caller = self._caller, call
        for part in function.named_children[1:]:
            self._apart(part)
        self._caller = outer

    def _on_script_parameter(self, node: Node) -> list[str]:
        name = self._names(text_of(next(part for part in node.children if part.type == "variable")))[0]
        values, feeders = self._apart(node.named_children[-1])
        if self._caller:
            words = self._caller.arguments
            named = [word for before, word in pairwise(words) if before.lower() == f"-{name}"]
            position = node.parent.named_children.index(node) if node.parent else 0
            values, feeders = named or list(words[position : position + 1]), self._caller.substituted
        self._store(name, values, feeders)
        return []

    def _on_script_block_expression(self, node: Node) -> list[str]:
        self._feeders += [command for part in node.named_children for command in self._output(part)]
        return ["{}"]

    def _on_hash_entry(self, node: Node) -> list[str]:
        key, value = node.named_children
        label = "".join(self._values(key)) or text_of(key).strip()
        return [f"{label}: {each}" for each in self._values(value)]

    def _on_additive_expression(self, node: Node) -> list[str]:
        left, right = map(self._values, node.named_children)
        is_text = len(left) == len(right) == 1 and not text_of(node).startswith("@")
        return [left[0] + right[0]] if is_text else left + right

    def _on_member_access(self, node: Node) -> list[str]:
        owner, member = node.named_children[0], text_of(node.named_children[-1]).strip().lower()
        self._feeders += self._output(node.named_children[-1]) if re.search(r"[$(]", member) else []
        self._feeders += (output := self._output(owner))
        values = (output[0].stdin or "").splitlines()
        entries = [value[len(member) + 2 :] for value in values if value.lower().startswith(f"{member}: ")]
        return entries or (values if member in _KEEPS_PATH else []) or [UNKNOWN]

    _on_element_access = _on_member_access

    def _on_operation(self, node: Node) -> list[str]:
        left, operator, right = node.children
        name = re.sub("^-[ic](?!ontains|n$|s$|snot)", "-", text_of(operator).lower())
        return self._apply(name if Command((name,), self._reader.cwd).is_known else "-eq", left, [right])

    def _on_invokation_expression(self, node: Node) -> list[str]:
        owner, sign, member, given = node.children
        arguments = [part for listed in given.named_children for part in listed.named_children]
        return self._apply(text_of(sign) + text_of(member).strip(), owner, arguments)

    def _apply(self, name: str, owner: Node, given: Sequence[Node]) -> list[str]:
        around = fed(replace(self._around, output_files=()), self._output(owner))
        with self._block_input(around, given):
            parts = [self._apart(node) for node in given]
        texts = parts[0][0] if name[0] == "-" else ["\n".join(values) for values, _ in parts]
        words = ["New-Object", text_of(owner).strip("[]")] if name.lower() == "::new" else [name]
        around = replace(around, substituted=tuple(each for _, feeders in parts for each in feeders))
        commands = self._launch(called([Argument("", " ", [text]) for text in (*words, *texts)], around))
        if name.endswith("match"):
            self._store("matches", [UNKNOWN], commands)
        return self._result(commands)

    def _block_input(self, around: Command, nodes: Sequence[Node]) -> AbstractContextManager[None]:
        has_block = around.piped and any("{" in text_of(node) for node in nodes)
        return self._for_each(items_of(around.piped), around.piped) if has_block else nullcontext()

    def _on_pipeline_chain(self, node: Node) -> list[str]:
        commands: list[Command] = []
        for stage in node.named_children:
            around = fed(self._around, commands) if commands else self._around
            around = around if stage == node.named_children[-1] else replace(around, output_files=())
            commands = self._run(stage, around) if stage.type == "command" else self._output(stage)
        return self._result(commands)

    def _on_command(self, node: Node) -> list[str]:
        return self._result(self._run(node, self._around))

    def _run(self, node: Node, around: Command) -> list[Command]:
        outer, self._feeders = self._feeders, []
        with self._block_input(around, [node]):
            arguments = self._arguments(node)
        own, self._feeders = self._feeders, outer
        # That table gives arguments to commands that do not name it.
        feeders = (*around.substituted, *own, *self._variables.assigned["psdefaultparametervalues"])
        command = called(arguments, replace(around, substituted=tuple(dict.fromkeys(feeders))))
        # It is not among the known functions while it runs, which ends any recursion.
        if function := self._functions.pop(name := command.words[0].lower(), None):
            self._call(function, command)
            self._functions[name] = function
        return self._launch(command)

    def _arguments(self, command: Node) -> list[Argument]:
        arguments: list[Argument] = []
        for part in (command.children[0], *(part for rest in command.children[1:] for part in rest.children)):
            text = text_of(part).strip()
            if re.fullmatch(r"w\d+", text):
                word = self._lifted(text)[0]
                splat = re.fullmatch(r"@(\w+)", word.text)
                arguments.append(
                    Argument(*word, self._read(splat[1].lower()) if splat else self._word(word.text))
                )
            elif text.startswith("(") and arguments:
                arguments[-1] = arguments[-1]._replace(values=self._values(part))
            elif text.startswith("{"):
                arguments.append(Argument("", " ", self._values(part)))
            elif text:
                raise Unparsable
        return arguments


def _name(variable: str) -> str:
    """Letter case does not matter, so upper case is left to mark the environment's variables."""
    scope, _, name = variable.strip("${}").rpartition(":")
    return name.upper() if scope.lower() == "env" else name.lower().replace("psitem", "_")
