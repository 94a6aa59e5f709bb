"""Asks git what it ignores, and what a commit or a push would carry."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pii.core.errors import PiiError
from pii.core.system.text_files import LARGEST_FILE, as_text, text_at

_PATIENCE_SECONDS = 30
# A repository's own config must not make a mere question start a program.
_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
_RAW = ("--raw", "-z", "--no-abbrev", "--find-renames", "--diff-filter=d", "--no-relative")
_SUBMODULE = "160000"


@dataclass(frozen=True, repr=False)
class Revision:
    """One file's change. A blob id of zeros means no earlier version, or the file in the working tree."""

    path: Path
    old_blob: str = "0"
    new_blob: str = "0"


def root_of(path: Path) -> Path | None:
    """Found without starting git, since most calls need no more than this."""
    return next(filter(is_root, (path, *path.parents)), None)


def is_root(folder: Path) -> bool:
    """A sandbox can leave an empty `.git` folder behind, which git itself passes over."""
    return os.path.isfile(folder / ".git") or os.path.exists(folder / ".git" / "HEAD")


def git(cwd: Path, *arguments: str, stdin: str = "") -> str | None:
    """None if git answers no, or fails."""
    try:
        done = subprocess.run(
            [*_GIT, *arguments],
            cwd=cwd,
            input=os.fsencode(stdin),
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
        )
    except FileNotFoundError as error:
        if not cwd.is_dir():
            raise
        raise PiiError("git is not on PATH.", "Install it, then run `pii service stop`.") from error
    except subprocess.TimeoutExpired:
        raise PiiError("git did not answer in time.", "Try again when the repository is less busy.") from None
    return os.fsdecode(done.stdout) if done.returncode == 0 else None


def _answer(cwd: Path, *arguments: str) -> list[str]:
    output = git(cwd, *arguments)
    if output is None:
        raise PiiError("git could not list the files.", "Run `git status`, and mend what it reports.")
    return output.split("\0")[:-1]


def would_commit(path: Path) -> bool:
    path = Path(os.path.realpath(path))
    root = root_of(path.parent)
    if root is None or ".git" in path.relative_to(root).parts:
        return False
    return git(root, "check-ignore", "--quiet", "--", str(path)) is None


def committed_text(path: Path) -> str:
    """Empty for a file that the last commit lacks."""
    root = root_of(path.parent)
    return (root and git(root, "cat-file", "blob", f"HEAD:{path.relative_to(root).as_posix()}")) or ""


def listed_files(cwd: Path, *arguments: str, own_options: Sequence[str] = ()) -> list[Path]:
    return [cwd / name for name in _answer(cwd, *own_options, "ls-files", "-z", *arguments)]


def revisions(cwd: Path, command: str, *arguments: str) -> list[Revision]:
    """What `git diff` or `git log` lists with these arguments."""
    root, found = root_of(cwd) or cwd, []
    fields = iter(_answer(cwd, command, *_RAW, *arguments))
    for field in fields:
        if field.lstrip().startswith(":"):
            _, mode, old, new, status = field.split()
            names = [next(fields) for _ in range(2 if status[0] in "RC" else 1)]
            if mode != _SUBMODULE:
                found.append(Revision(root / names[-1], old, new))
    return list(dict.fromkeys(found))


def texts(cwd: Path, changed: Sequence[Revision]) -> Iterator[tuple[Path, str, str]]:
    """Each file's path, old text and new text. One that is not text is empty."""
    if not changed:
        return
    with subprocess.Popen(
        [*_GIT, "cat-file", "--batch"], cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as reader:
        for revision in changed:
            if revision.new_blob.strip("0"):
                new = _blob(reader, revision.new_blob)
            else:
                new = "" if revision.path.is_symlink() else text_at(revision.path)
            yield (
                revision.path,
                _blob(reader, revision.old_blob) if new and revision.old_blob.strip("0") else "",
                new,
            )


def _blob(reader: "subprocess.Popen[bytes]", name: str) -> str:
    assert reader.stdin and reader.stdout
    reader.stdin.write(f"{name}\n".encode())
    reader.stdin.flush()
    header = reader.stdout.readline().split()
    if len(header) != 3:
        raise PiiError("git cannot read one of its objects.", "Run `git fsck`.")
    content = reader.stdout.read(min(int(header[2]), LARGEST_FILE + 1))
    for left in range(int(header[2]) - len(content) + 1, 0, -LARGEST_FILE):
        reader.stdout.read(min(left, LARGEST_FILE))
    return as_text(content)
