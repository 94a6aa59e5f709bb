"""Stops a commit that would carry a secret."""

import os
from collections.abc import Iterator
from pathlib import Path

from pii.adapters.shared.installing import git, kept_out_of_git
from pii.core.errors import PiiError
from pii.core.setup import SIGNATURE, Coverage, Edit, OwnFile, Place, Scope, Settings, Setup
from pii.core.system.launch import if_installed, pii_command

# Each of these can stop a commit, so another tool's hook never has to be moved or edited.
_HOOKS = ("pre-commit", "commit-msg", "prepare-commit-msg")
# The pre-commit framework gives this name to a hook that it finds, and goes on running it.
_ADOPTED = "pre-commit.legacy"

_SCRIPT = """#!/bin/sh
# {signature}. `pii uninstall --target git-hook` removes it.
{run}
echo "pii: This commit was stopped because pii, or the Python that ran it, was moved or deleted." >&2
echo "To repair it, install pii again and run 'pii install'. To remove it, delete $0." >&2
exit 1
"""


def _hook_file(folder: Path) -> Path:
    files = [folder / name for name in _HOOKS]
    for file in [*files, folder / _ADOPTED]:
        if file.is_file() and SIGNATURE.encode() in file.read_bytes():
            return file
    for file in files:
        if not (file.exists() or file.is_symlink()):
            return file
    raise PiiError(
        f"Other tools own the commit hooks in {folder}, so they were left alone.",
        "Add `pii scan --staged` to the tool that runs them.",
    )


class GitHookSetup(Setup):
    def folder(self, scope: Scope, project: Path) -> Path:
        hooks = git(project, "rev-parse", "--git-path", "hooks")
        if hooks is None:
            raise PiiError(f"{project} is not in a git repository.", "Run this inside the one to protect.")
        return (project / hooks).resolve()

    def edits(self, place: Place, settings: Settings) -> Iterator[Edit]:
        file = _hook_file(place.folder)
        if ".git" not in file.parts:
            yield from kept_out_of_git(place, file)
        # Git runs it with `sh` on Windows too.
        run = if_installed(pii_command("scan", "--staged"))
        yield OwnFile(file, _SCRIPT.format(signature=SIGNATURE, run=run), executable=True)

    def coverage(self, place: Place, settings: Settings) -> Coverage:
        covers = f"what a commit would carry, in every repository that takes its hooks from {place.folder}"
        return Coverage(covers, uncovered=("git commit --no-verify",))

    def problems(self, place: Place, settings: Settings, cwd: Path) -> Iterator[PiiError]:
        if self.folder(place.scope, place.project) != place.folder:
            yield PiiError("Git now takes its hooks from another folder.", place.reinstall)
        file = _hook_file(place.folder)
        if file.exists() and not os.access(file, os.X_OK):
            yield PiiError(f"Git skips {file}, which is not executable.", "Run `chmod +x` on it.")
