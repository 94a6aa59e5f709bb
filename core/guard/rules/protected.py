"""The files that keep pii in force."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

import pii
from pii.core import paths
from pii.core.calls import Switches
from pii.core.guard.disk import text_at
from pii.core.guard.verdicts import Change

# Where any installation keeps its data and its policy, so that a path is known however it is spelled.
_DATA_GLOBS = (".local/share/pii", "application support/pii", "${xdg_data_home}/pii")
_OWN_GLOBS = (*_DATA_GLOBS, ".config/pii", "${xdg_config_home}/pii", "${pii_config}", ".pii.toml")
_PACKAGE_GLOBS = ("*-packages/pii", "*-packages/pii-[0-9]*", "bin/pii", "venvs/pii", "uv/tools/pii")
_START_UP_GLOBS = ("sitecustomize.py", "usercustomize.py", "*-packages/*.pth")
_HOOK_RUNNERS = (".pre-commit-config.yaml", ".husky/*", "lefthook.yml", ".githooks/*")
_SHELL_START_UP = re.compile(r"\.(?:bash|zsh)(?:rc|env|_profile)|\.z?profile|\.envrc|config\.fish")


def spellings(path: Path) -> set[PurePath]:
    """As written and behind any symlink, in lower case since macOS ignores case."""
    return {PurePath(text.lower()) for text in (os.path.abspath(path), os.path.realpath(path))}


def _is_within(path: PurePath, glob: str) -> bool:
    wanted = glob.lower().split("/")
    windows = (path.parts[start : start + len(wanted)] for start in range(len(path.parts) - len(wanted) + 1))
    return any(all(map(fnmatchcase, window, wanted)) for window in windows)


def _within_any(places: set[PurePath], globs: Sequence[str]) -> bool:
    return any(_is_within(place, glob) for place in places for glob in globs)


def is_private(path: Path) -> bool:
    """Whether the path leads to the vault, its key, the gateway's address or the control socket."""
    places = spellings(path)
    if any(place.name == "config.toml" or _is_within(place, "pii/models") for place in places):
        return False
    folders = spellings(paths.data_dir()) | spellings(paths.socket_file().parent)
    return _within_any(places, _DATA_GLOBS) or any(
        place.is_relative_to(folder) for place in places for folder in folders
    )


class Protected:
    def __init__(self, switches: Sequence[Switches], cwd: Path) -> None:
        self._switches = switches
        self._cwd = cwd
        self._settings = [glob for host in switches for glob in (*host.files, *_moved(host))]
        own = (paths.data_dir(), paths.config_file(), paths.model_dir(), paths.socket_file())
        self._own = {place for path in own for place in spellings(path)}
        self._package = {*spellings(Path(pii.__file__).parent), PurePath(sys.executable.lower())}

    def what(self, change: Change) -> str:
        """What the change would touch, in words; empty if nothing that is protected."""
        places = spellings(change.path)
        if change.path.name == "__pycache__" or change.path.suffix == ".pyc":
            return ""
        if self._overlaps(places, self._own, change) or _within_any(places, _OWN_GLOBS):
            return "pii's own policy or data"
        if self._overlaps(places, self._package, change) or _within_any(places, _PACKAGE_GLOBS):
            return "pii's installed package"
        if _within_any(places, _START_UP_GLOBS):
            return "a file that Python runs at start-up"
        if _within_any(places, self._settings) or self._reaches_settings(places, change):
            return "an agent's hook or routing settings"
        if _within_any(places, (".git/hooks",)) or _changes_hooks(change, places):
            return "git's hooks"
        variables = [name for host in self._switches for name in host.variables]
        if _SHELL_START_UP.fullmatch(change.path.name) and any(
            name in change.text for name in (*variables, "PII_CONFIG")
        ):
            return "a variable that routes an agent"
        return ""

    def _overlaps(self, places: set[PurePath], protected: set[PurePath], change: Change) -> bool:
        return any(
            place.is_relative_to(other) or (change.whole_tree and other.is_relative_to(place))
            for place in places
            for other in protected
        )

    def _reaches_settings(self, places: set[PurePath], change: Change) -> bool:
        """Through a folder, a pattern, or the file to which a settings file links."""
        for glob in self._settings:
            *folders, name = glob.lower().split("/")
            for place in places:
                as_pattern = re.sub(r"\$\{\w+\}", "*", place.name)
                if (
                    folders
                    and place.parent.match("/".join(folders))
                    and fnmatchcase(name.replace("*", ""), as_pattern)
                ):
                    return True
                leading = ("/".join(folders[:end]) for end in range(1, len(folders) + 1))
                is_folder = any(place.match(start) for start in leading) and (
                    glob[0] in ".$" or ".config" in place.parts
                )
                if is_folder and (change.whole_tree or (change.source and change.source.is_dir())):
                    return True
        return os.path.lexists(change.path) and self._overlaps(places, set(self._link_targets()), change)

    def _link_targets(self) -> Iterator[PurePath]:
        """People keep their settings in a dotfiles folder, and link to them."""
        for base in (Path.home(), Path.home() / ".config", self._cwd):
            for glob in self._settings:
                for name in {glob.replace("*", ""), glob.replace("*", ".local")}:
                    path = os.path.join(base, name)
                    if os.path.lexists(path) and (target := os.path.realpath(path)) != path:
                        yield PurePath(target.lower())


def _moved(host: Switches) -> Iterator[str]:
    for variable, leading in host.folder_variables.items():
        folders = [f"${{{variable}}}", *filter(None, [os.environ.get(variable, "").strip("/")])]
        rests = [glob.removeprefix(leading) for glob in host.files if glob.startswith(f"{leading}/")]
        yield from (folder + rest for folder in folders for rest in rests)


def _changes_hooks(change: Change, places: set[PurePath]) -> bool:
    if any(place.match(glob) for place in places for glob in (".git/config", ".gitconfig", "git/config")):
        return "hookspath" in change.text.lower()
    if change.whole_tree and change.path.name == ".husky":
        return True
    is_runner = any(place.match(glob) for place in places for glob in _HOOK_RUNNERS)
    return is_runner and (change.whole_tree or bool(re.search(r"\bpii[ -]scan\b", text_at(change.path))))
