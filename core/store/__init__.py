"""All that pii keeps between runs. The imports are late because most commands need none of them."""

from contextlib import closing

from pii.core.system import paths


def check_stores(every_entry: bool) -> None:
    """Raises what a request would meet on opening them. Before the first use it creates nothing."""
    if not paths.vault_file().exists():
        return
    from pii.core.store.stores import open_stores

    with closing(open_stores(on_disk=True)) as stores:
        if every_entry:
            for _ in stores.vault.entries():
                pass
            stores.log.database.check()
            stores.conversations.database.check()
