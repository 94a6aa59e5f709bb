"""The `allow_paths` of the config."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from pii.core.errors import PiiError
from pii.core.system.git import root_of
from pii.core.system.path_names import with_slashes


def is_allowed(path: Path, patterns: Sequence[str]) -> bool:
    """A pattern names a file or a folder. A relative one matches at any depth within the repository."""
    if not patterns:
        return False
    whole = Path(os.path.abspath(path))
    # Otherwise `tests` would allow all of a repository that happens to lie in a folder of that name.
    root = root_of(whole.parent) or Path(whole.anchor)
    anchored = tuple(_anchored(pattern, root) for pattern in patterns)
    return gitignore(anchored, "`allow_paths`").match_file(with_slashes(whole) + "/" * os.path.isdir(whole))


@lru_cache(32)
def gitignore(patterns: tuple[str, ...], source: str) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(patterns, backend="simple")
    except ValueError:
        raise PiiError(f"A pattern in {source} is not valid.", "Write it as in a .gitignore file.") from None


def _anchored(pattern: str, root: Path) -> str:
    sign, glob = "!" * pattern.startswith("!"), with_slashes(os.path.expanduser(pattern.removeprefix("!")))
    if glob and not os.path.isabs(glob):
        glob = f"{GitIgnoreSpecPattern.escape(with_slashes(root)).rstrip('/')}/**/{glob.removeprefix('./')}"
    return sign + glob
