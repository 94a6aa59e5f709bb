"""Where one installation keeps its files. A different home gives a separate installation."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import platformdirs

HOME_VARIABLE, USER_VARIABLE = ("USERPROFILE", "USERNAME") if sys.platform == "win32" else ("HOME", "USER")
# A Unix socket's path holds 104 bytes on macOS.
_SOCKET_PATH_LIMIT = 100


def user_name() -> str:
    return os.environ.get(USER_VARIABLE, "")


def is_login_home() -> bool:
    if sys.platform == "win32":
        from pii.core.system.windows import profile_folder

        return Path.home() == profile_folder()
    import pwd

    try:
        return Path.home() == Path(pwd.getpwuid(os.getuid()).pw_dir)
    except KeyError:
        return False


@cache
def login_shell() -> str:
    if sys.platform == "win32":
        return "powershell"
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        return ""


def data_dir() -> Path:
    if sys.platform == "win32":  # platformdirs gives the same folder, but for the account, in any home.
        return Path.home() / "AppData/Local/pii"
    return platformdirs.user_data_path("pii")


def config_file() -> Path:
    folder = data_dir() if sys.platform == "win32" else platformdirs.user_config_path("pii")
    return Path(os.environ.get("PII_CONFIG") or folder / "config.toml").absolute()


def installation_id() -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(data_dir()))).hexdigest()[:16]


def socket_file() -> Path:
    """The control socket, or the file that names the port which stands in for it."""
    path = data_dir() / "control.sock"
    can_be_socket = sys.platform != "win32" and len(os.fsencode(path)) <= _SOCKET_PATH_LIMIT
    return path if can_be_socket else path.with_suffix(".port")


def service_lock() -> Path:
    return data_dir() / "service.lock"


def service_pid() -> Path:
    return data_dir() / "service.pid"


def crash_log() -> Path:
    return data_dir() / "crashes.log"


def short(path: Path) -> str:
    """For messages: the home folder's name is personal."""
    return f"~/{path.relative_to(Path.home()).as_posix()}" if Path.home() in path.parents else str(path)


def relative(path: Path, start: Path = Path()) -> str:
    """For reports. No relative path leads to another drive."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return path.as_posix()


def vault_file() -> Path:
    return data_dir() / "vault.db"


def cache_file() -> Path:
    return data_dir() / "cache.db"


def conversations_file() -> Path:
    return data_dir() / "conversations.db"


def corrections_file() -> Path:
    return data_dir() / "corrections.db"


def rules_file() -> Path:
    return data_dir() / "rules.sealed"


def log_file() -> Path:
    return data_dir() / "log.db"
