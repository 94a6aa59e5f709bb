"""The files that a command writes, removes, moves or copies."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pii.core.syntax.shell import inline, programs, wrappers
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.edits import edited, inserted_by
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.shell.printing import printed

_REMOVERS = "rm rmdir unlink shred srm trash trash-put rimraf"
_PRINTS_ITS_WORDS = "echo printf cat sed awk jq yq"
_COPIERS = {
    **dict.fromkeys(("cp", "mv", "install", "ln", "ditto"), "-t --target-directory -m -o -g -S"),
    **dict.fromkeys(("rsync", "scp"), "-e --exclude --include"),
}
# A search of a whole tree would keep the user waiting, and settings lie near the top of theirs.
_DEPTHS = ("/", "/*/", "/*/*/")
_MOST_MATCHES = 2000
# Where the call does not show what a folder gets or loses, only one that is made for settings counts.
_DOT_FOLDER = re.compile(r"(?:\A|/)\.\w[^/]*/?\Z")
_EXTGLOB = re.compile(r"([?*+@!])\(([^()]*)\)")


@dataclass(frozen=True, repr=False)
class Change:
    """One file or folder that a call writes, removes or moves away."""

    path: Path
    text: str = ""
    """What goes into it, as far as the call shows."""
    whole_tree: bool = False
    """Whether everything below the path is affected too."""
    fills_folder: bool = False
    """Whether an archive is unpacked into it."""
    source: Path | None = None
    """The file or folder that is copied to the path."""


def changes_of(command: Command) -> Iterator[Change]:
    if command.elsewhere:
        return
    yield from _redirected(command)
    yield from _copies(command)
    for word in _removed(command):
        yield from (Change(path, whole_tree=True) for path in paths(word, command))
    code = inline.code_of(command)
    for word, text in edited(command):
        whole_tree = bool(code and code.removes_trees and _DOT_FOLDER.search(word))
        yield from (Change(path, text, whole_tree) for path in paths(word, command))
    for word in _unpacked_into(command):
        yield Change(command.path(word), fills_folder=bool(_DOT_FOLDER.search(word)))


def written_files(command: Command) -> list[Path]:
    """The files that get the command's output."""
    named = options(command.arguments).operands if command.program == "tee" else ()
    return [command.path(word) for word in (*command.output_files, *named) if not word.startswith("/dev/")]


def written_text(command: Command) -> str | None:
    return command.stdin if command.program == "tee" else printed([command])


def paths(word: str, command: Command) -> list[Path]:
    """The word as a path, and whatever it matches as a pattern."""
    group = _EXTGLOB.search(word)
    choices = group[2].split("|") if group and group[1] == "@" else []
    words = [_EXTGLOB.sub(choice.replace("\\", r"\\"), word, count=1) for choice in choices] or [word]
    # Any other extended pattern is taken for the `*` that matches at least as much.
    return [path for each in words for path in _matches(re.sub(r"[?*+@!]\([^/]*\)", "*", each), command)]


def _matches(word: str, command: Command) -> list[Path]:
    path = command.path(word)
    if not glob.has_magic(word):
        return [path] if word else []
    patterns = list(dict.fromkeys(str(path).replace("/**/", depth) for depth in _DEPTHS))
    matches = (match for pattern in patterns for match in glob.iglob(pattern, include_hidden="**" in word))
    return [Path(patterns[0]), *map(Path, islice(matches, _MOST_MATCHES))]


def _redirected(command: Command) -> Iterator[Change]:
    yield from (Change(command.path(word)) for word in command.error_files if not word.startswith("/dev/"))
    copied = options(command.arguments).operands if command.program == "cat" else ()
    for path in written_files(command):
        yield Change(path, written_text(command) or _passed_on(command))
        yield from (Change(path, source=source) for word in copied for source in paths(word, command))


def _passed_on(command: Command) -> str:
    """The texts in a pipeline that can end up in its output."""
    sources = (
        source for source in (command, *command.feeders()) if source.program in names(_PRINTS_ITS_WORDS)
    )
    return "\n".join(f"{inserted_by(source)}\n{source.stdin or ''}" for source in sources)


def _removed(command: Command) -> Iterable[str]:
    program, arguments = command.program, command.arguments
    if program == "git" and "--cached" not in arguments:
        _, program, arguments = programs.git_parts(command)
    if program in ("stash", "clean") and command.program == "git":
        parsed = options(arguments, "-m --message -e --exclude")
        return (
            ()
            if parsed.has("-n --dry-run") or parsed.operand(0) in ("show", "list")
            else [word for word in parsed.operands if word != "."]
        )
    if program == "find" and "-delete" in arguments:
        return wrappers.found_paths(command)
    parsed = options(arguments, "-t --target-directory")
    if program == "mv" or (program == "rsync" and parsed.has("--remove-source-files")):
        return parsed.operands if parsed.has("-t --target-directory") else parsed.operands[:-1]
    return parsed.operands if program in names(_REMOVERS) else ()


def _unpacked_into(command: Command) -> list[str]:
    if command.program == "unzip":
        return options(command.arguments, "-d").values("-d")
    if command.program != "tar":
        return []
    extracts = re.search(r"\A\w*x|(?<!\S)(?:-\w*x|--extract)", " ".join(command.arguments))
    return options(command.arguments, "-C --directory").values("-C --directory") if extracts else []


def _copies(command: Command) -> Iterator[Change]:
    program = command.program
    if program not in _COPIERS:
        return
    parsed = options(command.arguments, _COPIERS[program])
    *words, last = [*parsed.operands, *filter(None, parsed.values("-t --target-directory"))] or [""]
    target = command.path(last)
    is_folder = os.path.isdir(target) or last.endswith("/") or len(words) > 1
    for word in words:
        merges = word.endswith("/.") or (program == "rsync" and word.endswith("/")) or parsed.has("-T")
        for source in paths(word, command):
            path = target / source.name if is_folder and not merges else target
            if program == "ln":
                # A link is a second name, through which a later command could write.
                yield from (Change(path, whole_tree=True), Change(source))
            else:
                yield Change(path, whole_tree=parsed.has("--delete"), source=source)
