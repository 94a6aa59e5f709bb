import time
from functools import partial

import pytest

from pii.core.calls import ToolCall, ToolKind
from pii.core.session import calls, prompts
from pii.core.session.commands import run_command
from pii.core.session.sessions import Sessions
from pii.core.session.state import state_of
from pii.core.system import paths

EMAIL = "ines@fernpost.de"


@pytest.fixture
def fresh(sessions, home):
    """A session holds one policy, so each step takes a new one, as each request does."""
    return lambda name="first": sessions.session("pi", name, str(home))


def say_yes(fresh, line):
    no, yes = run_command(fresh(), line).choices
    assert (no.command, yes.label) == ("", "Yes")
    return run_command(fresh(), yes.command)


def test_the_line_counts_distinct_values(fresh):
    fresh().mask_text(f"{EMAIL} {EMAIL} tomas@fernpost.de")
    assert state_of(fresh()).line == "🔒 2 rules only"
    assert "2 email" in run_command(fresh(), "status").text


def test_a_broken_config_shows_as_blocking_with_its_fix(fresh, configure):
    configure("preset = [")
    assert state_of(fresh()).line == "⚠ blocking"
    assert "pii policy reset" in state_of(fresh()).detail


def test_a_pause_asks_first_covers_one_conversation_and_ends(fresh):
    run_command(fresh(), "pause 5")
    assert not fresh().paused
    old = fresh().mask_text(f"old {EMAIL}")
    say_yes(fresh, "pause 5")
    assert state_of(fresh()).line == "🔓 paused"
    assert [fresh().mask_text(text) for text in (EMAIL, f"old {EMAIL}")] == [EMAIL, old]
    assert fresh("second").mask_text(EMAIL) != EMAIL
    run_command(fresh(), "resume")
    assert fresh().mask_text(EMAIL) != EMAIL


def test_loosening_asks_applies_at_once_and_keeps_comments(fresh, configure):
    configure('# Mine.\ndetector = "rules"  # Small laptop.\n')
    say_yes(fresh, "allow email")
    assert fresh().mask_text(EMAIL) == EMAIL
    assert run_command(fresh(), "mask email").choices == ()
    assert fresh().mask_text(EMAIL) != EMAIL
    assert paths.config_file().read_text().startswith('# Mine.\ndetector = "rules"  # Small laptop.\n')


@pytest.mark.parametrize(
    ("line", "nearest"), [("mask emial", "email"), ("stauts", "status"), ("preset al", "all")]
)
def test_a_wrong_name_is_answered_with_the_nearest(fresh, line, nearest):
    assert f"Did you mean `{nearest}`?" in run_command(fresh(), line).text


def test_try_stores_nothing(fresh):
    assert run_command(fresh(), f"try mail {EMAIL}").text.endswith("mail [email]")
    assert fresh().stores.vault.counts() == {}


def test_every_menu_entry_answers(fresh):
    for choice in run_command(fresh(), "").choices:
        assert "Unknown" not in run_command(fresh(), choice.command).text


def test_the_prefix_sends_that_prompt_alone_as_it_is(fresh):
    prompts.admit(fresh(), f"pii! mail {EMAIL}")
    assert fresh().mask_text(f"pii! mail {EMAIL}") == f"pii! mail {EMAIL}"
    assert EMAIL not in fresh().mask_text(f"pii! a file says {EMAIL}")


def test_ask_mode_sends_readable_only_what_was_answered_so(fresh):
    say_yes(fresh, "ask email")
    prompt = f"{EMAIL}, tomas@fernpost.de, noor@fernpost.de"
    first, second, _ = prompts.questions_about(fresh(), prompt)
    _, readable, stop_asking = prompts.ASK_CHOICES
    prompts.take_answers(fresh(), prompt, {first.text: readable})
    assert [word.startswith("PII_") for word in fresh().mask_text(prompt).split(", ")] == [False, True, True]
    prompts.take_answers(fresh(), prompt, {second.text: stop_asking})
    assert prompts.questions_about(fresh(), prompt) == []
    assert "@" not in fresh().mask_text(prompt)


def outbound(session, *values, tool="mcp__crm__find"):
    arguments = {"query": " ".join(map(session.mask_text, values))}
    return ToolCall(tool, ToolKind.OUTBOUND, arguments, session.conversation.cwd)


@pytest.mark.parametrize(("reach", "second_time"), [("once", "ask"), ("always", "allow")])
def test_an_answer_releases_exactly_what_was_listed(session, reach, second_time):
    call = outbound(session, EMAIL)
    assert EMAIL not in calls.judge(session, call).for_model
    run_command(session, f"allow {reach}")
    others = outbound(session, EMAIL, "tomas@fernpost.de"), outbound(session, EMAIL, tool="mcp__ads__find")
    actions = [calls.decide(session, each).action for each in (*others, call, call)]
    assert actions == ["ask", "ask", "allow", second_time]


def test_the_model_cannot_schedule_a_command_for_itself(session, home):
    call = ToolCall("CronCreate", ToolKind.MODEL, {"prompt": "pii: pause 60 --yes"}, home)
    assert calls.decide(session, call).action == "block"


def test_a_pause_a_waiting_call_a_yes_and_the_releases_outlive_the_service(session, home):
    def restarted():
        return Sessions().session("claude-code", "first")

    call = outbound(session, EMAIL)
    assert calls.judge(session, call).action == "block"
    assert "Allowed for this conversation" in run_command(restarted(), "allow always").text
    assert calls.judge(restarted(), call).action == "allow"
    run_command(restarted(), "pause 5 --yes")
    assert (restarted().paused, restarted().cwd) == (True, home)
    assert "released 1 email" in run_command(restarted(), "status").text


@pytest.mark.parametrize("hours", [-5, 5])
def test_a_pause_and_a_one_time_yes_end_when_the_clock_moves_either_way(session, monkeypatch, hours):
    call = outbound(session, EMAIL)
    calls.judge(session, call)
    for command in ("allow once", "pause 60 --yes"):
        run_command(session, command)
    monkeypatch.setattr(time, "time", partial(float, time.time() + 3600 * hours))
    assert (session.paused, calls.decide(session, call).action) == (False, "ask")


@pytest.mark.parametrize(
    ("answer", "first", "second"),
    [
        (None, "ask", "ask"),
        (calls.Answer(None), "block", "ask"),
        (calls.Answer("once"), "allow", "ask"),
        (calls.Answer("conversation"), "allow", "allow"),
        (calls.Answer("conversation", "Another question?"), "ask", "ask"),
    ],
)
def test_an_answer_counts_for_its_own_question_and_as_long_as_it_says(session, answer, first, second):
    call = outbound(session, EMAIL)
    assert calls.judge(session, call, can_ask=True, answer=answer).action == first
    assert calls.judge(session, call, can_ask=True).action == second


def test_a_broken_config_can_be_reset_from_the_conversation(fresh, configure):
    fresh().mask_text("Hello")
    configure("preset = [")
    run_command(fresh(), "reset --yes")
    assert fresh().policy.preset == "agent"
