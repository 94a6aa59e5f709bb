"""Reads Python, JavaScript, Ruby, PHP and Perl for the little that the rules need to know.

../data/languages.toml says what the parts of each grammar mean, and what well-known modules and calls do.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from pii.core.syntax.grammars import grammar, has_grammar, parse_as, text_of
from pii.core.syntax.shell.command import UNKNOWN, Command, Unparsable, once_per_command
from pii.core.syntax.word_lists import WordLists

LANGUAGES = WordLists(Path(__file__).parents[1] / "data" / "languages.toml")
_PATH = re.compile(r"""(?=.*[./])[^\s"']{2,300}""")
_TEXT_PIECE = re.compile("content|fragment|escape")
_LONGEST_RECEIVER = 40
# Nested calls overlap, so only a limit keeps the work on them linear.
_MOST_VISITS = 2_000_000


class Call(NamedTuple):
    name: str
    """`receiver.name`. A long receiver reads `?`."""
    node: Node
    receiver: list[Node]
    arguments: list[Node]


@cache
def _query(language: str) -> Query:
    return Query(grammar(language), LANGUAGES.table["queries"][language.replace("type", "java")])


class Code:
    def __init__(self, text: str, language: str, arguments: Sequence[str], preloads: Sequence[str]) -> None:
        self.text, self.language, self.arguments = text, language, list(arguments)
        self.root = parse_as(language, f"<?php {text}" if language == "php" and "<?" not in text else text)
        self._matches = [found for _, found in QueryCursor(_query(language)).matches(self.root)]
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        for found in self._matches:
            for kind, nodes in found.items():
                self._nodes[kind] += nodes
        for nodes in self._nodes.values():
            nodes.sort(key=_start)
        self._visits = 0
        loads = (found["module"] + found.get("member", []) for found in self._matches if "module" in found)
        self.modules = [*preloads, *(".".join(map(text_of, nodes)).removeprefix("node:") for nodes in loads)]
        self._calls = [_call(found) for found in self._matches if "call" in found]

    def nodes(self, kind: str, within: Iterable[Node] | None = None) -> list[Node]:
        """What the language's query captures under this name, in the order of the text."""
        nodes = self._nodes[kind]
        if within is None:
            return nodes
        inside: set[int] = set()
        for outer in within:
            first, last = (bisect_left(nodes, at, key=_start) for at in outer.byte_range)
            inside.update(index for index in range(first, last) if nodes[index].end_byte <= outer.end_byte)
            self._visits += 1 + last - first
            if self._visits > _MOST_VISITS:
                raise Unparsable
        return [nodes[index] for index in sorted(inside)]

    def strings(self, within: Iterable[Node] | None = None) -> list[str]:
        return list(map(_content, self.nodes("string", within)))

    def calls(self, listed: str) -> list[Call]:
        pattern = LANGUAGES.pattern("calls", listed, r"(?i)(?:^|(?<=\.))(?:{})\Z")
        return [call for call in self._calls if pattern.search(call.name)]

    def options(self, listed: str) -> list[Node]:
        """The named arguments and settings whose name is on this list."""
        named = ((text_of(found["key"][0]), found["option"][0]) for found in self._matches if "key" in found)
        return [option for key, option in named if LANGUAGES.has("keys", listed, key.strip("'\""))]

    @cached_property
    def globals(self) -> list[str]:
        """The names that it uses without defining them, where the language needs no import."""
        defined = {
            text_of(node) for node in (*self.nodes("defined"), *self.nodes("variable", self.nodes("target")))
        }
        return sorted(set(map(text_of, self.nodes("global"))) - defined)

    def uses(self, listed: str) -> list[str]:
        """Its modules and global names that are on this list, or part of a module that is."""
        pattern = LANGUAGES.pattern("modules", listed, r"(?i)\\?(?:{})(?:[./:\\]|\Z)")
        return [name for name in (*self.modules, *self.globals) if pattern.match(name)]

    @property
    def is_application(self) -> bool:
        """A server's handlers and a test's cases say little about what starting the file does."""
        return bool(self.uses("frameworks") or self.calls("serves"))

    @property
    def is_plain(self) -> bool:
        """Whether the parse is clean, and it runs nothing but what its text shows."""
        return not (self.root.has_error or self.nodes("dynamic") or self.nodes("shell") or self._launches)

    @property
    def evaluates(self) -> bool:
        """Whether a string in it may be run as a command, a query or more code."""
        return not self.is_plain or bool(self.calls("queries"))

    @cached_property
    def _launches(self) -> list[Call]:
        calls = self.calls("launches launcher_calls" if self.uses("launchers") else "launches")
        return [call for call in calls if call.arguments]

    def launched(self) -> Iterator[str | tuple[str, ...]]:
        """The shell lines and argument lists that it starts."""
        yield from map(_content, self.nodes("shell"))
        for call in self._launches:
            named = set(self.nodes("option", call.arguments))
            given = [node for node in call.arguments if node not in named and "object" not in node.type]
            if words := self.strings(given) or self.strings(self.feeding(given)):
                yield UNKNOWN.join(words) if " " in words[0] else tuple(words)

    def changed_paths(self) -> list[str]:
        opened = [call for call in self.calls("opens") if _writes(self.strings(call.arguments[1:]))]
        targets = [node for call in (*opened, *self.calls("changes_receiver")) for node in call.receiver]
        targets += [node for call in self.calls("changes_first") for node in call.arguments[:1]]
        targets += [node for call in self.calls("changes_last") for node in call.arguments[1:]]
        targets += [node for call in (*opened, *self.calls("changes_all")) for node in call.arguments]
        return [*self.arguments, *self.paths(self.feeding(targets))] if targets else []

    def paths(self, within: Iterable[Node] | None = None) -> list[str]:
        """The strings that may name a file, alone or joined as `home / ".tool" / "name"`."""
        parts = [text for each in self.strings(within) if _PATH.fullmatch(text := each.lstrip("> "))]
        paths = [*parts, *(f"{first}/{second}" for first, second in pairwise(parts))]
        from_home = re.search(r"\bhome(?:dir)?\b|\bHOME\b", self.text)
        return [*paths, *(f"~/{path.removeprefix(UNKNOWN).lstrip('/')}" for path in paths if from_home)]

    def feeding(self, nodes: Iterable[Node]) -> set[Node]:
        """These parts of the code, and all those whose results can reach them. Order plays no part."""
        found = set[Node]()
        waiting = set(nodes)
        while waiting:
            found |= waiting
            used = {(text_of(node), self._scope(node)) for node in self.nodes("variable", waiting)}
            waiting = {
                origin
                for name, scope in used
                for origin in self._origins.get((name, scope)) or self._origins.get((name, None), [])
            } - found
        return found

    def _scope(self, node: Node) -> Node:
        functions = self.nodes("function")
        index = bisect_right(functions, node.start_byte, key=_start) - 1
        return functions[index] if index >= 0 and node.end_byte <= functions[index].end_byte else self.root

    @cached_property
    def _origins(self) -> dict[tuple[str, Node | None], list[Node]]:
        """What a name gets in one function, and under None what it gets in any."""
        pairs = [(found["target"], found["value"]) for found in self._matches if "value" in found]
        named = (call for call in self.calls("fills") if not re.search("[(?]", call.name))
        pairs += [(call.receiver, call.arguments) for call in named]
        given = defaultdict[str, list[Node]](list)
        for call in self._calls:
            given[call.name.rpartition(".")[2]] += call.arguments
        for found in (found for found in self._matches if "function" in found):
            pairs.append((found["defined"], self.nodes("result", found["function"])))
            pairs.append((found.get("target", []), given[text_of(found["defined"][0])]))
        origins: dict[tuple[str, Node | None], list[Node]] = defaultdict(list)
        for targets, values in pairs:
            for name in self.nodes("variable", targets):
                self._visits += len(values)
                for scope in (self._scope(name), None) if text_of(name) != "self" else ():
                    origins[text_of(name), scope] += values
        return origins


