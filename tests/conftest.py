import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from pii.core.system.paths import HOME_VARIABLE

CACHE = Path(os.environ.get("PII_TEST_CACHE") or Path(__file__).parent.parent / ".cache")
FOLDER_VARIABLES = (
    "XDG_",
    "PII_",
    "CLAUDE_",
    "ANTHROPIC_",
    "CODEX_",
    "OPENAI_",
    "OPENCODE_",
    "PI_",
    "GIT_DIR",
)
# Windows opens no socket without it.
OUTER = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _is_proxy(name):
    return name.lower().endswith("_proxy")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets its own home, and so its own installation."""
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(FOLDER_VARIABLES) or _is_proxy(name)]:
        monkeypatch.delenv(name)
    for name in {"SSL_CERT_FILE", "SSL_CERT_DIR"}.intersection(os.environ):
        monkeypatch.setenv(name, os.environ[name])  # To get it back: a gateway in this process takes it out.
    monkeypatch.setenv(HOME_VARIABLE, str(folder))
    yield folder
    if any(folder.rglob("service.lock")):
        stop = [sys.executable, "-P", "-m", "pii", "service", "stop"]
        subprocess.run(stop, env={**OUTER, HOME_VARIABLE: str(folder)}, capture_output=True)


@pytest.fixture
def configure(home):
    """Writes the user's config. Call it before pii first runs: a later loosening needs `pii policy trust`."""
    from pii.core.system import paths

    def write(text='detector = "rules"\n'):
        paths.config_file().parent.mkdir(parents=True, exist_ok=True)
        paths.config_file().write_text(text)

    return write


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """A service in this process can look up no real provider."""
    look_up = socket.getaddrinfo

    def guarded(host, *more, **named):
        if host is not None and os.fsdecode(host) not in ("localhost", "127.0.0.1", "::1"):
            raise socket.gaierror(socket.EAI_NONAME, "Tests stay on this machine")
        return look_up(host, *more, **named)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def offline_variables():
    """For `pii doctor`, which tries the provider: a proxy on loopback that lets nothing out."""
    from pii.installer.verify.provider import Provider

    with Provider() as proxy:
        yield {"https_proxy": proxy.url, "HTTPS_PROXY": proxy.url}


@pytest.fixture
def pii(home, request):
    """Runs the command line in this test's home."""

    def run(*arguments, stdin="", cwd=home):
        command = [sys.executable, "-P", "-m", "pii", *map(str, arguments)]
        text = isinstance(stdin, str)
        offline = request.getfixturevalue("offline_variables") if arguments[:1] == ("doctor",) else {}
        variables = {**offline, **os.environ}
        return subprocess.run(
            command, input=stdin, text=text, capture_output=True, cwd=cwd, env=variables, timeout=300
        )

    return run


@pytest.fixture
def sessions(configure):
    """Core without a service, on rules only."""
    from pii.adapters.registry import hosts
    from pii.core.session.sessions import Sessions

    configure()
    made = Sessions([host.switches for host in hosts().values()])
    yield made
    made.close()


@pytest.fixture
def session(sessions, home):
    return sessions.session("claude-code", "first", str(home))
