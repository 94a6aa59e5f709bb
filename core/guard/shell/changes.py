"""The files that a command writes, removes or moves."""

import glob
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pii.core.guard.shell import dialects, http, inline, programs, wrappers
from pii.core.guard.shell.command import Command
from pii.core.guard.shell.options import names, options
from pii.core.guard.shell.printing import printed
from pii.core.guard.verdicts import Change

PATCH_HEADER = re.compile(
    r"^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *)(.*?)(\r?)$", re.MULTILINE
)
_REMOVERS = "rm rmdir unlink shred srm trash trash-put rimraf"
_EDITORS = (
    "truncate touch tee sponge vim ex ed nano emacs sudoedit patch dos2unix unix2dos gzip bzip2 xz sqlite3"
)
_OUTPUT_OPTIONS = {
    **{"curl": "-o --output", "wget": "-O --output-document", "sort": "-o --output", "openssl": "-out"},
    **{"unzip": "-d", "tar": "-C --directory", "gpg": "-o --output", "iconv": "-o", "json": "-f"},
}
_MOST_MATCHES = 2000


def written_files(command: Command) -> list[Path]:
    """The files that get the command's output."""
    words = [
        *command.output_files,
        *(options(command.arguments).operands if command.program == "tee" else ()),
    ]
    return [command.path(word) for word in words if not word.startswith("/dev/")]


def changes_of(command: Command) -> Iterator[Change]:
    if command.elsewhere:
        return
    passed = [
        source
        for source in (command, *command.feeders())
        if source.program in names("echo printf cat sed awk jq yq")
    ]
    written = [text for source in passed for text in (*_inserted(source), source.stdin or "")]
    text = (command.stdin if command.program == "tee" else printed([command])) or "\n".join(written)
    copied = options(command.arguments).operands if command.program == "cat" else ()
    for path in written_files(command):
        yield Change(path, text)
        yield from (Change(path, source=source) for word in copied for source in paths(word, command))
    yield from (Change(command.path(word)) for word in command.error_files)
    for word in _removed(command):
        yield from (Change(path, whole_tree=True) for path in paths(word, command))
    yield from _copies(command)
    for word, text in _edited(command):
        yield from (Change(path, text) for path in paths(word, command))


def paths(word: str, command: Command) -> list[Path]:
    """The word as a path, and whatever it matches as a pattern."""
    if not word:
        return []
    path = command.path(word)
    if not glob.has_magic(word):
        return [path]
    # A search of a whole tree would keep the user waiting. Settings lie near the top of theirs.
    patterns = (
        [str(path).replace("/**/", depth) for depth in ("/", "/*/", "/*/*/")]
        if "/**/" in word
        else [str(path)]
    )
    matches = (match for pattern in patterns for match in glob.iglob(pattern, include_hidden="/**/" in word))
    return [Path(patterns[0]), *map(Path, itertools.islice(matches, _MOST_MATCHES))]


def _inserted(command: Command) -> list[str]:
    """The words that a command can put into its output. What sed replaces or deletes is not among them."""
    if command.program != "sed":
        return list(command.arguments)
    return [text for script in programs.sed_scripts(command) for text in dialects.SedScript(script).inserted]


def _removed(command: Command) -> Iterable[str]:
    program, arguments = command.program, command.arguments
    if program == "git":
        _, program, arguments = programs.git_parts(command)
        program = "" if "--cached" in arguments else program
    operands = options(arguments, "-t --target-directory").operands
    if program in names(_REMOVERS):
        return operands
    if program == "mv":
        return operands if "-t" in arguments else operands[:-1]
    if program == "rsync" and "--remove-source-files" in arguments:
        return operands[:-1]
    if program == "find" and "-delete" in arguments:
        return wrappers.found_paths(command)
    return ()


