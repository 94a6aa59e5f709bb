import io
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from pii.cli import hook_client
from pii.cli.client import ServiceClient
from pii.cli.filters import through_service
from pii.core.errors import PiiError
from pii.core.store.database import delete_database
from pii.core.store.routes import ensure_routes
from pii.core.system import paths
from pii.core.system.launch import hook_script
from tests.waiting import eventually


@pytest.fixture
def service(configure):
    """In a process of its own."""
    configure()
    client = ServiceClient()
    client.start()
    return client


def mask(text):
    return through_service("mask", text.encode()).decode()


def test_twenty_simultaneous_starts_give_one_process(configure, pii):
    configure()
    with ThreadPoolExecutor(20) as pool:
        answers = set(pool.map(lambda _: pii("service", "start").stdout, range(20)))
    assert answers == {f"The service is running (pid {ServiceClient().running()['pid']}).\n"}


def test_the_socket_is_owner_only_and_a_stopped_service_stays_stopped(service):
    assert paths.socket_file().stat().st_mode & 0o077 == 0
    assert service.stop()
    time.sleep(1)
    assert service.running() is None


def test_killed_at_random_points_it_comes_back_and_every_placeholder_it_gave_restores(service):
    given, moments = {}, random.Random(1)
    for attempt in range(4):
        pid = service.running()["pid"]
        mask("warm")
        threading.Timer(moments.uniform(0.05, 0.4), os.kill, (pid, signal.SIGKILL)).start()
        with suppress(PiiError):
            while (service.running() or {}).get("pid") == pid:
                text = " ".join(f"c{attempt}.{len(given)}.{number}@fernpost.de" for number in range(200))
                given[mask(text)] = text
        eventually(lambda pid=pid: (service.running() or {}).get("pid", pid) != pid)
    assert given
    assert all(through_service("restore", masked.encode()).decode() == text for masked, text in given.items())


def test_a_port_held_by_another_process_blocks_prompts_until_it_is_free(configure, pii, monkeypatch):
    configure()
    routes = ensure_routes()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", routes.url("claude-code"))

    def prompt():
        return pii(
            "hook", "claude-code", "UserPromptSubmit", stdin=json.dumps({"session_id": "a", "prompt": "Hi"})
        )

    with socket.create_server(("127.0.0.1", routes.port)):
        blocked = prompt()
    assert (blocked.returncode, "Run `pii install`" in blocked.stderr) == (2, True)
    eventually(lambda: prompt().returncode == 0)


@pytest.mark.parametrize("host", ["claude-code", "claude-code:direct", "codex"])
def test_a_hook_blocks_on_input_that_it_cannot_read_and_names_the_cause_and_the_fix(service, pii, host):
    call = {"session_id": "a", "cwd": "/", "tool_name": "Bash"}
    for event, payload, cause in [
        ("PreToolUse", '{"cut', "not a JSON object"),
        ("PreToolUse", '["ines@fernpost.de"]', "not a JSON object"),
        ("PreToolUse", "", "lacks `session_id`"),
        ("PreToolUse", json.dumps(call), "lacks `tool_input`"),
        ("PreToolUse", json.dumps({**call, "cwd": ["ines@fernpost.de"]}), "`cwd` is not a string"),
        ("UserPromptSubmit", json.dumps({**call, "text": "ines@fernpost.de"}), "lacks `prompt`"),
        ("PostToolUse", '{"cut', "not a JSON object"),
    ]:
        done = pii("hook", host, event, stdin=payload)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr and "`pii install`" in done.stderr and "fernpost" not in done.stderr


def test_a_sandbox_that_closes_the_socket_is_named_and_no_service_is_started(monkeypatch):
    def closed(*_):
        raise PermissionError

    monkeypatch.setattr("pii.cli.exchange.post", closed)
    with pytest.raises(PiiError, match="sandbox"):
        mask("Hello")
    assert not paths.service_lock().exists()


def test_a_hook_whose_files_are_incomplete_blocks(tmp_path):
    alone = shutil.copy(hook_script(), tmp_path)
    done = subprocess.run([sys.executable, "-I", "-S", alone, "codex", "Stop", "x.sock"], capture_output=True)
    assert (done.returncode, b"Install pii again" in done.stderr) == (2, True)


def test_the_vault_file_of_a_stopped_service_is_a_whole_backup(service):
    masked = mask("ines@fernpost.de")
    service.stop()
    backup = paths.vault_file().read_bytes()
    delete_database(paths.vault_file())
    paths.vault_file().write_bytes(backup)
    assert through_service("restore", masked.encode()).decode() == "ines@fernpost.de"


def test_a_frozen_service_is_named_with_its_fix_and_can_be_stopped(service, monkeypatch, capfd):
    pid = service.running()["pid"]
    monkeypatch.setattr(hook_client, "_SILENCE_SECONDS", 0.3)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"{}")))
    os.kill(pid, signal.SIGSTOP)
    try:
        assert hook_client.run("claude-code", "PreToolUse", str(paths.socket_file())) == 2
        with pytest.raises(PiiError, match="pii service stop"):
            mask("Hello")
    finally:
        assert service.stop()
    assert "does not answer" in capfd.readouterr().err
    assert service.running() is None
