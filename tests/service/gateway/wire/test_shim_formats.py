"""Gemini, Bedrock's Converse and Pi's transcript, which reach the service through a shim."""

import base64
import json
import secrets

import pytest

from pii.core.session.history import WrittenCall
from pii.core.session.note import NOTE
from pii.service.gateway.wire.formats import Outgoing, mask_request, wire_for

EMAIL = "ines@fernpost.de"
SIGNATURE = secrets.token_urlsafe(120)
SOUND = base64.b64encode(b"ID3" + bytes(200)).decode()


def gemini(command, result, media):
    call = {"functionCall": {"name": "bash", "args": {"command": command}}, "thoughtSignature": SIGNATURE}
    parts = [{"inlineData": {"mimeType": "audio/mpeg", "data": media}}]
    response = {"name": "bash", "response": {"name": "bash", "content": result}, "parts": parts}
    return "/v1beta/models/m:streamGenerateContent", {
        "systemInstruction": {"parts": [{"text": EMAIL}]},
        "tools": [{"functionDeclarations": [{"name": "bash", "description": EMAIL}]}],
        "contents": [
            {"role": "user", "parts": [{"text": EMAIL}, {"fromTheFuture": {"deep": EMAIL}}]},
            {"role": "model", "parts": [{"text": "to made.up@fernpost.de", "thought": True}, call]},
            {"role": "user", "parts": [{"functionResponse": response}]},
        ],
    }


def converse(command, result, media):
    thinking = {"reasoningText": {"text": "to made.up@fernpost.de", "signature": SIGNATURE}}
    call = {"toolUseId": "call-1", "name": "bash", "input": {"command": command}}
    content = [{"text": result}, {"document": {"format": "txt", "name": EMAIL, "source": {"bytes": media}}}]
    return "/model/m/converse-stream", {
        "system": [{"text": EMAIL}, {"cachePoint": {"type": "default"}}],
        "toolConfig": {"tools": [{"toolSpec": {"name": "bash", "description": EMAIL}}]},
        "messages": [
            {"role": "user", "content": [{"text": EMAIL}, {"fromTheFuture": {"deep": EMAIL}}]},
            {"role": "assistant", "content": [{"reasoningContent": thinking}, {"toolUse": call}]},
            {"role": "user", "content": [{"toolResult": {"toolUseId": "call-1", "content": content}}]},
        ],
    }


def transcript(command, result, media):
    thinking = {"type": "thinking", "thinking": "to made.up@fernpost.de", "thinkingSignature": SIGNATURE}
    call = {"type": "toolCall", "id": "call-1", "name": "bash", "arguments": {"command": command}}
    content = [{"type": "text", "text": result}, {"type": "image", "data": media, "mimeType": "image/png"}]
    tools = [{"name": "bash", "description": EMAIL}]
    return "/pi/transcript", {
        "messages": [
            {"role": "system", "content": EMAIL, "sections": {"a": EMAIL, "b": None}, "toolsAdded": tools},
            {"role": "user", "content": [{"type": "from_the_future", "deep": EMAIL}]},
            {"role": "assistant", "content": [thinking, call], "errorMessage": EMAIL},
            {"role": "toolResult", "toolCallId": "call-1", "content": content, "details": {"diff": "+Will"}},
        ]
    }


@pytest.fixture(params=[gemini, converse, transcript])
def sent(request, session):
    """The masked request, after a call into which the name `Will` was restored."""
    word = session.mask_text("first_name: Will").removeprefix("first_name: ")
    call = WrittenCall("bash", {"command": f"echo {word}"})
    session.take_call("call-1", call, {"command": "echo Will"}, by_name=True)
    path, body = request.param("echo Will", "Will", SOUND)
    return json.dumps(mask_request(session, wire_for(path), Outgoing(body, {})).body)


def test_every_part_is_masked_unknown_ones_too(sent):
    assert EMAIL not in sent


def test_a_restored_word_returns_neither_in_its_call_nor_in_the_result(sent):
    assert "Will" not in sent and sent.count("PII_PERSON") == 2


def test_thinking_and_signatures_are_untouched(sent):
    assert SIGNATURE in sent and "to made.up@fernpost.de" in sent


def test_what_cannot_be_read_is_withheld_with_a_reason(sent):
    assert SOUND not in sent and "pii withheld an attachment" in sent


def test_the_note_is_added_once(sent):
    assert sent.count(NOTE) == 1


def test_pis_other_kinds_of_request_are_masked_and_get_no_messages(session):
    body = {"input": [{"type": "text", "text": EMAIL}], "state": {"customer": EMAIL}}
    masked = mask_request(session, wire_for("/pi/transcript"), Outgoing(body, {})).body
    assert masked.keys() == body.keys() and EMAIL not in json.dumps(masked)


def test_gemini_behind_a_google_login_is_read_inside_its_envelope(session):
    path, inner = gemini("ls", EMAIL, SOUND)

    def masked(body):
        return mask_request(session, wire_for(path), Outgoing(body, {})).body

    envelope = {"model": "m", "project": "tern-4711"}
    assert masked({**envelope, "request": inner}) == {**envelope, "request": masked(inner)}
