"""Each of the strict provider's checks can fail."""

import httpx
import pytest

from pii.installer.verify.script import Reply, call, say, together
from tests.strict.client import TOOLS, Client
from tests.strict.provider import Refused, StrictProvider

RESULT = {
    "type": "advisor_tool_result",
    "tool_use_id": "srv",
    "content": {"type": "advisor_result", "text": "Go."},
}


@pytest.fixture
def client():
    with (
        StrictProvider() as provider,
        httpx.Client(base_url=provider.url, trust_env=False, timeout=60) as http,
    ):
        client = Client(http, provider)
        client.say("Hello", Reply("Hi.", together(call("Read", {"path": "a"})).calls, made=(RESULT,)))
        yield client


def assert_refused(client, response, reason):
    assert response.status_code == 400
    with pytest.raises(Refused, match=reason):
        client.provider.raise_error()


def test_an_unchanged_history_passes(client):
    client.messages[0]["content"] = [
        {"type": "text", "text": "Hello", "cache_control": {"type": "ephemeral"}}
    ]
    client.say("More", say("Fine."))
    assert client.provider.signatures_checked == 1


@pytest.mark.parametrize("change", [{"system": "Other"}, {"tools": TOOLS * 2}, {}])
def test_thinking_is_bound_to_the_system_prompt_the_tools_and_the_messages(client, change):
    client.messages[0]["content"] += "" if change else "!"
    assert_refused(client, client.post(**change), "before signed thinking")


@pytest.mark.parametrize(
    "index, change",
    [
        (0, {"thinking": "Hm."}),
        (1, {"content": {**RESULT["content"], "text": "No."}}),
        (2, {"text": "Ho."}),
        (3, {"input": {"path": "b"}}),
    ],
)
def test_what_it_made_must_come_back_as_it_was(client, index, change):
    client.messages[1]["content"][index] |= change
    assert_refused(client, client.post(), "came back altered")


@pytest.mark.parametrize(
    "path, body, reason",
    [
        ("messages", {"messages": [], "model": "m"}, "lacks `max_tokens`"),
        ("messages", {"messages": [], "model": "m", "max_tokens": "PII_PHONE_k7q2ab9x"}, "is no int"),
        (
            "responses",
            {"input": [{"type": "computer_call_output", "call_id": "a", "output": "text"}]},
            "output is no object",
        ),
        (
            "chat/completions",
            {"model": "m", "messages": [{"role": "user", "content": [{"type": "text"}]}]},
            "body.messages",
        ),
    ],
)
def test_a_request_must_fit_the_sdks_types(client, path, body, reason):
    assert_refused(client, client.http.post(f"/v1/{path}", json=body), reason)
