"""Quoting for the program behind the shell: what each word means to it, and what a value must not become."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from urllib.parse import quote

from pii.core.placeholders import Entry
from pii.core.restore.shell import dialects, escapes
from pii.core.restore.shell.dialects import Reader, everywhere
from pii.core.restore.shell.escapes import MARKER, Escape
from pii.core.restore.shell.positions import position_escapes
from pii.core.restore.urls import in_url
from pii.core.syntax import literals
from pii.core.syntax.shell import wrappers
from pii.core.syntax.shell.code import Code, code_of
from pii.core.syntax.shell.command import UNKNOWN, Command, all_texts, is_dynamic, with_feeders
from pii.core.syntax.shell.options import names
from pii.core.syntax.shell.printing import echo_flags, printf_words
from pii.core.syntax.urls import URL

Escapes = Iterator[tuple[str, Escape]]

_PASSERS = "echo printf cat tee sed awk jq envsubst read readarray mapfile set"
# By role, the words that are patterns and run nothing.
_MATCHED = {
    "regex": escapes.pattern,
    "glob": literals.glob_literal,
    "wildcard": escapes.only(r"[^*?\[\]`]*", "among PowerShell's wildcards. Use `-LiteralPath` or `-eq`"),
    "replacement": escapes.doubling(r"\$"),
    "template": escapes.doubling("[{}]"),
}


def carried(origins: Iterable[Command]) -> set[str]:
    """The markers that can be part of these commands' output."""
    passing = (it for it in with_feeders(*origins) if it.is_cmdlet or it.program in ("", *names(_PASSERS)))
    return set(MARKER.findall(" ".join(all_texts(passing))))


def printer_escapes(command: Command) -> Escapes:
    if command.program == "echo" and "e" in "".join(echo_flags(command)):
        yield from _read(" ".join(command.arguments), everywhere(escapes.slashing(r"\\")))
    if command.program == "printf" and (words := printf_words(command)):
        yield from _read(words[0], partial(_in_format, words[0]))
        if "%b" in words[0]:
            yield from _read(" ".join(words[1:]), everywhere(escapes.only(r"[^\\]*", "in printf's `%b`")))


def _in_format(template: str, position: int) -> Escape:
    if template[position - 1 : position] == "%" or literals.after_backslash(template, position):
        return escapes.never("after `%` or a backslash")
    return lambda value: value.replace("\\", "\\\\").replace("%", "%%")


def program_escapes(command: Command, entries: Mapping[str, Entry], settled: Collection[str]) -> Escapes:
    """`settled` holds the markers that go into a file, whose kind decides their form."""
    code = dict(_code(command))
    yield from _indirect(command, code)
    if not any(map(MARKER.search, command.texts)):
        return
    for text, reader in code.items():
        yield from _read(text, reader)
    is_wrapper = any(wrappers.nested(command)) and not code_of(command)
    for text in (*command.arguments, *command.env.values(), command.stdin or ""):
        if text not in code and not is_wrapper and (data := _data(text, command, entries)):
            yield from ((marker, escape) for marker, escape in _read(text, data) if marker not in settled)
    yield from () if command.has("wraps") or command.is_cmdlet else position_escapes(command)


def _read(text: str, reader: Reader) -> Escapes:
    return ((match[0], reader(match.start())) for match in MARKER.finditer(text))


def _code(command: Command) -> Iterator[tuple[str, Reader]]:
    """The texts that the program runs or matches, other than shell scripts."""
    script, runs_commands = code_of(command), command.has("escapes")
    limit = escapes.plain if runs_commands else escapes.one_line
    readers: dict[str, Callable[[str], Reader]] = {
        "sql": lambda text: dialects.sql(text, command.program),
        "mongo": lambda text: dialects.script(Code(text, "javascript", (), ())),
        "sed": dialects.sed,
        "awk": lambda text: dialects.awk(text, runs_commands),
        "awk_values": lambda _: everywhere(escapes.then(limit, escapes.slashing(r"\\"))),
        "jq": dialects.json_text,
    }
    yield from ((text, reader(text)) for role, reader in readers.items() for text in command.find(role))
    yield from (
        (text, everywhere(escape)) for role, escape in _MATCHED.items() for text in command.find(role)
    )
    if script:
        yield script.text, dialects.script(script)
    for text in command.find("evaluated") + ([] if script else command.find("code")):
        yield text, everywhere(escapes.plain)


def _indirect(command: Command, code: Collection[str]) -> Escapes:
    """A value can reach a script through a filter or a variable whose result pii does not work out."""
    # The name of a program or of a script file is as good as code, and ssh runs all its words.
    leading = command.words[: 2 if command.has("is_shell") or command.has("same_shell") else 1]
    words = command.words if command.program == "ssh" else leading
    scripts = [*code, *words, wrappers.shell_source(command)]
    origins = list(command.substituted) if any(map(is_dynamic, scripts)) else []
    is_unknown = command.stdin is None or (command.by_powershell and UNKNOWN in command.stdin)
    if is_unknown and _runs_its_input(command):
        origins += command.piped
    markers = carried(origins)
    # A variable that is set twice is read with its last value, but a branch may have kept the first.
    is_code = code and not any(map(command.has, _MATCHED))
    if wrappers.shell_source(command) or command.program == "ssh" or is_code:
        markers |= carried(command.substituted) - set(MARKER.findall(" ".join(command.texts)))
    return ((marker, escapes.plain) for marker in markers)


def _runs_its_input(command: Command) -> bool:
    readers = ("sql", "evaluated") if command.program != "ssh" else ("shell_words",)
    selectors = (selector for role in readers for selector in command.record.selectors(role))
    is_device = "".join(command.find("script")).startswith("/dev/")
    return command.has("runs_input") or is_device or any("stdin" in each.sources for each in selectors)


def _data(text: str, command: Command, entries: Mapping[str, Entry]) -> Reader | None:
    if not MARKER.search(text):
        return None
    prefix = re.match(r"(?:[\w-]+:?=)?\s*(?=[\[{])", text)
    if prefix and literals.is_json(text[prefix.end() :]):
        return dialects.json_text(text)
    if re.match(rf"(?:[\w-]+=)?{URL.pattern}\Z", text) and command.program not in ("echo", "printf"):
        found = {match.start(): match for match in MARKER.finditer(text)}
        return lambda at: escapes.fixed(in_url(entries[found[at][0]], text, at, found[at].end()))
    if text.removeprefix("-body=") in command.find("forms"):
        return everywhere(partial(quote, safe="@", errors="surrogatepass"))
    return None
