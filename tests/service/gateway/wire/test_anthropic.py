import base64
import json
import secrets

import pytest

from pii.core.events import Exchange, Settled
from pii.core.restore.text import substituted
from pii.core.session.note import NOTE
from pii.core.session.sessions import Sessions
from pii.core.store.vault import Meaning
from pii.service.gateway.wire.anthropic import WIRE
from pii.service.gateway.wire.formats import Outgoing, mask_request
from pii.service.gateway.wire.sse import EventStream

EMAIL = "ines@fernpost.de"


def sent(session, *blocks, role="user", **more):
    body = {"model": "m", "messages": [{"role": role, "content": list(blocks)}], **more}
    return mask_request(session, WIRE, Outgoing(body, {})).body


@pytest.mark.parametrize(
    "block",
    [
        {"type": "text", "text": EMAIL},
        {"type": "tool_result", "tool_use_id": "a", "content": EMAIL},
        {"type": "mcp_tool_result", "content": [{"type": "text", "text": EMAIL}]},
        {"type": "tool_use", "id": "a", "name": "find", "input": {EMAIL: 1, "id": EMAIL, "signature": EMAIL}},
        {"type": "document", "title": EMAIL, "source": {"type": "text", "data": EMAIL}},
        {"type": "image", "source": {"type": "url", "url": f"https://a.example/?for={EMAIL}"}},
        {"type": "from_the_future", "anything": [{"deep": EMAIL}]},
    ],
)
def test_every_kind_of_block_is_masked(session, block):
    assert "fernpost" not in json.dumps(sent(session, block))


def test_fields_beside_the_messages_are_masked(session):
    more = {
        "system": EMAIL,
        "tools": [{"name": "find", "description": EMAIL, "input_schema": {"enum": [EMAIL]}}],
        "safeguards": [{"classifier_context": {"cwd": "/home/tokoro/shop", "git": EMAIL}}],
        "metadata": {"user_id": EMAIL},
        "new_field": {EMAIL: EMAIL},
    }
    masked = json.dumps(sent(session, **more))
    assert "fernpost" not in masked
    assert "tokoro" not in masked


def test_a_field_name_is_evidence_for_strings_and_numbers(session):
    arguments = {"password": "Vq7mottle2", "phone": 2024718836, "limit": 128000}
    block = sent(session, {"type": "tool_use", "id": "a", "name": "find", "input": arguments})["messages"][0]
    masked = block["content"][0]["input"]
    assert (masked["password"][:10], masked["phone"][:9], masked["limit"]) == (
        "PII_SECRET",
        "PII_PHONE",
        128000,
    )


def test_thinking_signatures_and_ids_are_untouched_and_the_note_is_last(session):
    signature = secrets.token_urlsafe(300)
    blocks = [
        {"type": "thinking", "thinking": f"mail {EMAIL}", "signature": signature},
        {"type": "redacted_thinking", "data": signature},
        {"type": "tool_use", "id": f"toolu_{signature[:24]}", "name": "Monitor", "input": {}},
    ]
    body = sent(session, *blocks, role="assistant", system=[{"type": "text", "text": "Be kind."}])
    assert body["messages"][0]["content"] == blocks
    assert [block["text"] for block in body["system"]] == ["Be kind.", NOTE]


def test_a_picture_that_cannot_be_read_or_stands_in_an_unknown_place_is_withheld(session):
    data = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(400)).decode()
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}
    masked = json.dumps(sent(session, picture, {"type": "hologram", "frames": [data]}))
    assert masked.count("pii withheld an attachment") == 2
    assert data not in masked


def frames(*events):
    return "".join(
        f"event: {e['type']}\ndata: {json.dumps(e, ensure_ascii=False)}\n\n" for e in events
    ).encode()


def start(index, **block):
    return {"type": "content_block_start", "index": index, "content_block": block}


def delta(index, **piece):
    return {"type": "content_block_delta", "index": index, "delta": piece}


def stop(index):
    return {"type": "content_block_stop", "index": index}


def joined(stream, key, index):
    events = [json.loads(line[6:]) for line in stream.decode().splitlines() if line.startswith("data: ")]
    return "".join(event.get("delta", {}).get(key, "") for event in events if event.get("index") == index)


