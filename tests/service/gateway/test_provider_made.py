"""What the provider made goes back untouched. The same block is checked if a client wrote it."""

import base64
import json

import pytest

from pii.installer.verify import provider as scripted
from pii.installer.verify.script import Reply, new_signature
from tests.core.media.drawing import picture_of, saved

EMAIL = "ines@fernpost.de"
TEXT = f"Ask {EMAIL}, password=Vq7mottle2"
SIGNATURE = new_signature()
PICTURE = base64.b64encode(saved(picture_of([EMAIL], size=(420, 70)))).decode()
CITATION = {
    "type": "char_location",
    "cited_text": TEXT,
    "document_title": EMAIL,
    "start_char_index": 2024718836,
}
RESULTS = ("advisor", "code_execution", "bash_code_execution", "web_search", "web_fetch", "mcp", "future")

BLOCKS = {
    "/messages": [
        *(
            {"type": f"{kind}_tool_result", "tool_use_id": "a", "content": {"stdout": TEXT}}
            for kind in RESULTS
        ),
        {"type": "compaction", "content": TEXT, "signature": SIGNATURE},
        {"type": "text", "text": "So.", "citations": [CITATION]},
    ],
    "/responses": [
        {"type": "image_generation_call", "id": "a", "result": PICTURE, "revised_prompt": TEXT},
        {"type": "code_interpreter_call", "id": "a", "outputs": [{"type": "logs", "logs": TEXT}]},
        {"type": "mcp_call", "id": "a", "name": "find", "arguments": "{}", "output": TEXT},
    ],
    "/models/m:generateContent": [
        {"codeExecutionResult": {"output": TEXT}, "thought_signature": SIGNATURE},
        {"inline_data": {"mime_type": "image/png", "data": PICTURE}},
    ],
}


def request_with(path, *blocks):
    opening = {"role": "user", "content": "Hello"}
    if path == "/responses":
        return {"input": [opening, *blocks]}
    if path == "/messages":
        return {"messages": [opening, {"role": "assistant", "content": blocks}]}
    return {"contents": [{"role": "user", "parts": [{"text": "Hello"}]}, {"role": "model", "parts": blocks}]}


@pytest.mark.parametrize("path", BLOCKS)
@pytest.mark.parametrize("how", ["streamed", "whole", "never"])
def test_blocks_go_back_untouched_only_once_the_provider_has_made_them(gateway, provider, path, how):
    body = request_with(path, *BLOCKS[path])
    if is_made := how != "never":
        provider.side_step = Reply(made=tuple(BLOCKS[path]))
        streams = how == "streamed"
        gateway.post(
            path.replace(":g", ":streamG") if streams else path,
            json={**request_with(path), "stream": streams},
        )
    gateway.post(path, json=body)
    returned = provider.requests[-1]
    assert (returned.history == json.loads(json.dumps(next(iter(body.values()))))) is is_made
    assert returned.holds(EMAIL) is is_made and (is_made or PICTURE not in returned.text)


def test_a_string_that_the_provider_made_is_still_masked_where_the_user_sends_it(gateway, provider):
    provider.side_step = Reply(made=(BLOCKS["/messages"][0],))
    gateway.post("/messages", json=request_with("/messages"))
    result = {"type": "tool_result", "tool_use_id": "b", "content": [BLOCKS["/messages"][0]]}
    thinking = {"type": "thinking", "thinking": TEXT, "signature": SIGNATURE}
    gateway.post(
        "/messages", json={"system": TEXT, "messages": [{"role": "user", "content": [result, thinking]}]}
    )
    assert provider.received([EMAIL]) == []


def test_a_token_from_a_reply_goes_back_in_a_field_that_pii_does_not_know(gateway, provider, monkeypatch):
    monkeypatch.setitem(
        scripted._FIXED_ANSWERS, "/messages", {"stop_details": {"fallback_credit_token": SIGNATURE}}
    )
    gateway.post("/messages", json=request_with("/messages"))
    tokens = {"fallback_credit_token": SIGNATURE, "other_token": new_signature()}
    gateway.post("/messages", json=request_with("/messages") | tokens)
    assert [provider.requests[-1].body[name] == token for name, token in tokens.items()] == [True, False]


def test_a_chat_providers_signed_thinking_goes_back_untouched(gateway, provider):
    thought = {"type": "thinking", "thinking": TEXT, "signature": SIGNATURE}
    provider.side_step, messages = Reply("Hi.", made=(thought,)), [{"role": "user", "content": "Hello"}]
    messages.append(
        gateway.post("/chat/completions", json={"messages": messages}).json()["choices"][0]["message"]
    )
    gateway.post("/chat/completions", json={"messages": messages})
    assert provider.requests[-1].history[-1]["thinking_blocks"] == [thought]


def test_a_screenshot_and_geminis_inline_data_become_masked_pictures(gateway, provider):
    screenshot = {"type": "computer_screenshot", "image_url": f"data:image/png;base64,{PICTURE}"}
    gateway.post(
        "/responses", json={"input": [{"type": "computer_call_output", "call_id": "a", "output": screenshot}]}
    )
    sent = provider.requests[-1].history[0]["output"]
    assert sent["type"] == "computer_screenshot" and sent["image_url"].startswith("data:image/png;base64,")
    parts = [{"inline_data": {"mime_type": "image/png", "data": PICTURE}}]
    gateway.post("/models/m:generateContent", json={"contents": [{"role": "user", "parts": parts}]})
    picture, text = provider.requests[-1].history[0]["parts"]
    assert sent["image_url"].endswith(picture["inlineData"]["data"]) and "PII_EMAIL_" in text["text"]
    assert provider.received([EMAIL, PICTURE]) == []


@pytest.mark.parametrize(
    "path, body, reason",
    [
        ("/v1/realtime/calls?intent=quicksilver", {"files": {"sdp": "v=0"}}, "voice call"),
        ("/v1/live", {"json": {"sdp": "v=0"}}, "voice call"),
        ("/v1/files", {"files": {"file": EMAIL}}, "uploads a file"),
    ],
)
def test_voice_and_uploads_are_refused_with_their_own_reason(gateway, provider, path, body, reason):
    assert reason in gateway.post(path, **body).json()["error"]["message"]
    assert provider.requests == []
