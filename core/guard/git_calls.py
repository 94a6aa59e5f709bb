"""A git command with its folder worked out and the user's aliases followed."""

import os
from dataclasses import replace
from pathlib import Path

from pii.core.syntax.programs import record
from pii.core.syntax.shell.command import Command, once_per_command
from pii.core.syntax.shell.options import options
from pii.core.system import git
from pii.core.system.path_names import local_path


@once_per_command
def git_call(command: Command) -> Command | None:
    """Git's own options are gone from its words. What `-c` sets joins its `GIT_CONFIG` variables."""
    if command.program != "git":
        return None
    own, cwd = options(command.arguments, record("git")), command.cwd
    for folder in own.values("-C --work-tree"):
        cwd = local_path(folder, cwd)
    settings, words = own.values("-c --config-env"), own.operands
    if words and not command.options.subcommand:
        given = [
            setting.partition("=")[2] for setting in settings if setting.startswith(f"alias.{words[0]}=")
        ]
        stored = git.git(cwd if os.path.isdir(cwd) else Path("/"), "config", f"alias.{words[0]}") or words[0]
        meaning = (given or [stored])[-1].removeprefix("!git ").split()
        # An alias can be a whole shell line, of which a push is the part that matters.
        is_push = "push" in meaning and meaning[0].startswith("!")
        words = (*(["push"] if is_push else meaning), *words[1:])
    env = {**command.env, "GIT_CONFIG_OPTIONS": "\n".join(settings)}
    return replace(command, words=("git", *words), cwd=cwd.resolve(), env=env)
