import gzip
import json

import httpx
import pytest
import zstandard

from pii.installer.verify.provider import Provider
from pii.installer.verify.request import Request
from pii.installer.verify.script import call, drop, fail, say, stall, together

TURN = {"tools": [{"name": "shell"}], "messages": [{"role": "user", "content": "owner: PII_EMAIL_k7q2ab9x"}]}
STREAMED_TURN = {**TURN, "stream": True}
PATHS = ("/v1/messages", "/v1/responses", "/v1/chat/completions", "/v1beta/models/m:generateContent")


@pytest.fixture
def provider():
    with Provider() as started:
        yield started


@pytest.fixture
def client(provider):
    with httpx.Client(base_url=provider.url, trust_env=False, timeout=60) as opened:
        yield opened


@pytest.mark.parametrize("path", PATHS)
def test_an_unstreamed_reply_holds_the_text_and_every_call(provider, client, path):
    provider.script(together(say("Hello there"), call("first", {"n": 1}), call("second", {})))
    reply = json.dumps(client.post(path, json=TURN).json())
    assert all(f'"{part}"' in reply for part in ("Hello there", "first", "second"))


def test_a_step_can_use_a_placeholder_which_then_arrives_split(provider, client):
    provider.script(lambda seen: say(seen.placeholders("email")[0]))
    stream = client.post("/v1/messages", json=STREAMED_TURN).text
    events = [json.loads(line[6:]) for line in stream.splitlines() if line.startswith("data: ")]
    parts = [event["delta"]["text"] for event in events if event["type"] == "content_block_delta"]
    assert len(parts) > 1
    assert "".join(parts) == "PII_EMAIL_k7q2ab9x"


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/messages", {"messages": TURN["messages"]}),
        ("/v1/messages/count_tokens", TURN),
        ("/v1/responses", {**TURN, "text": {"format": {"type": "json_schema"}}}),
        ("/v1/responses", {"tools": TURN["tools"], "input": [{"type": "compaction_trigger"}]}),
        ("/v1/alpha/search", TURN),
    ],
)
def test_side_requests_are_recorded_and_spend_no_step(provider, client, path, body):
    provider.script(say("Kept"))
    assert client.post(path, json=body).status_code == 200
    assert len(provider.steps) == len(provider.requests) == 1
    assert provider.turns == []


@pytest.mark.parametrize(("encoding", "compress"), [("zstd", zstandard.compress), ("gzip", gzip.compress)])
def test_compressed_and_chunked_bodies_are_read(provider, client, encoding, compress):
    packed = compress(json.dumps(TURN).encode())
    client.post(
        "/v1/responses", content=iter([packed[:9], packed[9:]]), headers={"content-encoding": encoding}
    )
    assert provider.requests[0].body == TURN


def test_a_step_can_fail_drop_or_stall(provider, client):
    provider.script(
        fail(429, "Slow down.", {"retry-after": "3"}), drop(say("a" * 50)), stall(say("b" * 50), 60)
    )
    refused = client.post("/v1/messages", json=STREAMED_TURN)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "3")
    with pytest.raises(httpx.RemoteProtocolError):
        client.post("/v1/messages", json=STREAMED_TURN)
    with pytest.raises(httpx.ReadTimeout):
        client.post("/v1/messages", json=STREAMED_TURN, timeout=0.2)


def test_a_websocket_is_told_to_use_http(client):
    assert client.get("/v1/responses", headers={"upgrade": "websocket"}).status_code == 426


def test_a_step_that_raises_fails_the_test(provider, client):
    provider.script(lambda seen: say(seen.after("no such label")))
    assert client.post("/v1/messages", json=TURN).status_code == 400
    with pytest.raises(LookupError):
        provider.raise_error()


def test_as_a_proxy_it_passes_nothing_on(provider):
    with Provider() as elsewhere, httpx.Client(proxy=provider.url) as proxied:
        assert proxied.get(f"{elsewhere.url}/v1/models?who=ines").status_code == 403
        with pytest.raises(httpx.ProxyError):
            proxied.get(elsewhere.url.replace("http:", "https:"))
        assert elsewhere.requests == []
    assert provider.received(["ines", "tomas"]) == ["ines"]


@pytest.mark.parametrize(
    "hide",
    [
        lambda value: {value: 1},
        lambda value: {"output": json.dumps({"inner": json.dumps([value])})},
        lambda value: {"output": f"Result: {json.dumps(value)}"},
    ],
)
def test_a_value_is_found_however_the_body_escapes_it(hide):
    value = 'Gül"7\\n'
    assert Request("POST", "/", {}, json.dumps(hide(value)).encode()).holds(value)
    assert not Request("POST", "/", {}, json.dumps(hide("other")).encode()).holds(value)
