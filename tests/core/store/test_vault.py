import os
import sqlite3
import time
from functools import partial
from unittest import mock

import keyring
import pytest
from hypothesis import given
from hypothesis import strategies as st
from keyring.backend import KeyringBackend

from pii.core.errors import PiiError
from pii.core.placeholders import PLACEHOLDER
from pii.core.store import check_stores, keys, vault
from pii.core.store.cipher import Cipher
from pii.core.store.stores import erase_stores, open_stores
from pii.core.store.vault import Meaning, Vault
from pii.core.system import paths

EMAIL = "ines@fernpost.de"


def issue(stores, value=EMAIL, category="email"):
    return stores.vault.issue({value: Meaning(category, value)})[value]


def stored_email():
    stores = open_stores(on_disk=True)
    placeholder = issue(stores)
    stores.close()
    return placeholder


def test_a_value_keeps_its_placeholder_after_reopening_whatever_its_next_category():
    placeholder = stored_email()
    stores = open_stores(on_disk=True)
    assert PLACEHOLDER.fullmatch(placeholder)
    assert issue(stores, category="secret") == placeholder
    assert stores.vault.lookup(placeholder).exact == EMAIL


def test_another_installation_gives_another_placeholder():
    assert issue(open_stores(on_disk=False)) != issue(open_stores(on_disk=False))


def test_two_values_never_share_a_placeholder(monkeypatch):
    monkeypatch.setattr(vault, "TAG_LENGTH", 1)
    store = Vault(None, Cipher(os.urandom(32)))
    issued = store.issue({f"value {number}": Meaning("custom", "") for number in range(30)})
    assert len(set(issued.values())) == 30
    assert all(store.lookup(placeholder).exact == value for value, placeholder in issued.items())


def test_files_are_private_and_hold_no_value_in_clear():
    stored_email()
    for path in (paths.vault_file(), keys.key_file()):
        assert path.stat().st_mode & 0o077 == 0
        assert b"fernpost" not in path.read_bytes()


def test_a_memory_vault_writes_nothing():
    issue(open_stores(on_disk=False))
    assert not paths.data_dir().exists()


def test_an_entry_expires_ninety_days_after_its_last_use(monkeypatch):
    stores = open_stores(on_disk=False)
    used, unused = issue(stores), issue(stores, "tomas@fernpost.de")
    start = time.time()
    for day in range(1, 92):
        assert stores.vault.counts() == {"email": 2}
        monkeypatch.setattr(time, "time", partial(float, start + day * 86400))
        stores.vault.lookup_all([used] if day == 60 else [])
        stores.vault.expire()
    assert list(stores.vault.lookup_all([used, unused])) == [used]


@given(st.lists(st.sampled_from([0, 1, 91, 4000, -91, -20_000]), max_size=12))
def test_a_clock_that_jumps_erases_nothing(jumps):
    stores, start = open_stores(on_disk=False), time.time()
    placeholders = [issue(stores)]
    stores.conversations.put({("kept",): True})
    for number, days in enumerate([*jumps, 0]):
        with mock.patch("time.time", partial(float, start + days * 86400)):
            stores.vault.expire()
            stores.conversations.expire()
            placeholders.append(issue(stores, f"user{number}@fernpost.de"))
    assert stores.vault.lookup_all(placeholders).keys() == set(placeholders)
    assert stores.conversations.get(("kept",))


@given(st.text(min_size=1, max_size=20).filter(lambda value: any(map(str.isalnum, value))))
def test_a_forgotten_value_is_gone_but_is_recognised_and_gets_its_placeholder_again(value):
    stores = open_stores(on_disk=False)
    placeholder = issue(stores, value)
    assert stores.vault.forget([placeholder]) == 1
    assert (stores.vault.lookup(placeholder), list(stores.vault.entries()), stores.vault.counts()) == (
        None,
        [],
        {},
    )
    found = stores.vault.erased_in(f"\0 {value} \0")
    assert (2, 2 + len(value), placeholder) in [(span.start, span.end, name) for span, name in found]
    assert issue(stores, value, "secret") == placeholder
    assert (stores.vault.lookup(placeholder).exact, stores.vault.erased_in(value)) == (value, [])


@pytest.mark.parametrize(
    "damage",
    [
        lambda: keys.key_file().unlink(),
        lambda: keys.key_file().write_text("nonsense"),
        lambda: keys.key_file().write_text(os.urandom(32).hex()),
        lambda: paths.vault_file().write_bytes(b"not a database" * 100),
    ],
    ids=["lost key", "damaged key", "other key", "damaged vault"],
)
def test_a_vault_that_cannot_be_read_is_never_overwritten(damage):
    stored_email()
    damage()
    before = paths.vault_file().read_bytes()
    with pytest.raises(PiiError, match="pii vault forget"):
        open_stores(on_disk=True)
    assert paths.vault_file().read_bytes() == before
    erase_stores()
    assert stored_email()


def test_a_swapped_row_is_an_error_and_never_a_wrong_value():
    stores = open_stores(on_disk=True)
    mine, other = issue(stores), issue(stores, "tomas@fernpost.de")
    with sqlite3.connect(paths.vault_file()) as connection:
        theirs = "SELECT sealed FROM entries WHERE placeholder = ?"
        swap = f"UPDATE entries SET sealed = ({theirs}) WHERE placeholder = ?"
        connection.execute(swap, (other, mine))
    with pytest.raises(PiiError, match="damaged"):
        stores.vault.lookup(mine)
    with pytest.raises(PiiError, match="damaged"):
        check_stores(every_entry=True)


def test_a_newer_format_is_refused():
    stored_email()
    sqlite3.connect(paths.vault_file()).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(PiiError, match="Upgrade pii"):
        open_stores(on_disk=True)


def test_a_full_disk_gives_no_placeholder_and_loses_nothing():
    stores = open_stores(on_disk=True)
    placeholder = issue(stores)
    with stores.vault._database.transaction() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(PiiError, match="Free some disk space"):
        issue(stores, "x" * 50_000)
    assert stores.vault.lookup(placeholder).exact == EMAIL


class Keyring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.passwords, self.locked = {}, False

    def get_password(self, service, name):
        if self.locked:
            raise keyring.errors.KeyringLocked
        return self.passwords.get(name)

    def set_password(self, service, name, password):
        self.passwords[name] = password


@pytest.fixture
def os_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", Keyring())
    return keyring.get_keyring()


def test_a_throwaway_home_leaves_the_keyring_alone(os_keyring):
    stored_email()
    assert (keys.key_store(), os_keyring.passwords) == ("file", {})


def test_a_locked_keyring_is_reported_and_unlocking_it_is_enough(os_keyring, monkeypatch):
    monkeypatch.setattr(paths, "is_login_home", lambda: True)
    placeholder = stored_email()
    assert keys.key_store() == "keyring"
    os_keyring.locked = True
    with pytest.raises(PiiError, match="Unlock it"):
        open_stores(on_disk=True)
    os_keyring.locked = False
    assert open_stores(on_disk=True).vault.lookup(placeholder).exact == EMAIL
