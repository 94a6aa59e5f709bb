"""Bytes that a conversation has sent stay the same. The strict provider fails a test in which they do not."""

import base64
import random

import httpx
import pytest

from pii.core.errors import PiiError
from pii.core.mask.finder import Detectors
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.store.routes import ANY_CLIENT, ensure_routes
from pii.core.system.worker import Worker
from pii.installer.verify.script import Reply, call, say
from tests.core.media.drawing import pdf_of, typed
from tests.strict.client import Client

EMAIL, OTHER = "ines@fernpost.de", "tomas@fernpost.de"
HARMLESS = [
    *("pause --yes", "resume", f"never {EMAIL} --yes", "always Project Wren", "preset secrets --yes"),
    *("allow email --yes", "mask sensitive"),
]


def document(text):
    source = {"type": "base64", "media_type": "application/pdf"}
    data = base64.b64encode(pdf_of(typed(text, 20, 250))).decode()
    return [{"type": "document", "source": {**source, "data": data}}]


@pytest.mark.parametrize("seed", range(3))
def test_no_change_that_leaves_earlier_turns_alone_alters_them(client, command, session_of, seed):
    for number, line in enumerate(random.Random(seed).sample(HARMLESS, len(HARMLESS))):
        client.say(f"Mail {EMAIL} and box{number}@fernpost.de", say(f"I mail box{number}@fernpost.de."))
        command(line)
    client.say("Go on.")
    assert (client.thoughts_sent, session_of(client).take_notice()) == (len(HARMLESS), "")


def test_an_upgrade_that_finds_more_under_another_fingerprint_only_masks_new_text(client, monkeypatch):
    client.say(f"Tern is with {EMAIL}")
    fingerprint = Policy.fingerprint.func
    monkeypatch.setattr(Policy, "fingerprint", property(lambda policy: f"new {fingerprint(policy)}"))
    tern = [Span(0, 4, "person", "new-rule")]
    monkeypatch.setattr(
        Detectors, "find", lambda _, texts, *__: [tern * it.startswith("Tern") for it in texts]
    )
    assert client.say("Tern again").startswith("PII_PERSON_")
    assert "Tern is with PII_EMAIL_" in client.sent and client.thoughts_sent == 1


@pytest.mark.parametrize("content", [lambda text: text, document], ids=["text", "document"])
def test_the_same_content_in_a_later_message_follows_what_holds_then(client, command, content):
    same, readable = content(f"Mail {EMAIL}"), []
    for line in ("status", "pause --yes", "resume", "allow email --yes"):
        command(line)
        sent = client.say(same)
        readable.append(sent == same or EMAIL in str(sent))
    assert (readable, client.thoughts_sent) == ([False, True, False, True], 3)


@pytest.mark.parametrize("content", [lambda text: text, document], ids=["text", "document"])
@pytest.mark.parametrize(
    "before, tightening",
    [
        ("pause --yes", f"always {EMAIL}"),
        ("allow email --yes", "mask email"),
        ("preset secrets --yes", "preset agent"),
    ],
)
def test_a_tightening_changes_what_it_concerns_and_is_told_once(
    client, command, session_of, before, tightening, content
):
    client.say(f"First {OTHER}")
    command(before)
    client.say(content(f"Mail {EMAIL}"))
    client.say("Third")
    for line in ("resume", tightening):
        command(line)
    client.say("Fourth")
    assert "Mail PII_" in client.sent and EMAIL not in client.sent and client.thoughts_sent == 1
    assert "now masks more" in session_of(client).take_notice()
    command(before)
    client.say("Fifth")
    assert (client.thoughts_sent, session_of(client).take_notice()) == (2, "")


def test_a_subagent_that_meets_the_same_tightening_does_not_tell_it_again(client, command, session_of):
    subagent = Client(client.http, client.provider)
    client.say("Plan Project Tern")
    subagent.say("Look up Project Tern")
    command("always Project Tern")
    told = [one.say("Go on.") and bool(session_of(one).take_notice()) for one in (client, subagent)]
    assert (told, subagent.thoughts_sent) == ([True, False], 0)


def test_a_tightening_leaves_the_rest_of_a_paused_block_as_it_went(client, command):
    command("pause --yes")
    client.say(f"{EMAIL} plans Project Tern")
    for line in ("resume", "always Project Tern"):
        command(line)
    client.say("Go on.")
    assert f"{EMAIL} plans PII_CUSTOM_" in client.sent