def _copies(command: Command) -> Iterator[Change]:
    if command.program not in names("cp mv install ln rsync ditto scp"):
        return
    valued = (
        "-e --exclude --include -P -i"
        if command.program in ("rsync", "scp")
        else "-t --target-directory -m -o -g -S"
    )
    parsed = options(command.arguments, valued)
    operands = [*parsed.operands, *parsed.values("-t --target-directory")]
    if len(operands) < 2:
        return
    target = command.path(operands[-1])
    into_folder = (target.is_dir() or operands[-1].endswith("/") or len(operands) > 2) and not parsed.has(
        "-T"
    )
    if command.program == "rsync" and parsed.has("--delete") and operands[0].endswith("/"):
        yield Change(target, whole_tree=True)
    for word in operands[:-1]:
        for source in paths(word, command):
            merges = word.endswith("/.") or (command.program == "rsync" and word.endswith("/"))
            path = target / os.path.basename(source) if into_folder and not merges else target
            yield Change(
                path, source=None if command.program == "ln" else source, whole_tree=command.program == "ln"
            )
            # A link is a second name, through which a later command could write.
            if command.program == "ln":
                yield Change(source, whole_tree=False)


def _edited(command: Command) -> Iterator[tuple[str, str]]:
    """Each file that is changed in place, with the text that may go into it."""
    program, arguments = command.program, command.arguments
    line = "\n".join(arguments)
    if program == "sed":
        parsed = programs.sed_options(command)
        files = parsed.operands[0 if parsed.has("-e --expression -f --file") else 1 :]
        written = [
            name for text in programs.sed_scripts(command) for name in dialects.SedScript(text).written
        ]
        names_ = [*(files if parsed.has("-i -I --in-place") else ()), *written]
        yield from ((name, "\n".join(_inserted(command))) for name in names_)
    elif code := inline.code_of(command):
        in_place = program in ("perl", "ruby") and any(re.match(r"-[\dplanw]*i", word) for word in arguments)
        targets = (
            [*code.arguments, *code.changed_paths]
            if code.changes_files
            else code.arguments
            if in_place
            else ()
        )
        inserted = re.sub(r"\bs([/|#!,])(?:(?!\1)[^\\]|\\.)*+\1", "", code.text) if in_place else code.text
        yield from ((name, inserted) for name in targets)
    elif program in ("apply_patch", "applypatch"):
        parts = PATCH_HEADER.split(command.stdin or line)
        for name, body in zip(parts[2::4], parts[4::4], strict=True):
            yield name.strip(), "\n".join(re.findall(r"(?m)^\+(.*)", body))
    elif program == "patch" or (program == "git" and programs.git_parts(command)[1] == "apply"):
        yield from (
            (name, "") for name in re.findall(r"(?m)^(?:\+\+\+|---) (?:[ab]/)?(\S+)", command.stdin or "")
        )
    yield from ((name, "") for name in _edited_blindly(command))


def _edited_blindly(command: Command) -> Iterable[str]:
    program, arguments = command.program, command.arguments
    operands = options(arguments).operands
    if program in names(_EDITORS):
        reads_only = (program == "vim" and "-R" in arguments) or (
            program in names("gzip bzip2 xz") and options(arguments).has("-c -k")
        )
        return () if reads_only else operands
    if program in ("chmod", "chown", "chgrp", "chattr", "chflags", "setfacl"):
        return () if re.fullmatch(r"[ugoa]*\+[rx]+|0?7[05][05]", "".join(operands[:1])) else operands
    if program == "dd":
        return [word.removeprefix("of=") for word in arguments if word.startswith("of=")]
    if program == "sd":
        return operands[2:]
    if (
        program in ("yq", "jq", "dasel", "tomlq") and options(arguments).has("-i --inplace --in-place")
    ) or "inplace" in arguments:
        return operands[1:]
    if program in _OUTPUT_OPTIONS:
        parse = {"curl": http.curl_options, "wget": http.wget_options}.get(program)
        listed = _OUTPUT_OPTIONS[program]
        return (parse(command) if parse else options(arguments, listed)).values(listed)
    if program == "git":
        _, subcommand, rest = programs.git_parts(command)
        return (
            options(rest).operands if subcommand in ("checkout", "restore") and "--staged" not in rest else ()
        )
    return ()
