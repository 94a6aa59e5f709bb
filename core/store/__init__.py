"""All that pii keeps between runs. The imports are late because `pii status` needs only `keys`."""

from pii.core import paths


def check_vault() -> None:
    """Raises if any entry cannot be read. It creates nothing."""
    from pii.core.store.cipher import Cipher
    from pii.core.store.keys import load_key
    from pii.core.store.vault import Vault

    if paths.vault_file().exists():
        vault = Vault(paths.vault_file(), Cipher(load_key()))
        try:
            for _ in vault.entries():
                pass
        finally:
            vault.close()
