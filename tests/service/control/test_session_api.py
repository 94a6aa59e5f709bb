import json

import pytest

from pii.core.errors import PiiError

EMAIL = "ines@fernpost.de"


@pytest.fixture
def ask(service):
    def ask(verb, session="one", **payload):
        return service.ask(f"session/{verb}", host="pi", session=session, **payload)

    return ask


def masked(ask, text, **more):
    body = {"messages": [{"role": "user", "content": text}]}
    return ask("request", path="/v1/messages", body=body, **more)["body"]["messages"][0]["content"]


def test_an_ordinary_word_spreads_only_to_summaries_and_unknown_formats_also_after_a_restart(ask, service):
    word = masked(ask, "first_name: Will").removeprefix("first_name: ")
    service.stop()
    assert masked(ask, "Will it build?") == "Will it build?"
    assert masked(ask, "[Assistant]: Hello Will", retold=True) == f"[Assistant]: Hello {word}"
    assert "Will" not in json.dumps(ask("request", path="/new", body={"turns": ["echo Will"]}))


def test_a_fork_that_is_summarised_at_once_hides_the_words_but_another_folder_does_not(
    ask, home, monkeypatch
):
    masked(ask, "first_name: Will")
    for part in ("Hello Will", "Bye Will"):
        assert "Will" not in masked(ask, part, session="fork", retold=True)
    monkeypatch.chdir(home)
    assert masked(ask, "Will it build?", session="other", retold=True) == "Will it build?"


def test_a_signed_request_is_refused_and_the_state_says_why(ask):
    with pytest.raises(PiiError, match="signed"):
        masked(ask, EMAIL, headers={"Authorization": "AWS4-HMAC-SHA256 Credential=x"})
    assert ask("state")["line"] == "⚠ blocking"
    masked(ask, EMAIL, headers={"authorization": "Bearer x"})
    assert ask("state")["line"].startswith("🔒 1")


def test_a_yes_to_another_question_releases_nothing(ask):
    call = {"id": "a", "tool": "send", "arguments": {"to": masked(ask, EMAIL)}, "can_ask": True}
    question = ask("call", **call)["question"]
    assert ask("call", **call, asked="Send nothing?", answer="once")["action"] == "ask"
    assert ask("call", **call, asked=question, answer="once")["arguments"] == {"to": EMAIL}


def test_only_a_shown_reply_gets_values_and_only_issued_placeholders_have_one(ask):
    placeholder = masked(ask, EMAIL)
    assert ask("reply", text=placeholder)["text"] == EMAIL
    assert ask("reply", text=placeholder, shown=False)["text"] == placeholder
    assert ask("values", text=f"{placeholder} PII_EMAIL_00000000")["values"] == {placeholder: EMAIL}


def test_a_prompt_is_a_command_a_question_or_goes_on(ask):
    assert ask("command", line="ask email")["choices"][1] == {"label": "Yes", "command": "ask email --yes"}
    assert "Asked about" in ask("prompt", text="pii: ask email --yes")["answer"]
    asked = ask("prompt", text=EMAIL)
    ask("prompt-answers", text=EMAIL, answers={asked["questions"][0]: asked["choices"][1]})
    assert masked(ask, EMAIL) == EMAIL


def test_a_no_blocks_the_call_and_a_yes_for_the_conversation_outlives_the_service(ask, service):
    call = {"tool": "send", "arguments": {"to": masked(ask, EMAIL)}, "can_ask": True}
    assert ask("call", **call, answer="no")["reason"].endswith("The user said no.")
    ask("call", **call, answer="conversation")
    service.stop()
    assert [ask("call", name, **call)["action"] for name in ("one", "two")] == ["allow", "ask"]


@pytest.mark.parametrize(("host", "reason"), [("claude-code", "take one back"), ("pi", "no hook commands")])
def test_a_hook_that_is_stopped_exits_2_with_the_reason(service, pii, host, reason):
    done = pii("hook", host, "UserPromptSubmit", stdin=json.dumps({"session_id": "a", "prompt": "pii: help"}))
    assert (done.returncode, reason in done.stderr) == (2, True)
