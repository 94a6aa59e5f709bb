"""Gives a command the files and texts that its redirections name."""

from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from pii.core.syntax.shell.command import DESCRIPTOR, Command, Unparsable
from pii.core.syntax.shell.preparse import HERE_STRING, Heredoc
from pii.core.syntax.shell.tree import child, text_of
from pii.core.syntax.shell.words import Expander

_MOST_REDIRECTS = 256


def redirects_of(node: Node) -> list[Node]:
    if any(part.type == "heredoc_redirect" for part in node.children):
        raise Unparsable
    return [part for part in node.children if part.type == "file_redirect"]


def redirected(around: Command, redirects: Sequence[Node], expander: Expander) -> Command:
    if len(redirects) > _MOST_REDIRECTS:
        raise Unparsable
    for redirect in redirects:
        destination = redirect.child_by_field_name("destination")
        operator = next(part.type for part in redirect.children if not part.is_named)
        if not destination:
            continue
        word = expander.word(destination)
        if operator.endswith("&") and word.isdecimal():
            if operator == "<&" or word in ("1", "2"):
                continue
            word = DESCRIPTOR + word
        if isinstance(heredoc := expander.extracted.get(word), Heredoc):
            word = HERE_STRING + expander.heredoc(heredoc).removesuffix("\n")
        around = (
            _with_input(around, word) if operator.startswith("<") else _with_output(around, word, redirect)
        )
    return replace(around, substituted=tuple(dict.fromkeys((*around.substituted, *expander.feeders))))


def _with_input(around: Command, word: str) -> Command:
    if word.startswith(HERE_STRING):
        return replace(around, stdin=word.removeprefix(HERE_STRING) + "\n", piped=())
    return replace(around, input_files=(*around.input_files, word), stdin=None)


def _with_output(around: Command, word: str, redirect: Node) -> Command:
    descriptor = redirect.child_by_field_name("descriptor")
    if descriptor and text_of(descriptor) != "1":
        return replace(around, error_files=(*around.error_files, word))
    return replace(around, output_files=(*around.output_files, word), appends=bool(child(redirect, ">>")))
