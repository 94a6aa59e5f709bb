"""Finds values in files, or in what is staged for a commit."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from pathlib import Path

from pii.core.errors import PiiError, unknown_name
from pii.core.policy import CATEGORIES, Mode, Policy
from pii.core.policy.allowed_paths import gitignore, is_allowed
from pii.core.scan.rule_values import RuleValues
from pii.core.system import git
from pii.core.system.paths import relative
from pii.core.system.text_files import read_text, text_at

# Secrets, and cards, bank accounts and national ids. Names and addresses are all over a healthy repository.
DEFAULT_CATEGORIES = ("secret", "account")
IGNORE_FILE = ".piiignore"
_FILES_PER_TASK = 64
_LONE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    column: int
    category: str
    rule: str


def scanning_for(policy: Policy, categories: Sequence[str], is_for_commit: bool) -> Policy:
    for name in categories:
        if name not in CATEGORIES:
            raise unknown_name("category", name, CATEGORIES)
    # What the user keeps from models, such as a code name, may still belong in a commit.
    usual = DEFAULT_CATEGORIES if is_for_commit else (*DEFAULT_CATEGORIES, "custom")
    wanted = categories or [name for name in usual if policy.masks(name)]
    modes: dict[str, Mode] = {name: "mask" if name in wanted else "off" for name in CATEGORIES}
    return replace(policy, categories={**policy.categories, **modes})


def _skipper(policy: Policy, cwd: Path) -> Callable[[Path], bool]:
    """The ignore file needs no trust, so it works in CI. It has no say in an agent's calls."""
    folder = git.root_of(cwd) or cwd
    ignored = gitignore(tuple(text_at(folder / IGNORE_FILE).splitlines()), IGNORE_FILE)

    def skips(file: Path) -> bool:
        whole = Path(os.path.abspath(file))
        is_ignored = whole.is_relative_to(folder) and ignored.match_file(whole.relative_to(folder))
        return is_ignored or is_allowed(file, policy.allow_paths)

    return skips


def scan_paths(cwd: Path, paths: Sequence[Path], policy: Policy) -> list[Finding]:
    listed = dict.fromkeys(file for path in paths for file in _files(path))
    files = list(filterfalse(_skipper(policy, cwd), listed))
    tasks = [files[first : first + _FILES_PER_TASK] for first in range(0, len(files), _FILES_PER_TASK)]
    if len(tasks) < 4:
        return sorted(_scan_files(policy, files))
    with ProcessPoolExecutor() as pool:
        return sorted(finding for found in pool.map(partial(_scan_files, policy), tasks) for finding in found)


def scan_staged(cwd: Path, paths: Sequence[Path], policy: Policy) -> list[Finding]:
    """A value that the last commit already holds in that file is not this commit's doing."""
    if not git.root_of(cwd):
        raise PiiError("This folder is not in a git repository.", "Run `pii scan` without --staged.")
    staged = git.revisions(cwd, "diff", "--cached", "--", *map(str, paths))
    skips = _skipper(policy, cwd)
    wanted = [revision for revision in staged if not skips(revision.path)]
    values = RuleValues(policy)
    versions = git.texts(cwd, wanted)
    return sorted(found for path, old, new in versions for found in _findings(path, new, values, policy, old))


def _files(path: Path) -> Iterable[Path]:
    """A file that is named is scanned even if git ignores it."""
    if not path.exists():
        raise PiiError(f"{path} does not exist.", "Check the path.")
    if not path.is_dir():
        return [path]
    if git.root_of(path.resolve()):
        return _listed(path, "--cached", "--others")
    # With an empty repository of its own, git applies the `.gitignore` files of any folder.
    with tempfile.TemporaryDirectory() as empty:
        git.git(Path(empty), "init", "--quiet", "--bare")
        return _listed(path, "--others", own_options=(f"--git-dir={empty}", "--work-tree=."))


def _listed(folder: Path, *which: str, own_options: Sequence[str] = ()) -> list[Path]:
    files: list[Path] = []
    for path in git.listed_files(folder, *which, "--exclude-standard", own_options=own_options):
        if path.is_symlink():
            continue
        # Git lists a repository within a repository as one entry.
        files += _files(path) if path != folder and git.is_root(path) else [path] if path.is_file() else []
    return files


def _scan_files(policy: Policy, files: Sequence[Path]) -> list[Finding]:
    values, findings = RuleValues(policy), list[Finding]()
    for path in files:
        try:
            text = read_text(path)
        except OSError as error:
            raise PiiError(f"{path} cannot be read: {error.strerror}.", "Add it to `allow_paths`.") from error
        except PiiError as error:
            raise PiiError(f"{path}: {error.cause}", error.fix) from error
        findings += _findings(path, text, values, policy)
    return findings


def _findings(path: Path, text: str, values: RuleValues, policy: Policy, old: str = "") -> Iterator[Finding]:
    name, line, line_start, counted = relative(path), 1, 0, 0
    lines = _LONE_CARRIAGE_RETURN.sub("\n", text)
    for start, end, category, rule, _ in values.find(text):
        line += lines.count("\n", counted, start)
        line_start = lines.rfind("\n", counted, start) + 1 or line_start
        counted = start
        if text[start:end] not in policy.allow_values and text[start:end] not in old:
            yield Finding(name, line, start - line_start + 1, category, rule)
