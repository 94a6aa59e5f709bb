"""Where one installation keeps its files. A different HOME gives a separate installation."""

import hashlib
import os
from pathlib import Path

import platformdirs

# A Unix socket's path holds 104 bytes on macOS.
_SOCKET_PATH_LIMIT = 100


def data_dir() -> Path:
    return platformdirs.user_data_path("pii")


def config_file() -> Path:
    return Path(
        os.environ.get("PII_CONFIG") or platformdirs.user_config_path("pii") / "config.toml"
    ).absolute()


def installation_id() -> str:
    return hashlib.sha256(os.fsencode(data_dir())).hexdigest()[:16]


def socket_file() -> Path:
    beside_data = data_dir() / "control.sock"
    if len(os.fsencode(beside_data)) <= _SOCKET_PATH_LIMIT:
        return beside_data
    # Not TMPDIR: hosts change it, and every client must arrive at the same path.
    return Path("/tmp") / f"pii-{os.getuid()}-{installation_id()}" / "control.sock"


def service_lock() -> Path:
    return data_dir() / "service.lock"


def service_pid() -> Path:
    return data_dir() / "service.pid"


def crash_log() -> Path:
    return data_dir() / "crashes.log"


def short(path: Path) -> str:
    """For messages: the home folder's name is personal."""
    return f"~/{path.relative_to(Path.home())}" if Path.home() in path.parents else str(path)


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
