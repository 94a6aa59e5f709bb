"""Quoting for PowerShell itself, and what a value must avoid to reach a program through it."""

import re
from collections.abc import Iterator
from functools import partial

from pii.core.restore.shell import escapes
from pii.core.restore.shell.embedded import carried
from pii.core.restore.shell.escapes import MARKER, Escape, never, only, then
from pii.core.syntax.grammars import text_of
from pii.core.syntax.shell.command import Command, is_dynamic
from pii.core.syntax.shell.powershell_tree import DOUBLE, SINGLE, PowerShellSource, Word, pieces

_WITHIN = {
    "": escapes.no_nul,
    "string": only(f"[^()`{DOUBLE}\0]*", "inside `$(…)` in a string. Put it into a variable first"),
    "cmd": only(r"(?![-/])[\w@.+:/-]+", "in a line for cmd"),
}
_doubled = escapes.doubling(f"[{SINGLE}]")
_IN_CODE = only("[1-9][0-9]{,17}", "outside a quoted string, where it would be read as code")
_IN_COMMENT = only(r"[^\n\r#>]*", "in a comment")
# In a word that is partly bare, PowerShell expands, drops or trips over these.
_IN_WORD = only(r"(?![-~\s])[^\n\r*?\[{}]*", "in a bare word. Put the whole word between single quotes")
# Windows PowerShell 5.1 escapes neither, so they would end the argument. Version 7 does so for batch files.
_TO_PROGRAM = only(r'(?!--%\Z)[^"]*(?<!\\)', "in an argument that PowerShell passes to a program")
_AMONG_QUOTES = only(r"(?!.*\s[-/]).*", "beside double quotes that PowerShell passes to a program")
_TO_BATCH_FILE = only(
    r"[^&|<>^%\n\r]*", "in an argument of what may be a batch file. Name its `.exe`, if it has one"
)


def powershell_escapes(source: PowerShellSource) -> Iterator[tuple[str, Escape]]:
    found = dict.fromkeys(MARKER.findall(source.text), _IN_COMMENT)
    found |= dict.fromkeys(MARKER.findall(text_of(source.root)), _IN_CODE)
    for word in source.words:
        found |= dict.fromkeys(MARKER.findall(word.text), never("after a backtick"))
        for kind, text in pieces(word.text):
            for name in MARKER.findall(text):
                if kind == "code":
                    found.pop(name, None)  # That is a source of its own.
                else:
                    found[name] = partial(_bare, word, name) if kind == "bare" else _BY_KIND[kind]
    return ((name, then(_WITHIN[source.within], escape)) for name, escape in found.items())


def _ticked(value: str) -> str:
    return re.sub(f"[`${DOUBLE}]|\\A@", r"`\g<0>", value).replace("\n", "`n").replace("\r", "`r")


def _bare(word: Word, marker: str, value: str) -> str:
    """A word that starts with a quote ends at the next. One that starts with a digit may be a number."""
    if re.fullmatch(r"[A-Za-z][\w@.+:/-]*", value) and re.match(r"[A-Za-z\\/~]|\.[\\/]", word.text):
        return value
    if word.text == marker and word.gap:
        return f"'{_doubled(value)}'"
    first = _IN_WORD(value)[: word.text.startswith(marker)]
    return f"{'`' * bool(first and not first.isalnum())}{first}'{_doubled(value[len(first) :])}'"


_BY_KIND: dict[str, Escape] = {
    "single": _doubled,
    "double": _ticked,
    "single_here": only(rf"(?![{SINGLE}]@|[{SINGLE}]\Z|@)[^\n\r]*", "in a here-string that it could end"),
    "double_here": _ticked,
    "variable": escapes.AS_NAME,
    "unparsed": only(r"(?!-)[\w@.+:/=-]+", "after `--%`"),
}


def argument_limits(command: Command) -> Iterator[tuple[str, Escape]]:
    """The call does not show which PowerShell runs it, so a value must arrive whole in each."""
    if not command.by_powershell or command.is_cmdlet or not command.words:
        return
    words = (*command.prefix, *command.words)
    is_executable = words[0].lower().endswith(".exe") or Command(words[:1], command.cwd).has("executable")
    limit = (
        _TO_PROGRAM
        if is_executable and not words[0].lower().endswith((".cmd", ".bat"))
        else then(_TO_PROGRAM, _TO_BATCH_FILE)
    )
    for word in words[1:]:
        markers = carried(command.substituted) if is_dynamic(word) else ()
        for name in (*MARKER.findall(word), *markers):
            yield name, then(limit, _AMONG_QUOTES) if '"' in word else limit
