import base64
import json
import secrets

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from pii.core.errors import PiiError
from pii.core.events import Exchange, Settled
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.text import substituted
from pii.core.session.note import NOTE
from pii.installer.verify.script import say
from pii.service.gateway.wire.formats import Outgoing, mask_request
from pii.service.gateway.wire.responses import TOOL_WIRE, WIRE
from pii.service.gateway.wire.sse import EventStream

EMAIL = "ines@fernpost.de"
PASSWORD = "Vq7\"mo'tt\\le2x"


def sent(session, *items, **more):
    return mask_request(session, WIRE, Outgoing({"model": "m", "input": list(items), **more}, {})).body


def message(role, text):
    kind = "output_text" if role == "assistant" else "input_text"
    return {"type": "message", "role": role, "content": [{"type": kind, "text": text}]}


def script(source, call_id="one"):
    return {"type": "custom_tool_call", "call_id": call_id, "name": "exec", "input": source}


def result(text, call_id="one"):
    output = [{"type": "input_text", "text": text}]
    return {"type": "custom_tool_call_output", "call_id": call_id, "output": output}


def printed(output, **fields):
    wrapped = {
        "chunk_id": "269f57",
        "wall_time_seconds": 0.5,
        **(fields or {"exit_code": 0}),
        "output": output,
    }
    return json.dumps(wrapped, ensure_ascii=False, separators=(",", ":"))


def sent_result(session, text):
    return sent(session, result(text))["input"][0]["output"][0]["text"]


def word(session):
    return session.mask_text("first_name: Will").split()[-1]


@pytest.mark.parametrize(
    "item",
    [
        {"role": "user", "content": EMAIL},
        message("developer", EMAIL),
        message("assistant", EMAIL),
        script(EMAIL),
        result(printed(EMAIL)),
        {"type": "function_call", "call_id": "a", "name": "find", "arguments": json.dumps({"id": EMAIL})},
        {"type": "function_call_output", "call_id": "a", "output": EMAIL},
        {"type": "agent_message", "author": EMAIL, "content": [{"type": "input_text", "text": EMAIL}]},
        {"type": "additional_tools", "tools": [{"type": "namespace", "tools": [{"description": EMAIL}]}]},
        {
            "role": "user",
            "name": EMAIL,
            "content": [{"type": "input_image", "image_url": f"https://a/?{EMAIL}"}],
        },
        {"role": "user", "internal_chat_message_metadata_passthrough": {"calls": [EMAIL]}},
        {"type": "from_the_future", "anything": [{"deep": EMAIL}]},
    ],
)
def test_every_kind_of_item_is_masked(session, item):
    assert "fernpost" not in json.dumps(sent(session, item))


def test_the_turn_metadata_stays_json_and_keeps_its_ids(session):
    ids = {"turn_id": "01a2dbf0-bd2a-7d30-8123-8e2c322eae60", "turn_started_at_unix_ms": 4111111111111111}
    metadata = json.dumps({**ids, "workspaces": {f"/home/tokoro/{EMAIL}": {}}}, separators=(",", ":"))
    headers = {"x-codex-turn-metadata": metadata, "x-codex-turn-state": secrets.token_urlsafe(60)}
    body = {"input": EMAIL, "client_metadata": {"x-codex-turn-metadata": metadata}}
    masked = mask_request(session, WIRE, Outgoing(body, headers))
    assert not any(value in json.dumps(masked) for value in ("tokoro", "fernpost"))
    assert masked.headers["x-codex-turn-state"] == headers["x-codex-turn-state"]
    assert masked.headers["x-codex-turn-metadata"] == masked.body["client_metadata"]["x-codex-turn-metadata"]
    assert json.loads(masked.headers["x-codex-turn-metadata"]).items() > ids.items()


def test_encrypted_content_and_ids_are_untouched(session):
    blob, call_id = secrets.token_urlsafe(300), f"call_{secrets.token_urlsafe(24)}"
    items = [
        {"type": "reasoning", "id": call_id, "summary": [{"text": EMAIL}], "encrypted_content": blob},
        {
            "type": "function_call",
            "namespace": "collaboration",
            "name": "spawn_agent",
            "arguments": json.dumps({"message": blob}),
        },
        {"type": "compaction", "encrypted_content": blob},
        {"type": "agent_message", "content": [{"type": "encrypted_content", "encrypted_content": blob}]},
        {"type": "function_call", "call_id": call_id, "name": "find", "arguments": '{"n": 1.50}'},
        {"type": "function_call_output", "call_id": call_id, "output": "None."},
    ]
    body = sent(session, *items, prompt_cache_key=blob)
    assert (body["input"], body["prompt_cache_key"]) == (items, blob)