def test_a_stream_cut_at_every_byte_restores_text_and_parallel_calls(session):
    name = session.mask_text("full_name: Ines Varga").removeprefix("full_name: ")
    password = 'k"7\\nVq7mottle2'
    secret = session.stores.vault.issue({password: Meaning("secret", password)})[password]

    def restore(call_id, tool, arguments):
        values = {k: substituted(v, session.entries_in(v), "exact") for k, v in arguments.items() if k != "n"}
        return Settled(tool, {**arguments, **values})

    untouched = frames({"type": "ping"}, delta(9, type="thinking_delta", thinking=name))
    stream = untouched + frames(
        start(0, type="text", text=""),
        delta(0, type="text_delta", text=f"Grüße, {name[:7]}"),
        delta(0, type="text_delta", text=f"{name[7:]}! See the AP"),
        stop(0),
        start(1, type="tool_use", id="one", name="Write", input={}),
        start(2, type="tool_use", id="two", name="Write", input={}),
        delta(1, type="input_json_delta", partial_json=f'{{"pw":"{secret[:9]}'),
        delta(2, type="input_json_delta", partial_json=f'{{"to":"{name}"}}'),
        delta(1, type="input_json_delta", partial_json=f'{secret[9:]}","n":1.50}}'),
        stop(1),
        stop(2),
    )
    for cut in range(len(stream)):
        events = EventStream(WIRE.replies(Exchange(session, settle=restore)))
        result = events.feed(stream[:cut]) + events.feed(stream[cut:]) + events.close()
        assert result.startswith(untouched)
        assert joined(result, "text", 0) == "Grüße, Ines Varga! See the AP"
        assert joined(result, "partial_json", 1) == '{"pw":"k\\"7\\\\nVq7mottle2","n":1.50}'
        assert joined(result, "partial_json", 2) == '{"to":"Ines Varga"}'


def test_a_held_tail_is_sent_when_the_stream_just_ends(session):
    events = EventStream(WIRE.replies(Exchange(session)))
    stream = frames(start(0, type="text", text=""), delta(0, type="text_delta", text="see the AP"))
    assert joined(events.feed(stream.replace(b"\n", b"\r\n")) + events.close(), "text", 0) == "see the AP"


def test_a_document_keeps_its_title_and_context_and_one_that_is_no_base64_is_withheld(session):
    source = {"type": "base64", "media_type": "application/pdf", "data": "Grüße"}
    masked = json.dumps(
        sent(session, {"type": "document", "source": source, "title": EMAIL, "context": "Q3"})
    )
    assert all(part in masked for part in ("not valid base64", "PII_EMAIL_", "Q3"))


def test_a_schemas_lone_words_are_never_guessed_to_be_names(configure, home):
    configure("")
    sessions = Sessions([])
    schema = {"properties": {"Ingrid": {"enum": ["Wojciech", EMAIL], "description": "Ask Ingrid Haugland."}}}
    body = sent(
        sessions.session("claude-code", "one", str(home)), tools=[{"name": "a", "input_schema": schema}]
    )
    sessions.close()
    masked = body["tools"][0]["input_schema"]["properties"]["Ingrid"]
    assert masked["enum"][0] == "Wojciech" and "fernpost" not in masked["enum"][1]
    assert "Haugland" not in masked["description"]


def test_a_schemas_text_without_spaces_is_still_read_for_names(configure, home):
    configure("")
    sessions = Sessions([])
    schema = {"description": "有问题请联系周雅琳女士。", "default": "docs/cv_Ingrid_Haugland.pdf"}
    tools = [{"name": "a", "input_schema": schema}]
    masked = sent(sessions.session("claude-code", "one", str(home)), tools=tools)["tools"][0]["input_schema"]
    sessions.close()
    assert "周雅琳" not in masked["description"] and "Haugland" not in masked["default"]


def test_a_long_call_gives_signs_of_life_and_nothing_of_its_input_until_it_is_whole(session, monkeypatch):
    monkeypatch.setattr("pii.service.gateway.wire.anthropic_replies._SILENT_SECONDS", 0)
    events = EventStream(WIRE.replies(Exchange(session)))
    opening = start(0, type="tool_use", id="one", name="Write", input={})
    first, second = (frames(delta(0, type="input_json_delta", partial_json=it)) for it in ('{"a":', "1}"))
    nothing = delta(0, type="input_json_delta", partial_json="")
    sent = [events.feed(it) for it in (frames(opening), first, second, frames(stop(0)))]
    parsed = [[json.loads(it[6:]) for it in some.splitlines() if it.startswith(b"data: ")] for some in sent]
    whole = delta(0, type="input_json_delta", partial_json='{"a":1}')
    assert parsed == [[], [opening, nothing], [nothing], [whole, stop(0)]]
