"""The files that a command changes in place, each with the text that may go into it."""

import re
from collections.abc import Iterable, Iterator

from pii.core.syntax.shell import http, inline, programs
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.shell.sed import SedScript

PATCH_HEADER = re.compile(r"(?m)^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *)(.*?)(\r?)$")
_EDITORS = "truncate touch sponge vim ex ed nano emacs sudoedit patch dos2unix unix2dos gzip bzip2 xz"
_ATTRIBUTE_SETTERS = "chmod chown chgrp chattr chflags setfacl"
_GRANTS_ONLY = re.compile(r"[ugoa]*\+[rx]+|0?7[05][05]")
_OUTPUT_OPTIONS = {
    **dict.fromkeys(("sort", "gpg", "iconv"), "-o --output"),
    **{"openssl": "-out", "json": "-f"},
}
_SEARCHED_FOR = re.compile(r"\bs([/|#!,])(?:(?!\1)[^\\]|\\.)*+\1")


def edited(command: Command) -> Iterator[tuple[str, str]]:
    program = command.program
    if program == "sed":
        yield from ((name, inserted_by(command)) for name in _by_sed(command))
    elif code := inline.code_of(command):
        yield from _by_script(command, code)
    elif program in ("apply_patch", "applypatch"):
        parts = PATCH_HEADER.split(command.stdin or "\n".join(command.arguments))
        yield from zip(map(str.strip, parts[2::4]), map(added_lines, parts[4::4]), strict=True)
    elif command.stdin and (program == "patch" or command.words[:2] == ("git", "apply")):
        parts = re.split(r"(?m)^(?:\+\+\+|---) (?:[ab]/)?(\S+)", command.stdin)
        yield from zip(parts[1::2], map(added_lines, parts[2::2]), strict=True)
    yield from ((name, "") for name in (*_operands_changed(command), *_outputs(command)))


def added_lines(patch: str) -> str:
    return "\n".join(re.findall(r"(?m)^\+(.*)", patch))


def inserted_by(command: Command) -> str:
    """The words that a command can put into its output. What sed replaces or deletes is not among them."""
    if command.program != "sed":
        return "\n".join(command.arguments)
    return "\n".join(text for script in programs.sed_scripts(command) for text in SedScript(script).inserted)


def _by_sed(command: Command) -> Iterator[str]:
    parsed = programs.sed_options(command)
    if parsed.has("-i -I --in-place"):
        yield from parsed.operands if parsed.has("-e --expression -f --file") else parsed.operands[1:]
    for script in programs.sed_scripts(command):
        yield from SedScript(script).written


def _by_script(command: Command, code: inline.Code) -> Iterator[tuple[str, str]]:
    has_option_i = any(re.match(r"-[\dplanw]*i", word) for word in command.arguments)
    if command.program in ("perl", "ruby") and has_option_i:
        yield from ((name, _SEARCHED_FOR.sub("", code.text)) for name in code.arguments)
    elif code.changes_files:
        # Little of a whole file's text goes into the files that it writes.
        text = "" if command.is_file else code.text
        yield from ((name, text) for name in (*code.arguments, *code.changed_paths))


def _operands_changed(command: Command) -> Iterable[str]:
    program, parsed = command.program, options(command.arguments)
    if program in names(_EDITORS):
        only_reads = {"vim": "-R", "gzip": "-c -k", "bzip2": "-c -k", "xz": "-c -k"}.get(program, "")
        return () if parsed.has(only_reads) else parsed.operands
    if program in names(_ATTRIBUTE_SETTERS):
        return () if _GRANTS_ONLY.fullmatch(parsed.operand(0)) else parsed.operands
    if program == "sd":
        return parsed.operands[2:]
    if program in ("yq", "jq", "dasel", "tomlq", "awk") and parsed.has("-i --inplace --in-place"):
        return parsed.operands[1:]
    if program == "git" and parsed.operand(0) in ("checkout", "restore") and not parsed.has("--staged"):
        return parsed.operands[1:]
    return ()


def _outputs(command: Command) -> Iterable[str]:
    if command.program == "curl":
        return http.curl_options(command).values("-o --output")
    if command.program == "wget":
        return http.wget_options(command).values("-O --output-document")
    if command.program == "dd":
        return [word.removeprefix("of=") for word in command.arguments if word.startswith("of=")]
    listed = _OUTPUT_OPTIONS.get(command.program, "")
    return options(command.arguments, listed).values(listed)