def test_the_note_goes_beside_the_instructions(session):
    rules, prompt = message("developer", "Be brief."), message("user", "Hello.")
    assert sent(session, rules, prompt) == {
        "model": "m",
        "input": [rules, message("developer", NOTE), prompt],
    }
    assert sent(session, prompt, instructions="Be brief.")["instructions"] == f"Be brief.\n\n{NOTE}"
    assert sent(session, prompt)["instructions"] == NOTE


@pytest.mark.parametrize(
    "wrap",
    [
        printed,
        lambda text: f'Warning: truncated output\n\n[{{"status":"fulfilled","value":{printed(text)}}}]',
        lambda text: json.dumps({"content": [{"type": "text", "text": text}]}, separators=(",", ":")),
    ],
)
def test_a_value_in_a_printed_result_is_stored_as_it_stands_in_its_file(session, wrap):
    masked = sent_result(session, wrap(f"DB_PASSWORD={PASSWORD}\nPORT=80\n"))
    (entry,) = session.entries_in(masked).values()
    assert entry.exact == PASSWORD
    assert masked == wrap(f"DB_PASSWORD={entry.placeholder}\nPORT=80\n")


def test_a_printed_json_file_keeps_its_layout_and_its_escapes(session):
    file = f'{{ "password" :\t{json.dumps(PASSWORD)},\n   "city": "K\\u00f6ln", "n": 1.50 }}'
    masked = sent_result(session, file)
    assert "le2x" not in masked
    assert substituted(masked, session.entries_in(masked), "exact") == file


def test_a_result_that_was_cut_inside_an_escape_is_still_masked(session):
    cut = printed(f"one\nto {EMAIL}\n").replace("\\n", "\\…9 tokens truncated…", 1)
    assert PLACEHOLDER.sub(EMAIL, masked := sent_result(session, cut)) == cut != masked


def test_results_without_values_keep_their_characters(session):
    pieces = st.sampled_from(['"', "\\", "\n", "ü", "\ud83d", "\x1b", "{", "a ", '{"type":"text","text":"'])

    @given(st.lists(pieces).map("".join), st.lists(pieces).map("".join))
    def check(around, output):
        text = around + printed(output) + around
        assert sent_result(session, text) == text

    check()


@pytest.mark.parametrize("sent_before", range(4))
def test_a_word_stays_hidden_in_later_output_of_a_command_that_is_still_running(session, sent_before):
    items = [
        result("Will it run?", "earlier"),
        script(f"greet {word(session)}"),
        result(printed("", session_id=7)),
        result(printed("Hi Will"), "poll"),
    ]
    sent(session, *items[:sent_before])
    earlier, _, _, poll = (json.dumps(item) for item in sent(session, *items)["input"])
    assert ("Will" in earlier, "Will" in poll) == (True, False)


def test_what_cannot_be_checked_is_withheld(session):
    encoded = base64.b64encode(b"no picture" * 50).decode()
    parts = [
        {"type": "input_image", "image_url": f"data:image/png;base64,{encoded}"},
        {"type": "input_file", "filename": EMAIL, "file_data": encoded},
        {"type": "input_audio", "audio_url": f"data:audio/wav;base64,{encoded}"},
    ]
    content = sent(session, {"role": "user", "content": parts})["input"][0]["content"]
    assert [part["text"][:13] for part in content] == ["[pii withheld"] * 3
    with pytest.raises(PiiError, match="could not be checked"):
        mask_request(session, TOOL_WIRE, Outgoing({"images": parts[:1]}, {}))


def frames(*events):
    return "".join(
        f"event: {event['type']}\ndata: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events
    ).encode()


def events_of(stream):
    return [json.loads(line[6:]) for line in stream.decode().splitlines() if line.startswith("data: ")]


def reply(*pieces):
    item, place = message("assistant", "".join(pieces)), {"output_index": 0, "content_index": 0}
    return [
        *({"type": "response.output_text.delta", "delta": piece, **place} for piece in pieces),
        {"type": "response.output_text.done", "text": "".join(pieces), **place},
        {"type": "response.content_part.done", "part": item["content"][0], **place},
        {"type": "response.output_item.done", "item": item, "output_index": 0},
        {"type": "response.completed", "response": {"output": [item]}},
    ]


