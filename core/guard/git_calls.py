"""A git command with its folder worked out and the user's aliases followed."""

import os
from dataclasses import dataclass
from pathlib import Path

from pii.core.syntax.shell.command import Command, local_path
from pii.core.syntax.shell.options import names
from pii.core.syntax.shell.programs import git_parts
from pii.core.system import git

LOCAL_SUBCOMMANDS = """add am annotate apply bisect blame branch cat-file check-ignore check-mailmap checkout
    cherry-pick clean commit config describe diff diff-tree for-each-ref format-patch grep hash-object init
    interpret-trailers log ls-files ls-tree merge merge-base mv notes rebase reflog reset restore rev-list
    rev-parse revert rm shortlog show stash status switch tag worktree"""
NETWORK_SUBCOMMANDS = "clone fetch pull push ls-remote remote submodule"
COMMIT_VALUED = (
    "-m --message -F --file -C -c --reuse-message --author --date -t --template --fixup --squash --trailer"
)


@dataclass(frozen=True, repr=False)
class GitCall:
    subcommand: str
    arguments: tuple[str, ...]
    cwd: Path
    settings: tuple[str, ...]
    """What `-c` sets for this one run."""
    stdin: str


def git_call(command: Command) -> GitCall | None:
    if command.program != "git":
        return None
    own, subcommand, arguments = git_parts(command)
    cwd = command.cwd
    for folder in own.values("-C --work-tree"):
        cwd = local_path(folder, cwd)
    settings = tuple(own.values("-c --config-env"))
    if subcommand and subcommand not in names(f"{LOCAL_SUBCOMMANDS} {NETWORK_SUBCOMMANDS}"):
        meaning = _alias(subcommand, settings, cwd).removeprefix("!git ").split() or [subcommand]
        # An alias can be a whole shell line, of which a push is the part that matters.
        subcommand = "push" if meaning[0].startswith("!") and "push" in meaning else meaning[0]
        arguments = (*meaning[1:], *arguments)
    return GitCall(subcommand, arguments, cwd.resolve(), settings, command.stdin or "")


def _alias(name: str, settings: tuple[str, ...], cwd: Path) -> str:
    given = [setting.partition("=")[2] for setting in settings if setting.startswith(f"alias.{name}=")]
    return (
        given[-1]
        if given
        else git.git(cwd if os.path.isdir(cwd) else Path("/"), "config", f"alias.{name}") or ""
    )
