import httpx
import pytest

from pii.core.session.commands import run_command
from pii.core.session.sessions import Sessions
from pii.core.store.routes import ensure_routes
from tests.strict.client import Client
from tests.strict.provider import StrictProvider


@pytest.fixture
def strict():
    with StrictProvider() as started:
        yield started


@pytest.fixture
def client(service, strict):
    """Talks to the strict provider through Claude Code's route of the gateway."""
    url = ensure_routes("claude-code", strict.url).url("claude-code", strict.url)
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        yield Client(http, strict)


@pytest.fixture
def session_of(service):
    """A conversation as a hook would see it now."""
    sessions = Sessions()
    yield lambda client: sessions.session("claude-code", client.name)
    sessions.close()


@pytest.fixture
def command(session_of, client):
    return lambda line: run_command(session_of(client), line)
