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
from pii.core.syntax.shell.changes import Change
from pii.core.system import paths
from pii.core.system.path_names import folded
from pii.core.system.text_files import text_at

# Where any installation keeps its data and its policy, so that a path is known however it is spelled.
_DATA_GLOBS = (
    *(".local/share/pii", "application support/pii", "appdata/local/pii"),
    *("${xdg_data_home}/pii", "${localappdata}/pii", "%localappdata%/pii"),
)
_OWN_GLOBS = (
    *_DATA_GLOBS,
    ".config/pii",
    "${xdg_config_home}/pii",
    "${pii_config}",
    ".pii.toml",
    ".piiignore",
)
_PACKAGE_GLOBS = (
    *("*-packages/pii", "*-packages/pii-*.dist-info", "venvs/pii", "uv/tools/pii", "uv/data/tools/pii"),
    *("bin/pii", "bin/pii.exe", "scripts/pii.exe", "bin/pii.cmd", ".local/share/pii-program", "programs/pii"),
)
_START_UP_GLOBS = ("sitecustomize.py", "usercustomize.py", "*-packages/*.pth")
_HOOK_RUNNERS = (".pre-commit-config.yaml", ".husky/*", "lefthook.yml", ".githooks/*")
_SHELL_START_UP = re.compile(
    r"\.(?:bash|zsh)(?:rc|env|_profile)|\.z?profile|\.envrc|config\.fish|.*profile\.ps1|\$\{profile\}"
)


def spellings(path: Path | str) -> set[PurePath]:
    """As written and behind any symlink."""
    return {folded(os.path.abspath(path)), folded(os.path.realpath(path))}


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
        _within_any(places, _DATA_GLOBS)
        or any(place.is_relative_to(top) for place in places for top in folders)
        for places in map(spellings, named)
        if not _within_any(places, ("config.toml", "pii/models"))
    )


class Protected:
    def __init__(self, switches: Sequence[Switches], cwd: Path) -> None:
        self._switches = switches
        self._cwd = cwd
        self._settings = [glob for host in switches for glob in (*host.files, *_moved(host))]
        own = (paths.data_dir(), paths.config_file())
        self._own = {place for path in own for place in spellings(path)}
        self._package = {*spellings(Path(pii.__file__).parent), folded(sys.executable)}

    def what(self, change: Change) -> str:
        """What the change would touch, in words; empty if nothing that is protected."""
        places = spellings(change.path)
        if change.path.name == "__pycache__" or change.path.suffix == ".pyc":
            return ""
        if _overlaps(places, self._own, change) or _within_any(places, _OWN_GLOBS):
            return "pii's own policy or data"
        if _overlaps(places, self._package, change) or _within_any(places, _PACKAGE_GLOBS):
            return "pii's installed package"
        if _within_any(places, _START_UP_GLOBS):
            return "a file that Python runs at start-up"
        if _within_any(places, self._settings) or self._reaches_settings(places, change):
            return "an agent's hook or routing settings"
        if _within_any(places, (".git/hooks",)) or _changes_hooks(change, places):
            return "git's hooks"
        variables = [name for host in self._switches for name in host.variables]
        if _SHELL_START_UP.fullmatch(folded(change.path).name) and any(
            name in change.text for name in (*variables, "PII_CONFIG")
        ):
            return "a variable that routes an agent"
        return ""

    def _reaches_settings(self, places: set[PurePath], change: Change) -> bool:
        """Through a pattern, a folder, or the file to which a settings file links."""
        is_copied_folder = bool(change.source and os.path.isdir(change.source))
        takes_folders = change.whole_tree or change.fills_folder or is_copied_folder
        for glob in self._settings:
            if any(_could_match(place, glob) or (takes_folders and _holds(place, glob)) for place in places):
                return True
        return os.path.lexists(change.path) and _overlaps(places, self._link_targets, change)

    @cached_property
    def _link_targets(self) -> set[PurePath]:
        """People keep their settings in a dotfiles folder, and link to them."""
        bases = (Path.home(), Path.home() / ".config", self._cwd)
        files = {glob.replace("*", middle) for glob in self._settings for middle in ("", ".local")}
        present = filter(os.path.lexists, (os.path.join(base, file) for base in bases for file in files))
        return {folded(os.path.realpath(path)) for path in present}


def _overlaps(places: set[PurePath], protected: set[PurePath], change: Change) -> bool:
    return any(
        place.is_relative_to(other) or (change.whole_tree and other.is_relative_to(place))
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
    is_runner = any(place.match(glob) for place in places for glob in _HOOK_RUNNERS)
    return is_runner and (change.whole_tree or bool(re.search(r"\bpii[ -]scan\b", text_at(change.path))))
