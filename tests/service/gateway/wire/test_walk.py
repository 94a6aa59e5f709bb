"""What holds for every format: replayed replies and calls, headers, and unknown requests."""

import json
import secrets

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pii.core.errors import PiiError
from pii.core.events import Exchange, Settled
from pii.core.session.sessions import Sessions
from pii.service.gateway.wire.anthropic import WIRE
from pii.service.gateway.wire.calls import settle
from pii.service.gateway.wire.formats import Outgoing, mask_request
from pii.service.gateway.wire.reply_text import ReplyText

EMAIL = "ines@fernpost.de"


def replayed(session, *blocks):
    body = {"messages": [{"role": "assistant", "content": list(blocks)}]}
    return mask_request(session, WIRE, Outgoing(body, {})).body["messages"][0]["content"]


def text(words):
    return {"type": "text", "text": words}


def call(arguments, name="Bash"):
    return {"type": "tool_use", "id": "call_0", "name": name, "input": arguments}


def word(session):
    return session.mask_text("first_name: Will").split()[-1]


def run(session, written, name="Bash"):
    """Passes a call to the host, and returns it as the host replays it."""
    ready = json.loads(session.show(json.dumps(written)))
    settle(Exchange(session, settle=lambda *_: Settled(name, ready)), "call_0", name, written)
    return call(ready, name)


@pytest.mark.parametrize("restarts", [False, True])
def test_a_word_stays_hidden_in_a_reply_that_the_user_interrupted(session, home, restarts):
    name = word(session)
    shown = ReplyText(Exchange(session)).feed(f"I asked {name} to")
    later = Sessions().session("claude-code", "first", str(home)) if restarts else session
    assert (shown, replayed(later, text(shown))) == ("I asked Will to", [text(f"I asked {name} to")])


def test_a_word_from_another_conversation_stays_hidden_in_an_interrupted_reply(sessions, session):
    name = word(sessions.one_off())
    shown = ReplyText(Exchange(session)).feed(f"I asked {name} to")
    assert replayed(session, text(shown)) == [text(f"I asked {name} to")]


def test_a_word_stays_hidden_in_a_call_that_the_user_edited(session):
    name = word(session)
    run(session, {"command": f"echo {name}"})
    assert replayed(session, call({"command": "echo Will > log"})) == [
        call({"command": f"echo {name} > log"})
    ]


def test_a_reply_or_call_from_before_pii_keeps_its_bytes_when_a_word_is_learned(session):
    earlier = [text("Will do."), call({"command": "echo Will do"})]
    assert replayed(session, *earlier) == earlier
    session.take_reply(f"Hello {word(session)}")
    assert replayed(session, *earlier) == earlier


def test_a_reply_from_before_pii_follows_a_stricter_policy(sessions, configure, session, home):
    earlier = text(f"Tell {EMAIL} about Project Tern.")
    assert "Tern" in replayed(session, earlier)[0]["text"]
    configure('detector = "rules"\nalways_mask = ["Project Tern"]')
    assert "Tern" not in replayed(sessions.session("claude-code", "first", str(home)), earlier)[0]["text"]


def test_calls_go_back_as_written_when_the_provider_gives_each_the_same_id(session):
    written = [
        call({"command": f"echo {word(session)}"}),
        call({"command": "mail nobody@fernpost.de"}),
        call({"path": "a", "offset": 1}, "Read"),
        call({"path": "a", "offset": 200}, "Read"),
        call({}, "TaskList"),
    ]
    history = []
    for count, one in enumerate(written, 1):
        history.append(run(session, one["input"], one["name"]))
        assert replayed(session, *history) == written[:count]


def test_a_call_is_not_taken_for_another_conversations_with_the_same_id(sessions, session):
    run(sessions.session("pi", "other"), {"command": "ls /srv/other-client"})
    assert replayed(session, call({"command": "ls"})) == [call({"command": "ls"})]


def test_a_name_that_only_resembles_a_logins_is_masked(session):
    logins = dict.fromkeys(("apikey", "x-authtoken", "?key", "x-auth-email", "?access_token"), EMAIL)
    others = dict.fromkeys(("x-author", "?keywords", "?secretary"), EMAIL)
    headers = mask_request(session, None, Outgoing(None, logins | others)).headers
    assert {name for name, value in headers.items() if value == EMAIL} == logins.keys()


@pytest.mark.parametrize("body", [{"input": [[1572, 31, 69]]}, {"input": [1572, 31]}, {"prompt": [1572, 31]}])
def test_text_that_is_already_token_numbers_is_refused(session, body):
    with pytest.raises(PiiError, match="token numbers"):
        mask_request(session, None, Outgoing(body, {}))


KNOWN = {"email": EMAIL, "card": "4539148803436467", "password": "Vq7mottle2", "full_name": "Zoë Brückenhaus"}
NAME_PARTS = st.sampled_from(
    ["x", "user", "id", "session", "state", "request", "opencode", "for", "card", "n"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(NAME_PARTS, min_size=1, max_size=3).map("-".join), st.sampled_from(list(KNOWN.values())))
def test_a_known_value_passes_in_no_header_query_or_field_whatever_its_name(session, name, value):
    session.mask_text("\n".join(f"{label}: {known}" for label, known in KNOWN.items()))
    field = {name: int(value) if value.isdecimal() else value}
    tools = [{"name": "find", "input_schema": {"enum": list(field.values())}}]
    request = Outgoing({**field, "metadata": field, "tools": tools}, {name: value, f"?0 {name}": value})
    assert value not in json.dumps(mask_request(session, WIRE, request), ensure_ascii=False)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.integers(1000, 9999), st.integers(100, 999))
def test_a_number_is_masked_in_json_and_in_a_query_if_it_would_be_in_text(session, pin, cvv):
    for label, number in (("pin", pin), ("cvv", cvv), ("limit", pin)):
        in_text = session.mask_text(f"{label}: {number}").split()[-1]
        body, query = {"input": {label: number}, "metadata": {label: number}}, {f"?0 {label}": str(number)}
        for wire in (None, WIRE):
            sent, headers = mask_request(session, wire, Outgoing(body, query))
            assert {str(sent["input"][label]), str(sent["metadata"][label]), *headers.values()} == {in_text}


def test_what_a_provider_needs_in_its_headers_arrives_unchanged(session):
    session.mask_text("full_name: Claude Varga")
    headers = {
        "anthropic-beta": "Claude-code-20250219",
        "x-session-id": f"ses_{secrets.token_urlsafe(24)}",
        "x-opencode-request": f"msg_{secrets.token_urlsafe(24)}",
        "x-codex-turn-state": secrets.token_urlsafe(200),
        "chatgpt-account-id": "4539148803436467",
        "cf-access-jwt-assertion": secrets.token_urlsafe(200),
        "?0 api-version": "2024-10-21",
    }
    assert mask_request(session, None, Outgoing(None, headers)).headers == headers
