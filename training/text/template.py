"""The template language: `{slot}`, `<<one|other>>` and `{label:literal text}`.

A digit ties slots to one value (`{given1}`, `{user1}`), `.gen` asks for a grammatical case, and `\\n`,
`\\t`, `\\{`, `\\|` and `\\\\` stand for those characters. `{~##-??|%#}` draws digits and letters in one of
those shapes. Other braces are plain text.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from random import Random
from typing import NamedTuple

from training.rows import Kind, Label, Row
from training.text.values.sources import shaped

LITERAL_KINDS: dict[str, Kind] = {
    "person": "person",
    "user": "username",
    "address": "address",
    "place": "place",
    "org": "organization",
    "product": "product",
    "date": "date",
    "phone": "phone",
    "account": "account",
}
_TOKEN = re.compile(
    r"(?P<escape>\\[nt{|\\])"
    r"|(?P<plain>\{\{ ?[\w.]+ ?\}\}|[$%]\{(?!amount\}|n\}|num\})[\w.]+\})"
    r"|\{(?P<slot>[a-z_]+|Noun|NOUN|Verb|Word)(?P<tie>\d?)(?:\.(?P<case>gen|dat|acc|ins|loc))?\}"
    r"|\{~(?P<shapes>[^}]+)\}"
    rf"|\{{(?P<literal>{'|'.join(LITERAL_KINDS)}):(?! )"
    r"|<<|>>(?=(?:>>)*(?!>))|[|}]|[^\\{$%<>|}]+|.",
    re.DOTALL,
)


class Slot(NamedTuple):
    name: str
    tie: str = ""
    case: str = ""


class Choice(NamedTuple):
    options: tuple["Template", ...]


class Labelled(NamedTuple):
    kind: Kind
    body: "Template"


class Shapes(NamedTuple):
    options: tuple[str, ...]


Node = str | Slot | Choice | Labelled | Shapes
Template = tuple[Node, ...]
Fill = Callable[[Slot], Row]


@cache
def parse(source: str) -> Template:
    return _sequence(list(_TOKEN.finditer(source)), 0, ())[0]


def _sequence(tokens: list[re.Match[str]], at: int, stops: Collection[str]) -> tuple[Template, int]:
    nodes: list[Node] = []
    while at < len(tokens) and tokens[at][0] not in stops:
        node, at = _node(tokens, at)
        if isinstance(node, str) and nodes and isinstance(nodes[-1], str):
            nodes[-1] += node
        else:
            nodes.append(node)
    return tuple(nodes), at


def _node(tokens: list[re.Match[str]], at: int) -> tuple[Node, int]:
    token = tokens[at]
    if token["escape"]:
        return {"n": "\n", "t": "\t"}.get(token[0][1], token[0][1]), at + 1
    if token["slot"]:
        return Slot(token["slot"], token["tie"], token["case"] or ""), at + 1
    if token["shapes"]:
        return Shapes(tuple(token["shapes"].split("|"))), at + 1
    if token["literal"]:
        body, end = _sequence(tokens, at + 1, ("}",))
        if end == len(tokens):
            raise ValueError(f"{token[0]} is never closed: add a }}")
        return Labelled(LITERAL_KINDS[token["literal"]], body), end + 1
    if token[0] == "<<":
        options, end = [], at
        while end < len(tokens) and tokens[end][0] != ">>":
            option, end = _sequence(tokens, end + 1, ("|", ">>"))
            options.append(option)
        if end < len(tokens) and len(options) > 1:  # Anything else is a shift or a here-document.
            return Choice(tuple(options)), end + 1
    return token[0], at + 1


def slot_names(template: Template) -> set[str]:
    names: set[str] = set()
    for node in template:
        if isinstance(node, Slot):
            names.add(node.name)
        elif isinstance(node, Choice):
            names.update(*map(slot_names, node.options))
        elif isinstance(node, Labelled):
            names |= slot_names(node.body)
    return names


def render(rng: Random, template: Template, fill: Fill) -> Row:
    parts: list[Row | str] = []
    for node in template:
        if isinstance(node, str):
            parts.append(node)
        elif isinstance(node, Slot):
            parts.append(fill(node))
        elif isinstance(node, Choice):
            parts.append(render(rng, rng.choice(node.options), fill))
        elif isinstance(node, Shapes):
            parts.append(shaped(rng, rng.choice(node.options)))
        else:
            parts.append(labelled(render(rng, node.body, fill).text, node.kind))
    return joined(parts)


def labelled(text: str, kind: Kind | None) -> Row:
    """`text` under one label, which leaves out the spaces around it."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    return Row(text, (Label(start, end, kind),) if kind and end else ())


def joined(parts: Iterable[Row | str], separator: str = "") -> Row:
    texts: list[str] = []
    labels: list[Label] = []
    unlabelled: frozenset[Kind] = frozenset()
    at = 0
    for part in parts:
        if isinstance(part, str):
            texts.append(part)
        else:
            texts.append(part.text)
            for start, end, kind in part.labels:
                labels.append(Label(at + start, at + end, kind))
            unlabelled |= part.unlabelled
        at += len(texts[-1]) + len(separator)
    return Row(separator.join(texts), tuple(labels), unlabelled)


def marked(row: Row) -> str:
    """The text with its labels written in, for people to read."""
    text = row.text
    for start, end, kind in reversed(row.labels):
        text = f"{text[:start]}⟦{kind}:{text[start:end]}⟧{text[end:]}"
    return text
