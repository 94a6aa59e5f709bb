"""The control connection that Windows uses. A data folder with a long path gets it too."""

import socket
import subprocess
import threading

import httpx
import pytest

from pii.cli import hook_client
from pii.cli.client import ServiceClient
from pii.cli.filters import through_service
from pii.core.system import paths
from pii.core.system.files import write_atomically
from pii.core.system.launch import hook_command

EMAIL = b"ines@fernpost.de"


@pytest.fixture(autouse=True)
def long_home(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home / ("long" * 30)))
    yield
    ServiceClient().stop()


@pytest.fixture
def stranger(configure):
    """Another program on the port of a service that died. It keeps what it hears."""
    configure()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        write_atomically(paths.socket_file(), b"%d old-password old-proof" % listener.getsockname()[1])
        yield listener


def test_only_the_password_from_the_private_file_gets_in(service):
    assert paths.socket_file().stat().st_mode & 0o077 == 0
    port, password, proof = paths.socket_file().read_text().split()
    masked = through_service("mask", EMAIL)
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        for headers in ({}, {"x-pii-password": proof}, {"x-pii-password": "é".encode()}):
            for path in ("/hello", "/file/restore", "/service/stop"):
                answer = client.post(path, content=masked, headers=headers)
                assert (answer.status_code, answer.content, proof in str(answer.headers)) == (403, b"", False)
        assert client.get("/hello", headers={"x-pii-password": password}).headers["x-pii-proof"] == proof
    assert through_service("restore", masked) == EMAIL


def test_a_stranger_on_the_port_hears_no_text_and_the_service_starts_again(stranger):
    heard = []

    def agree_to_everything():
        while True:
            with stranger.accept()[0] as connection:
                while request := connection.recv(1 << 16):
                    heard.append(request)
                    connection.sendall(b"HTTP/1.1 200 OK\r\nx-pii-proof: a\r\ncontent-length: 0\r\n\r\n")

    threading.Thread(target=agree_to_everything, daemon=True).start()
    assert through_service("mask", EMAIL).startswith(b"PII_EMAIL_")
    assert heard and all(request.startswith(b"GET /hello") and EMAIL not in request for request in heard)


def test_stopping_gets_past_a_silent_stranger_and_kills_nobody(stranger, monkeypatch):
    monkeypatch.setattr(hook_client, "_SILENCE_SECONDS", 0.1)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        paths.service_pid().write_text(str(bystander.pid))
        assert not ServiceClient().stop()
    assert bystander.returncode == 0 and not paths.socket_file().exists()


def test_the_relay_tells_an_answer_from_a_refusal_and_starts_no_service(service):
    def relay(path):
        done = subprocess.run(hook_command("post", path), input=b"{}", capture_output=True)
        return done.returncode, done.stdout

    assert relay("service/state")[0] == 0 and b'"pid"' in relay("service/state")[1]
    assert relay("service/stat")[0] == 3 and b"`state`" in relay("service/stat")[1]
    service.stop()
    assert relay("service/state") == (2, b"") and service.running() is None