def restored(exchange, stream, cut=0):
    events = EventStream(WIRE.replies(exchange))
    return events_of(events.feed(stream[:cut]) + events.feed(stream[cut:]) + events.close())


def streamed_text(events):
    return "".join(event.get("delta", "") for event in events)


def test_a_stream_cut_at_every_byte_is_restored_in_every_copy_of_its_text(session):
    name = word(session)
    stream = frames(*reply(f"Grüße, {name[:7]}", f"{name[7:]}! See the AP"))
    for cut in range(len(stream)):
        events = restored(Exchange(session), stream, cut)
        assert streamed_text(events) == "Grüße, Will! See the AP"
        assert events[-4:] == reply("Grüße, Will! See the AP")[-4:]
    replayed = sent(session, events[-2]["item"])["input"]
    assert replayed == [message("assistant", f"Grüße, {name}! See the AP")]


def test_a_held_tail_is_sent_when_the_stream_just_ends(session):
    assert streamed_text(restored(Exchange(session), frames(reply("see the AP")[0]))) == "see the AP"


def test_a_reply_in_json_stays_json(session):
    secret = session.mask_text(f"DB_PASSWORD={PASSWORD}").partition("=")[2]
    events = restored(Exchange(session), frames(*reply("{", f'"found": "{secret}"}}')))
    assert json.loads(streamed_text(events)) == json.loads(events[-4]["text"]) == {"found": PASSWORD}


def test_text_that_returns_to_a_model_keeps_what_could_not_be_masked_again(session):
    name, email = word(session), session.mask_text(EMAIL)
    stream = frames(*reply(f"{name} {email}"))
    assert streamed_text(restored(Exchange(session, shows_text=False), stream)) == f"{name} {email}"
    assert streamed_text(restored(Exchange(session, shows_words=False), stream)) == f"{name} {EMAIL}"


def test_a_refused_call_goes_back_as_written_with_the_refusal_as_its_result(session):
    written = script("send()")
    ending = [{"type": "response.output_item.done", "item": written}]
    ending += [{"type": "response.completed", "response": {"output": [written]}}]
    exchange = Exchange(session, settle=lambda _, name, __: Settled(name, {"input": "// No."}, "Refused."))
    done, completed = restored(exchange, frames(*ending))
    assert [done["item"]] == completed["response"]["output"] == [script("// No.")]
    replayed, answer = sent(session, done["item"], result("Script completed"))["input"]
    assert (replayed, answer["output"]) == (written, "Refused.")


@pytest.mark.parametrize("stream", [True, False])
def test_any_client_can_use_the_gateway(gateway, provider, stream):
    provider.side_step = lambda seen: say(f"Mailed {seen.placeholders('email')[0]}.")
    body = zstandard.compress(json.dumps({"model": "m", "input": f"Mail {EMAIL}", "stream": stream}).encode())
    answer = gateway.post("/v1/responses", content=body, headers={"content-encoding": "zstd"})
    response = events_of(answer.content)[-1]["response"] if stream else answer.json()
    assert response["output"][0]["content"][0]["text"] == f"Mailed {EMAIL}."
    assert provider.received([EMAIL]) == []


@pytest.mark.parametrize(
    "remote",
    ["https://oauth2:X@git.fernpost.de/a", "https://X@git.fernpost.de/a", "https://a.de/?private_token=X"],
)
def test_a_token_in_the_git_remote_is_not_taken_for_an_id(session, remote):
    token = secrets.token_hex(20)
    headers = {"x-codex-turn-metadata": json.dumps({"origin": remote.replace("X", token)})}
    assert token not in json.dumps(mask_request(session, WIRE, Outgoing({}, headers)).headers)


def test_the_name_of_a_hosted_tool_is_no_persons(session):
    session.mask_text("full_name: Ines Varga")
    assert session.mask_text("Varga") != "Varga"
    call = {"type": "mcp_call", "name": "Varga", "server_label": "desk", "arguments": EMAIL}
    (masked,) = sent(session, call)["input"]
    assert (masked["name"], masked["arguments"][:10]) == ("Varga", "PII_EMAIL_")
