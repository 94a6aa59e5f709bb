"""`git-secret` and `git-push`: secrets on their way into history or an agent's config, and any push."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pii.core.guard.git_calls import git_call
from pii.core.guard.rules import WORDS
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.placeholders import Entry
from pii.core.policy.allowed_paths import is_allowed
from pii.core.syntax.shell.changes import Change
from pii.core.syntax.shell.command import Command
from pii.core.system import git
from pii.core.system.git import Revision
from pii.core.system.path_names import folded
from pii.core.system.paths import relative
from pii.core.system.text_files import text_at

MOST_CHARACTERS = 16 * 2**20
_LARGEST_COPY = 2**20
# From this length a secret is taken for real, since the lines of a private key are not known one by one.
_KEY_LENGTH = 32
_LINES_OF_CONTEXT = 3
_USE_AN_IGNORED_FILE = (
    "Put it in a file that git ignores, such as `.env`, and read it from there. "
    "If git does not ignore that file yet, first add it to `.gitignore` in a call of its own."
)


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    if any((git_call(command) or command).has("pushes") for command in case.commands):
        yield Verdict("git-push", "A push publishes commits. Leave it to the user.")
    if case.policy.level("git-secret") == "off":
        return
    for change in case.changes:
        yield from _judge_change(change, case)
    local = [call for call in map(git_call, case.commands) if call and not call.elsewhere]
    for index, call in enumerate(local):
        yield from _judge_call(call, local[:index], case)


def _judge_change(change: Change, case: Case) -> Iterator[Verdict]:
    if is_allowed(change.path, case.policy.allow_paths):
        return
    text = change.text
    if change.source and os.path.isfile(change.source) and change.source.stat().st_size <= _LARGEST_COPY:
        text = text_at(change.source)
    secrets = [
        entry
        for entry in case.values.secrets(text)
        if change.source or len(entry.exact) >= _KEY_LENGTH or case.values.is_real(entry)
    ]
    if not secrets or not _any_new(secrets, text_at(change.path)):
        return
    deed = f"This would put a secret into {change.path.name}, which"
    if _is_agent_config(change.path, case):
        yield Verdict("git-secret", f"{deed} an agent loads. Refer to an environment variable there.")
    elif git.would_commit(change.path) and not (change.source and git.would_commit(change.source)):
        yield Verdict("git-secret", f"{deed} git would commit. {_USE_AN_IGNORED_FILE}")


def _any_new(secrets: Sequence[Entry], held: str) -> bool:
    return any(entry.exact not in held and entry.decoded not in held for entry in secrets)


def _is_agent_config(path: Path, case: Case) -> bool:
    globs = [glob for host in case.switches for glob in (*host.files, *host.other_config)]
    return any(folded(place).match(glob.lower()) for place in (path, path.parent) for glob in globs)


def _judge_call(call: Command, earlier: Sequence[Command], case: Case) -> Iterator[Verdict]:
    if any(case.values.secrets("\n".join(call.find("message")))):
        yield Verdict("git-secret", "The message holds a secret. Describe the change without it.")
    if call.options.subcommand == "add":
        yield from _judge_names(call, case)
    if not (git.root_of(call.cwd) and os.path.isdir(call.cwd)):
        return
    changed = [each for each in _carried(call, earlier) if not is_allowed(each.path, case.policy.allow_paths)]
    mend = "Take it out of the commits that are not pushed yet." if call.has("pushes") else "Unstage it."
    left = MOST_CHARACTERS
    for path, old, new in git.texts(call.cwd, changed):
        text = _changed_lines(old, new)
        if (left := left - len(text)) < 0:
            yield Verdict("too-large", "This carries more text than pii checks in one call. Run `pii scan`.")
            return
        if _any_new(list(case.values.secrets(text)), old):
            name = relative(path, call.cwd)
            yield Verdict("git-secret", f"This would carry a secret in {name}. {mend} {_USE_AN_IGNORED_FILE}")
            return


def _judge_names(call: Command, case: Case) -> Iterator[Verdict]:
    """A file that is not there yet can only be judged by its name."""
    for path in map(call.path, call.options.operands):
        is_for_keys = WORDS.regex("key_file").fullmatch(folded(path).name)
        if is_for_keys and not os.path.exists(path) and not is_allowed(path, case.policy.allow_paths):
            yield Verdict("git-secret", f"{path.name} is a file for secrets. Add it to `.gitignore` instead.")


def _carried(call: Command, earlier: Sequence[Command]) -> list[Revision]:
    if call.options.subcommand == "add" and call.options.has("-f --force"):
        return _added(call)
    if call.options.subcommand == "push":
        return _unpushed(call)
    parsed = call.options
    if call.options.subcommand != "commit" or parsed.has("--dry-run"):
        return []
    before = [other for other in earlier if git.root_of(other.cwd) == git.root_of(call.cwd)]
    added = [
        revision
        for other in before
        if other.options.subcommand in ("add", "stage")
        for revision in _added(other)
    ]
    if parsed.has("-a --all") or parsed.operands:
        added += git.revisions(call.cwd, "diff", "--", *parsed.operands)
    return _with_staged(added, call.cwd)


def _with_staged(added: Sequence[Revision], cwd: Path) -> list[Revision]:
    """A file that is added again is committed as it is now, which may be after the secret was taken out."""
    staged = {revision.path: revision for revision in git.revisions(cwd, "diff", "--cached")}
    for revision in added:
        staged[revision.path] = Revision(revision.path, staged.get(revision.path, revision).old_blob)
    return list(staged.values())


def _added(call: Command) -> list[Revision]:
    parsed = call.options
    if parsed.has("-n --dry-run") or not os.path.isdir(call.cwd):
        return []
    wanted = ["." if "${" in word else word for word in parsed.operands] or [":/"]
    unignored = () if parsed.has("-f --force") else ("--exclude-standard",)
    new = (
        [] if parsed.has("-u --update") else git.listed_files(call.cwd, "--others", *unignored, "--", *wanted)
    )
    return [
        *git.revisions(call.cwd, "diff", "--", *wanted),
        *(Revision(Path(os.path.normpath(path))) for path in new),
    ]


def _unpushed(call: Command) -> list[Revision]:
    parsed = call.options
    if parsed.has("-d --delete -n --dry-run"):
        return []
    sources = ["HEAD" if "${" in spec else spec.lstrip("+").partition(":")[0] for spec in parsed.operands[1:]]
    everything = ["--branches", "--tags"] if parsed.has("--all --mirror --tags --branches") else []
    refs = [source for source in sources or ["HEAD"] if not source.startswith("-") and source]
    return git.revisions(
        call.cwd, "log", "--format=", "--ignore-missing", *everything, *refs, "--not", "--remotes", "--"
    )


def _changed_lines(old: str, new: str) -> str:
    """The new lines, with enough around them to show a label or a header."""
    held, lines = set(old.split("\n")), new.split("\n")
    fresh = (index for index, line in enumerate(lines) if line not in held)
    near = {index + step for index in fresh for step in range(-_LINES_OF_CONTEXT, _LINES_OF_CONTEXT + 1)}
    return "\n".join(line for index, line in enumerate(lines) if index in near or (near and index == 0))