@pytest.fixture
def after_a_pause(client, command):
    """The model repeats a value from a pause in its thinking, its reply, a call and a tool of its own."""
    command("pause --yes")
    client.say(f"Mail {EMAIL}")
    command("resume")
    advice = {
        "type": "advisor_tool_result",
        "tool_use_id": "a",
        "content": {"type": "advisor_result", "text": EMAIL},
    }
    client.say(
        f"And {OTHER}",
        lambda seen: Reply(
            f"{EMAIL} {seen.after('And ')}", call("Read", {"path": EMAIL}).calls, EMAIL, (advice,)
        ),
    )
    return client


def test_what_the_model_repeats_from_a_pause_goes_back_to_it(after_a_pause):
    after_a_pause.say("Go on.")
    assert after_a_pause.provider.requests[-1].raw.count(EMAIL.encode()) == 5


@pytest.mark.parametrize("heir", ["fork", "provider"])
def test_neither_a_fork_nor_another_provider_gets_what_a_pause_let_through(after_a_pause, provider, heir):
    url = ensure_routes("claude-code", provider.url).url("claude-code", provider.url)
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        other = Client(http, provider, "fork" if heir == "fork" else "talk", after_a_pause.messages)
        for prompt in ("Go on.", "And on."):
            other.say(prompt)
    assert provider.received([EMAIL, OTHER]) == []
    after_a_pause.say("Back again.")
    assert after_a_pause.thoughts_sent == 2


@pytest.mark.parametrize("heir", ["fork", "provider"])
@pytest.mark.parametrize("tightening", [f"undo {EMAIL}", f"always {EMAIL}"])
def test_neither_gets_what_the_model_wrote_under_a_looser_policy(client, command, provider, heir, tightening):
    command(f"never {EMAIL} --yes")
    client.say(f"Mail {EMAIL}", lambda _: Reply(f"I mail {EMAIL}.", call("Read", {"path": EMAIL}).calls))
    command(tightening)
    url = ensure_routes("claude-code", provider.url).url("claude-code", provider.url)
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        other = Client(http, provider, "fork" if heir == "fork" else "talk", client.messages)
        for prompt in ("Go on.", "And on."):
            other.say(prompt)
    assert provider.received([EMAIL]) == []


def test_a_fork_after_a_tightening_is_accepted_by_the_same_provider(client, command):
    client.say("Tern is late", say("Tern will come."))
    command("always Tern")
    fork = Client(client.http, client.provider, "fork", client.messages)
    for prompt in ("Go on.", "And on."):
        fork.say(prompt)
    assert ("Tern" in fork.sent, fork.thoughts_sent) == (False, 1)


def test_an_ordinary_fork_keeps_its_thinking(client, session_of):
    client.say(f"Mail {EMAIL}")
    fork = Client(client.http, client.provider, "fork", client.messages)
    fork.say("Go on.")
    assert (fork.thoughts_sent, session_of(fork).take_notice()) == (1, "")


def test_a_client_that_repeats_its_first_prompt_gets_the_policy_of_the_day(client, command, strict):
    url = ensure_routes(ANY_CLIENT, strict.url).url(ANY_CLIENT, strict.url)
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        assert Client(http, strict).say(EMAIL) != EMAIL
        command("allow email --yes")
        assert Client(http, strict).say(EMAIL) == EMAIL


@pytest.fixture
def from_before(client, strict):
    def begin(prompt):
        with httpx.Client(base_url=strict.url, trust_env=False, timeout=60) as http:
            direct = Client(http, strict)
            direct.say(prompt)
        client.messages = direct.messages
        return client

    return begin


def test_values_from_before_the_install_are_masked_and_the_conversation_goes_on(from_before, session_of):
    client = from_before(f"Mail {EMAIL}")
    client.say("Go on.")
    assert EMAIL not in client.sent and "began without pii" in session_of(client).take_notice()
    client.say("And on.")
    assert (client.thoughts_sent, session_of(client).take_notice()) == (1, "")


@pytest.mark.parametrize("prompt, pause", [("Hello", "status"), (f"Mail {EMAIL}", "pause --yes")])
def test_turns_from_before_the_install_stay_if_they_hold_no_value_or_resume_in_a_pause(
    from_before, command, session_of, prompt, pause
):
    client = from_before(prompt)
    command(pause)
    client.say("Go on.")
    command("resume")
    assert client.say(f"Mail {OTHER}").startswith("Mail PII_EMAIL_") and "placeholders" in client.sent
    assert (client.thoughts_sent, session_of(client).take_notice()) == (2, "")


def test_a_document_whose_reading_was_interrupted_is_read_for_the_next_request(client, monkeypatch):
    def die(*_, **__):
        raise PiiError("The process died.", "")

    with monkeypatch.context() as patch:
        patch.setattr(Worker, "call", die)
        assert "withheld" in str(client.say(document(f"Mail {EMAIL}")))
    client.say("Go on.")
    assert "Mail PII_EMAIL_" in client.sent
