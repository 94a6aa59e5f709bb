"""The files that a command writes, removes, moves or copies."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import UNKNOWN, Command, once_per_command, with_feeders
from pii.core.syntax.shell.printing import printed
from pii.core.syntax.shell.sed import SedScript
from pii.core.syntax.shell.wrappers import listed_paths

PATCH_HEADER = re.compile(r"(?m)^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *)(.*?)(\r?)$")
_DIFF_HEADER = re.compile(r"(?m)^(\+\+\+ |--- )(?:[ab]/)?(\S+)()")
# A search of a whole tree would keep the user waiting, and settings lie near the top of theirs.
_DEPTHS = ("/", "/*/", "/*/*/")
_MOST_MATCHES = 2000
# Where the call does not show what a folder gets or loses, only one that is made for settings counts.
_DOT_FOLDER = re.compile(r"(?:\A|[\\/])\.\w[^\\/]*[\\/]?\Z")
_DEVICE = re.compile("/dev/(?!shm/)")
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
    yield from (Change(command.path(word)) for word in command.error_files if not _DEVICE.match(word))
    copied = command.find("reads") if command.has("concatenates") else ()
    for path in written_files(command):
        sources = (source for source in with_feeders(command) if source.has("prints_words"))
        passed_on = "\n".join(f"{_inserted_by(source)}\n{source.stdin or ''}" for source in sources)
        text = written_text(command)
        yield Change(path, passed_on if not text or (command.by_powershell and UNKNOWN in text) else text)
        yield from (Change(path, source=source) for word in copied for source in paths(word, command))
    yield from _copies(command)
    for word in listed_paths(command) if command.has("removes_found") else command.find("removes"):
        yield from (Change(path, whole_tree=True) for path in paths(word, command))
    code = code_of(command)
    for word, text in _edited(command):
        whole_tree = bool(code and code.calls("removes_trees") and _DOT_FOLDER.search(word))
        yield from (Change(path, text, whole_tree) for path in paths(word, command))
    for word in command.find("unpacks_into"):
        yield Change(command.path(word), fills_folder=bool(_DOT_FOLDER.search(word)))


@once_per_command
def written_files(command: Command) -> list[Path]:
    """The files that get the command's output."""
    named = (*command.output_files, *command.find("tees"))
    return [command.path(word) for word in named if not _DEVICE.match(word)]


def written_text(command: Command) -> str | None:
    return command.stdin if command.has("tees") else printed([command])


def added_lines(patch: str) -> str:
    return "\n".join(re.findall(r"(?m)^\+(.*)", patch))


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
    patterns = list(dict.fromkeys(path.as_posix().replace("/**/", depth) for depth in _DEPTHS))
    matches = (match for pattern in patterns for match in glob.iglob(pattern, include_hidden="**" in word))
    return [Path(patterns[0]), *map(Path, islice(matches, _MOST_MATCHES))]


def _edited(command: Command) -> Iterator[tuple[str, str]]:
    """The files that it changes in place, each with the text that may go into it."""
    names, text = command.find("edits"), _inserted_by(command) if command.has("sed") else ""
    names += [name for script in command.find("sed") for name in SedScript(script).written]
    if code := code_of(command):
        # Little of a whole file's text goes into the files that it writes.
        names, text = names or code.changed_paths(), "" if command.is_file else "\n".join(code.strings())
    yield from ((name, text) for name in names)
    for patch in command.find("patch"):
        parts = (PATCH_HEADER if PATCH_HEADER.search(patch) else _DIFF_HEADER).split(patch)
        yield from zip(map(str.strip, parts[2::4]), map(added_lines, parts[4::4]), strict=True)


def _inserted_by(command: Command) -> str:
    """The words that a command can put into its output. What sed replaces or deletes is not among them."""
    if command.is_cmdlet:
        return "\n".join(command.find("inserts"))
    by_sed = [text for script in command.find("sed") for text in SedScript(script).inserted]
    return "\n".join(by_sed if command.has("sed") else command.arguments)


def _copies(command: Command) -> Iterator[Change]:
    words, last = command.find("sources"), "".join(command.find("target")[-1:])
    merged = set(command.find("merges"))
    for word in words:
        target = command.path(last)
        into_folder = os.path.isdir(target) or last.endswith(("/", "\\")) or len(words) > 1
        for source in paths(word, command):
            path = target / source.name if into_folder and word not in merged else target
            if command.has("links"):
                # A link is a second name, through which a later command could write.
                yield from (Change(path, whole_tree=True), Change(source))
            else:
                yield Change(path, whole_tree=command.has("mirrors"), source=source)
