"""Reads and compares paths in all the spellings of Windows, Git Bash and disks that ignore letter case."""

import os
import re
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

# `C:`, also as a device or as this machine's own share, and as Git Bash, Cygwin and WSL mount it.
_DRIVE = re.compile(
    r"(?i)\A(?:(?://[?.])?/?([a-z]):|//(?:localhost|127\.0\.0\.1)/([a-z])\$"
    r"|(?:/mnt|/cygdrive)?/([a-z]))(?:/|\Z)"
)
# Windows opens the same file with dots or blanks after its name, and with a stream's name.
_IGNORED_ENDING = re.compile(r"(?<=[^./ ])(?:[. ]+|::\$data)(?=/|\Z)")
_HOME_FOLDERS = re.compile(r"(?i)[\\/](?:home|users)[\\/]+\Z")


def local_path(word: str, cwd: Path) -> Path:
    # No file name holds a NUL or a lone surrogate, and the system calls raise on them.
    word = os.path.expanduser(re.sub("[\0\ud800-\udc7f\udd00-\udfff]", "?", word))
    if not cwd.drive:
        return cwd / word
    path = cwd / _DRIVE.sub(lambda found: f"{found[found.lastindex or 0]}:/", word.replace("\\", "/"))
    # A look at a file on an unknown share would already contact that machine.
    is_foreign = path.drive.startswith("\\") and path.drive.lower() not in (
        cwd.drive.lower(),
        Path.home().drive.lower(),
    )
    return Path(cwd.anchor, "$shares", path.as_posix().lstrip("/")) if is_foreign else path


def folded(path: PurePath | str) -> PurePosixPath:
    """One spelling for comparing, such as `/c/users/me`. Some files that differ on Linux share theirs."""
    text = _IGNORED_ENDING.sub("", str(path).lower().replace("\\", "/"))
    return PurePosixPath(_DRIVE.sub(lambda found: f"/{found[found.lastindex or 0]}/", text))


def with_slashes(path: PurePath | str) -> str:
    """For patterns that must not match more files than they name. In lower case only on Windows."""
    return os.path.normcase(path).replace(os.sep, "/")


def home_folder() -> tuple[str, str]:
    """A pattern for the spellings of all that comes before the name of the user's home, and that name."""
    home = PureWindowsPath(Path.home())
    drive = home.drive.removesuffix(":")
    start = rf"(?:{drive}:|(?:/mnt|/cygdrive)?/{drive})" if len(drive) == 1 else ""
    folders = re.findall(r"[^\\]+", str(home.parent)[2 if start else 0 :])
    return "(?i:" + r"[\\/]{1,4}".join([start, *map(re.escape, folders), ""]) + ")", home.name


def is_home_name(text: str, position: int) -> bool:
    """Whether what starts there follows `/home/` or `\\Users\\`."""
    return bool(_HOME_FOLDERS.search(text[max(position - 12, 0) : position]))
