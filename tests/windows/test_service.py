import ctypes
import json
import locale
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import keyring
import psutil

import pii
from pii.cli.client import ServiceClient
from pii.core.placeholders import PLACEHOLDER
from pii.core.store.keys import delete_key, key_store, load_key
from pii.core.system import paths
from pii.core.system.files import delete, write_atomically
from tests.waiting import eventually

EMAIL = b"ines@fernpost.de"
LOGIN_HOME = os.environ["USERPROFILE"]


def granted(path):
    """The accounts that its access list lets in."""
    security, access_list = ctypes.windll.advapi32, 4
    descriptor, size, text = ctypes.create_string_buffer(4096), ctypes.c_ulong(), ctypes.c_wchar_p()
    assert security.GetFileSecurityW(str(path), access_list, descriptor, 4096, ctypes.byref(size))
    to_text = security.ConvertSecurityDescriptorToStringSecurityDescriptorW
    assert to_text(descriptor, 1, access_list, ctypes.byref(text), None)
    return set(re.findall(r"\(A;[^)]*;([^;)]+)\)", text.value))


def pid():
    return (ServiceClient().running() or {}).get("pid")


def test_this_is_the_wheel_on_a_windows_with_an_old_code_page():
    assert Path(pii.__file__).is_relative_to(sys.prefix)
    assert locale.getencoding() == "cp1252"


def test_twenty_callers_at_once_start_one_service_and_get_their_own_values_back(user, configure):
    configure()

    def round_trip(number):
        text = b"c%d@fernpost.de\r\n" % number
        masked = user.pii("mask", stdin=text)
        assert PLACEHOLDER.fullmatch(masked.decode().removesuffix("\r\n"))
        assert user.pii("restore", stdin=masked) == text
        return pid()

    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(round_trip, range(20))) == {int(paths.service_pid().read_bytes())}
    assert user.pii("service", "stop") == b"The service has stopped.\n"
    assert user.pii("service", "stop") == b"The service was not running.\n"


def test_it_comes_back_by_itself_after_a_kill_and_after_an_upgrade(user, configure):
    configure()
    masked = user.pii("mask", stdin=EMAIL)
    for event in (lambda: psutil.Process(pid()).kill(), lambda: os.utime(pii.__file__)):
        before = pid()
        event()
        eventually(lambda before=before: pid() not in (before, None))
        assert user.pii("restore", stdin=masked) == EMAIL


def test_its_files_are_closed_to_others_and_can_be_erased(user, configure):
    configure()
    shared = granted(paths.data_dir())
    masked = user.pii("mask", stdin=EMAIL)
    assert paths.data_dir().is_relative_to(user.home) and key_store() == "file"
    (own,) = granted(paths.data_dir()) - {"SY"}
    assert shared - {own, "SY"}
    for name in ("key", "routes.json", "control.port"):
        assert granted(paths.data_dir() / name) == {own, "SY"}

    user.pii("vault", "forget", "--yes")
    assert user.pii("restore", stdin=masked, code=1) == masked
    user.pii("uninstall", "--purge", "--yes")
    assert os.listdir(paths.data_dir()) == ["config.toml"]


def test_the_key_of_the_accounts_own_home_goes_into_the_credential_manager(user, monkeypatch):
    assert not paths.is_login_home()
    with monkeypatch.context() as own_home:
        own_home.setenv("USERPROFILE", LOGIN_HOME)
        assert paths.is_login_home()
    monkeypatch.setattr(paths, "is_login_home", lambda: True)
    key = load_key()
    assert (key_store(), load_key()) == ("keyring", key)
    delete_key()
    assert keyring.get_password("pii", paths.installation_id()) is None


def test_nul_is_no_terminal_to_ask_in(user):
    done = subprocess.run([user.program, "vault", "forget"], stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, b"pass --yes" in done.stderr) == (2, True)


def test_the_dashboard_opens(user, configure):
    configure()
    link = user.pii("dashboard").decode().strip()
    with httpx.Client(trust_env=False, follow_redirects=True, timeout=120) as browser:
        assert "Claude Code" in browser.get(link).raise_for_status().text


def test_a_damaged_cache_is_replaced(user, configure):
    configure()
    paths.cache_file().write_bytes(b"No database." * 100)
    assert PLACEHOLDER.search(user.pii("mask", stdin=(EMAIL + b" writes. ") * 100).decode())
    assert not paths.cache_file().exists() or b"No database." not in paths.cache_file().read_bytes()


def test_a_file_keeps_its_access_list_and_a_reader_only_delays_a_change(user):
    file = user.put("settings.json", "{}")
    before = granted(file)
    threading.Timer(0.1, file.open("rb").close).start()
    write_atomically(file, b"[]")
    assert (json.loads(file.read_bytes()), granted(file)) == ([], before)
    threading.Timer(0.1, file.open("rb").close).start()
    delete(file)
    assert not file.exists()
