"""The local files that a call names. Any word may be a path, so no host or language needs a reader."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pii.core.system import paths
from pii.core.system.path_names import local_path

MOST_FILES = 64
_MOST_WORDS, _MOST_FOLDERS, _MOST_ENTRIES, _LONGEST_SCRIPT = 2000, 8, 5000, 2**16
_BARE = re.compile(r"""(?:\\ |[^\s"'`=<>|;&(),:@\\])+""")
_WHOLE = re.compile(r"""(?=(?:^|["'`])([^"'`\n]{1,300})(?:["'`]|$))""", re.MULTILINE)
_WINDOWS_PATH = re.compile(r"""(?<![^\s"'=(])(?:\w:/|[\w$:.~-]*+\\)[^\s"'`<>|;&(),]+""")
_PREFIX = re.compile(r"^(?:==> |\+\+\+ b/)?([^\n:]{0,300}?\.\w{1,8})(?::|-\d+-| <==|\n(?=@@))", re.MULTILINE)
_VARIABLE = re.compile(r"^(?:\$\{?\w+\}?|\{\w+\})/")
_RUN = re.compile(
    r"(?:\b(?:python[\d.]*|node|tsx|ruby|perl|php|Rscript|(?:ba|z)?sh|run) |-f |< ?|\.read "
    r"|(?:^|[;&|] )(?=\./))([\w./-]+\.(?:py|[cm]?[jt]s|rb|pl|php|R|sh|sql|jq|awk))\b"
)
_SEARCH = re.compile(r"\b(?:[ef]?grep|rg)\b.* (?:-\w*[hI]|--no-filename)|\bfind .*(?:-exec|xargs)")
_TABLE = re.compile(
    r"(?i)\.(?:[ctp]sv|tab|txt|dat|json[lc]?|ndjson|db3?|sqlite3?|xls[xm]?)(?:\.(?!py|[jt]s|rb|go)|$)"
)
_DATA = re.compile(
    rf"{_TABLE.pattern}|^\.?[^.]*$"
    r"|\.(?:env|ini|cfg|cnf|conf|toml|ya?ml|properties|xml|tfvars)(?:\.(?!(?:py|[jt]s|rb|go)$)|$)"
)


class Named(NamedTuple):
    data: list[Path]
    scripts: list[str]
    """The text of each script that the call runs, which counts as part of the call."""
    has_code: bool
    """Whether it names other files too, so that its result may hold source code."""


def named_by(call: str, result: str, folders: Sequence[Path]) -> Named:
    folders = list(folders)
    _files(_words(call), folders)
    run = _files(_RUN.findall(call), folders)
    scripts = [path.read_text("utf-8", "replace") for path in run if _is_small(path)]
    words = [word for text in (call, *scripts) for word in _words(text)]
    files = [path for path in _files(words, folders) if path not in run]
    # A search gives its paths from the folder that it was given, or from the call's.
    found = _files(_PREFIX.findall(result), folders)
    if _SEARCH.search(call):
        searched = [folder for folder in folders if folder.name in _BARE.findall(call.replace("/", " "))]
        found += _files(
            [f"{it}/**/*.{end}" for it in searched or folders[:1] for end in ("?sv", "jsonl")], [Path()]
        )
    # A search can meet many config files, and shows their lines with the keys.
    data = [path for path in files if _DATA.search(path.name)] + [
        it for it in found if _TABLE.search(it.name)
    ]
    has_code = not all(_DATA.search(path.name) for path in files + found)
    return Named(list(dict.fromkeys(data))[:MOST_FILES], scripts, has_code)


def _words(text: str) -> list[str]:
    words = (*_BARE.findall(text), *_WHOLE.findall(text), *_WINDOWS_PATH.findall(text))
    return [word.replace("\\ ", " ") for word in words]


def _files(words: list[str], folders: list[Path]) -> list[Path]:
    """A word that names a folder adds to `folders`, which covers `cd`, `git -C` and joined paths."""
    found = []
    # Closing one of our own databases would drop this process's locks on it.
    own = os.path.realpath(paths.data_dir()), os.path.realpath(paths.cache_file())
    for word in islice(dict.fromkeys(words), _MOST_WORDS):
        word = re.sub(r"(?i)^(?:\$\{?HOME\}?|\$env:USERPROFILE)(?=/)", "~", word.replace("\\", "/"))
        word = _VARIABLE.sub("", word).removeprefix("///")
        for name in {name for folder in folders for name in _expanded(folder, word) if word.strip("/")}:
            if os.path.isfile(name) and not os.path.realpath(name).startswith((*own, "/proc/", "/sys/")):
                found.append(Path(os.path.abspath(name)))
            elif os.path.isdir(name) and len(folders) < _MOST_FOLDERS and "*" not in word:
                folders += {Path(os.path.abspath(name))}.difference(folders)
    return list(dict.fromkeys(found))


def _expanded(folder: Path, word: str) -> Iterator[str]:
    yield str(local_path(word, folder))
    # Wildcards in the middle of a path could walk a whole disk without a match, so only `**/` is followed.
    if pattern := re.fullmatch(r"([^*?\0]*/|)(\*\*?/)?([\w.-]*(?:[*?][\w.-]*){1,3})", word):
        walked = os.walk(local_path(pattern[1], folder))
        seen = (
            os.path.join(parent, name)
            for parent, _, names in islice(walked, 200 if pattern[2] else 1)
            for name in names
        )
        if re.search(r"\w|/", word):
            yield from (name for name in islice(seen, _MOST_ENTRIES) if Path(name).match(pattern[3]))


def _is_small(path: Path) -> bool:
    return os.access(path, os.R_OK) and path.stat().st_size <= _LONGEST_SCRIPT
