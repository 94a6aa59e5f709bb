import json

import pytest

from pii.core.events import Exchange
from pii.core.session.note import NOTE
from pii.service.gateway.wire.chat import WIRE
from pii.service.gateway.wire.formats import Outgoing, mask_request

EMAIL = "ines@fernpost.de"


def sent(session, *messages):
    return mask_request(session, WIRE, Outgoing({"messages": list(messages)}, {})).body["messages"]


def calling(arguments):
    return {"id": "one", "type": "function", "function": {"name": "find", "arguments": arguments}}


@pytest.mark.parametrize(
    "message",
    [
        {"role": "tool", "tool_call_id": "one", "content": [{"type": "text", "text": EMAIL}]},
        {"role": "assistant", "tool_calls": [calling(json.dumps({"to": EMAIL}))]},
        {"role": "assistant", "tool_calls": [calling(f'{{"to": "{EMAIL}'), {"custom": EMAIL}]},
        {
            "role": "user",
            "content": [{"type": "image_url", "image_url": {"url": f"https://a.example/?{EMAIL}"}}],
        },
        {"role": "user", "content": [{"type": "input_audio", "input_audio": {"data": EMAIL}}]},
    ],
)
def test_every_kind_of_message_is_masked(session, message):
    assert "fernpost" not in json.dumps(sent(session, message))


def test_the_note_joins_the_system_message(session):
    (as_text,), (as_parts,) = (sent(session, {"role": "system", "content": one}) for one in ("Hi", ["Hi"]))
    assert (as_text["content"], as_parts["content"][1]["text"]) == (f"Hi\n\n{NOTE}", NOTE)


def test_a_streamed_call_goes_back_as_written_and_a_held_tail_is_not_lost(session):
    replies, arguments = WIRE.replies(Exchange(session)), json.dumps({"to": "nobody@fernpost.de"})
    for delta in ({"content": "see the AP"}, {"tool_calls": [calling(arguments[:9])]}):
        replies.event({"choices": [{"delta": delta}]})
    replies.event({"choices": [{"delta": {"tool_calls": [{"function": {"arguments": arguments[9:]}}]}}]})
    assert replies.close()[0]["choices"][0]["delta"] == {"content": "P"}
    message = {"role": "assistant", "tool_calls": [calling(arguments)]}
    assert sent(session, message)[1] == message
