import os

import pytest

from pii.core.errors import PiiError
from pii.core.system.files import locked, private_dir


def test_a_lock_is_held_by_one_at_a_time(home):
    with locked(home / "new/a.lock"), pytest.raises(TimeoutError), locked(home / "new/a.lock", wait=False):
        pass
    with locked(home / "new/a.lock", wait=False):
        assert (home / "new").stat().st_mode & 0o777 == 0o700


def test_a_private_folder_is_closed_to_others_and_must_be_our_own(home, monkeypatch):
    home.chmod(0o755)
    assert private_dir(home).stat().st_mode & 0o777 == 0o700
    monkeypatch.setattr(os, "getuid", lambda: home.stat().st_uid + 1)
    with pytest.raises(PiiError, match="another user"):
        private_dir(home)
