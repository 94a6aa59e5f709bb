"""The installation's key: in the OS keyring, or in an owner-only file where there is none."""

import os
from pathlib import Path
from typing import Literal

from pii.core.errors import PiiError
from pii.core.system import paths
from pii.core.system.files import delete, locked, write_atomically

KEY_BYTES = 32
_KEYRING_SERVICE = "pii"
_IN_KEYRING = "keyring"


def key_file() -> Path:
    """Holds the key, or the word `keyring`, so that a locked keyring is never taken for a first run."""
    return paths.data_dir() / "key"


def key_store() -> Literal["keyring", "file"] | None:
    if not key_file().exists():
        return None
    return "keyring" if key_file().read_bytes().strip() == _IN_KEYRING.encode() else "file"


def load_key() -> bytes:
    """Makes the key on first use, but never while a vault needs an earlier one."""
    if key_store() is None:
        _create_key()
    stored = _from_keyring() if key_store() == "keyring" else key_file().read_text("ascii", "replace")
    try:
        key = bytes.fromhex(stored)
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise _lost("it is gone or damaged")
    return key


def delete_key() -> None:
    if key_store() == "keyring":
        import keyring

        try:
            keyring.delete_password(_KEYRING_SERVICE, paths.installation_id())
        except keyring.errors.PasswordDeleteError:
            pass  # Gone already.
        except keyring.errors.KeyringError as error:
            raise _locked_keyring() from error
    delete(key_file())


def _create_key() -> None:
    with locked(paths.data_dir() / "key.lock"):
        if key_store():
            return
        if paths.vault_file().exists():
            raise _lost(f"{key_file()} is missing")
        key = os.urandom(KEY_BYTES).hex()
        # A throwaway home must leave nothing in the user's keyring.
        in_keyring = paths.is_login_home() and _to_keyring(key)
        write_atomically(key_file(), (_IN_KEYRING if in_keyring else key).encode())


def _to_keyring(key: str) -> bool:
    import keyring

    try:
        keyring.set_password(_KEYRING_SERVICE, paths.installation_id(), key)
        return keyring.get_password(_KEYRING_SERVICE, paths.installation_id()) == key
    except Exception:  # Backends raise their system's errors too, as in a Windows login over SSH.
        return False


def _from_keyring() -> str:
    import keyring

    try:
        return keyring.get_password(_KEYRING_SERVICE, paths.installation_id()) or ""
    except keyring.errors.KeyringError as error:
        raise _locked_keyring() from error


def _locked_keyring() -> PiiError:
    return PiiError(
        "The keyring that holds the vault's key is locked or out of reach.", "Unlock it and try again."
    )


def _lost(why: str) -> PiiError:
    return PiiError(
        f"The vault's key cannot be read: {why}. The vault was left as it is.",
        "Put the key back from a backup, or start anew with `pii vault forget`.",
    )
