import pytest

from pii.adapters.claude_code.events import ClaudeCodeEvents
from pii.core.events import Hook
from pii.core.store.routes import ensure_routes


@pytest.fixture
def hook(sessions, home):
    """Runs a hook of the conversation that the fixture `session` has."""

    def run(event, variables=(), direct=False, **payload):
        environment = {"ANTHROPIC_BASE_URL": ensure_routes().url("claude-code"), **dict(variables)}
        payload = {"session_id": "first", "cwd": str(home), **payload}
        return ClaudeCodeEvents().on_hook(Hook(event, payload, environment, direct, ensure_routes), sessions)

    return run
