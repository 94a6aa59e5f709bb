"""The `allow_paths` of the config."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from pii.core.system.git import root_of


def is_allowed(path: Path, patterns: Sequence[str]) -> bool:
    """A pattern names a file or a folder. A relative one matches at any depth within the repository."""
    if not patterns:
        return False
    whole = os.path.abspath(path)
    # Otherwise `tests` would allow all of a repository that happens to lie in a folder of that name.
    inside = whole.removeprefix(str(root_of(Path(whole).parent) or "").rstrip("/"))
    for pattern in patterns:
        glob = os.path.expanduser(pattern).removeprefix("./").removeprefix("**/").rstrip("/")
        text, glob = (whole, glob) if glob.startswith("/") else (inside, f"*/{glob}")
        if any(fnmatchcase(f"{text}/", f"{form}/*") for form in (glob, glob.replace("/**/", "/"))):
            return True
    return False