def _start(node: Node) -> int:
    return node.start_byte


def _call(found: dict[str, list[Node]]) -> Call:
    receiver, given = found.get("receiver", []), found.get("arguments", [])
    owner = "".join("?" if n.end_byte - n.start_byte > _LONGEST_RECEIVER else text_of(n) for n in receiver)
    # Perl has no node for a list of one argument.
    is_list = given and re.match("argument|list_", given[0].type)
    arguments = given[0].named_children if is_list else given
    return Call(f"{owner}.{text_of(found['name'][0])}", found["call"][0], receiver, arguments)


def _content(string: Node) -> str:
    parts = [part for part in string.named_children if not part.type.endswith(("_start", "_end"))]
    pieces = [string] if _TEXT_PIECE.search(string.type) or string.type == "replacement" else parts
    text = "".join(text_of(p) if p is string or _TEXT_PIECE.search(p.type) else UNKNOWN for p in pieces)
    return re.sub(r"\\([\\'\"n])", lambda escape: "\n" if escape[1] == "n" else escape[1], text)


def _writes(modes: list[str]) -> bool:
    return any(re.match(r"(?:[wax][bt+]{0,2}|rb?\+b?)\Z|\+?>", mode) for mode in modes)


@once_per_command
def code_of(command: Command) -> Code | None:
    language = command.record.text("language")
    if not (pieces := command.find("code")) or not has_grammar(language):
        return None
    return Code("\n".join(pieces), language, command.find("parameters"), command.find("preloads"))
