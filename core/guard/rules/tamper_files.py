"""The files that keep pii in force."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path, PurePath

import pii
from pii.core.calls import Switches
from pii.core.guard.rules import WORDS
from pii.core.syntax.shell.changes import Change
from pii.core.system import paths
from pii.core.system.path_names import folded
from pii.core.system.text_files import text_at


def spellings(path: Path | str) -> set[PurePath]:
    """As written and behind any symlink."""
    return {folded(os.path.abspath(path)), folded(os.path.realpath(path))}


def _globs(kind: str) -> list[str]:
    return list(WORDS.table["tamper"][kind])


@lru_cache(64)
def _pattern(globs: tuple[str, ...]) -> re.Pattern[str]:
    either = "|".join(re.escape(glob.lower()).replace(r"\*", "[^/]*") for glob in globs)
    return re.compile(f"/(?:{either or '(?!)'})(?:/|$)")


def _within_any(places: set[PurePath], globs: Sequence[str]) -> bool:
    """Whether one of the paths, or a folder above it, ends like one of the globs."""
    return any(_pattern(tuple(globs)).search(str(place)) for place in places)


def any_private(named: Sequence[Path]) -> bool:
    """Whether a path leads to the vault, its key, the gateway's address or the control socket."""
    folders = spellings(paths.data_dir()) if named else set()
    return any(
        _within_any(places, _globs("data")) or _overlaps(places, folders)
        for places in map(spellings, named)
        if not _within_any(places, ("config.toml", "pii/models"))
    )


class Protected:
    def __init__(self, switches: Sequence[Switches], cwd: Path) -> None:
        self._switches = switches
        self._cwd = cwd
        self._settings = [glob for host in switches for glob in (*host.files, *_moved(host))]
        self._own = spellings(paths.data_dir()) | spellings(paths.config_file())
        self._package = {*spellings(Path(pii.__file__).parent), folded(sys.executable)}

    def what(self, change: Change) -> str:
        """What the change would touch, in words; empty if nothing that is protected."""
        places, whole_tree = spellings(change.path), change.whole_tree
        if change.path.name == "__pycache__" or change.path.suffix == ".pyc":
            return ""
        if _overlaps(places, self._own, whole_tree) or _within_any(places, _globs("data") + _globs("policy")):
            return "pii's own policy or data"
        if _overlaps(places, self._package, whole_tree) or _within_any(places, _globs("package")):
            return "pii's installed package"
        if _within_any(places, _globs("python_start_up")):
            return "a file that Python runs at start-up"
        if _within_any(places, self._settings) or self._reaches_settings(places, change):
            return "an agent's hook or routing settings"
        if _within_any(places, _globs("git_hooks")) or _changes_hooks(change, places):
            return "git's hooks"
        variables = ["PII_CONFIG", *(name for host in self._switches for name in host.variables)]
        is_start_up = _within_any(places, _globs("shell_start_up"))
        is_routing = is_start_up and any(name in change.text.upper() for name in variables)
        return "a variable that routes an agent" if is_routing else ""

    def _reaches_settings(self, places: set[PurePath], change: Change) -> bool:
        """Through a pattern, a folder, or the file to which a settings file links."""
        is_copied_folder = bool(change.source and os.path.isdir(change.source))
        takes_folders = change.whole_tree or change.fills_folder or is_copied_folder
        for glob in self._settings:
            if any(_could_match(place, glob) or (takes_folders and _holds(place, glob)) for place in places):
                return True
        return os.path.lexists(change.path) and _overlaps(places, self._link_targets, change.whole_tree)

    @cached_property
    def _link_targets(self) -> set[PurePath]:
        """People keep their settings in a dotfiles folder, and link to them."""
        bases = (Path.home(), Path.home() / ".config", self._cwd)
        files = {glob.replace("*", middle) for glob in self._settings for middle in ("", ".local")}
        present = filter(os.path.lexists, (os.path.join(base, file) for base in bases for file in files))
        return {folded(os.path.realpath(path)) for path in present}


def _overlaps(places: set[PurePath], protected: set[PurePath], whole_tree: bool = False) -> bool:
    return any(
        place.is_relative_to(other) or (whole_tree and other.is_relative_to(place))
        for place in places
        for other in protected
    )


def _could_match(pattern: PurePath, glob: str) -> bool:
    """Whether a pattern such as `.tool/*.json` takes in the settings, even if they do not exist yet."""
    folder, _, name = glob.lower().rpartition("/")
    if not (folder and f"{pattern.parent}".endswith(f"/{folder}")):
        return False
    return fnmatchcase(name.replace("*", ""), re.sub(r"\$\{\w+\}", "*", pattern.name))


def _holds(folder: PurePath, glob: str) -> bool:
    """A folder without a dot may be a clone of the host, unless it lies among the user's config."""
    *folders, _ = glob.lower().split("/")
    if glob[0] not in ".$" and ".config" not in folder.parts:
        return False
    return any(folder.parts[-end:] == tuple(folders[:end]) for end in range(1, len(folders) + 1))


def _moved(host: Switches) -> Iterator[str]:
    for variable, leading in host.folder_variables.items():
        folders = [f"${{{variable}}}", str(folded(os.environ.get(variable) or f"%{variable}%")).strip("/")]
        rests = [glob.removeprefix(leading) for glob in host.files if glob.startswith(f"{leading}/")]
        yield from (folder + rest for folder in folders for rest in rests)


def _changes_hooks(change: Change, places: set[PurePath]) -> bool:
    if any(place.match(glob) for place in places for glob in (".git/config", ".gitconfig", "git/config")):
        return "hookspath" in change.text.lower()
    if change.whole_tree and folded(change.path).name == ".husky":
        return True
    is_runner = any(place.match(glob) for place in places for glob in _globs("hook_runners"))
    return is_runner and (change.whole_tree or bool(re.search(r"\bpii[ -]scan\b", text_at(change.path))))
