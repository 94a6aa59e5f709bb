"""`/pii`, its false alarms, and the line under a prompt."""

import pytest

from pii.core.calls import ToolCall, ToolKind
from pii.core.mask.masker import Block
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.arguments import strings
from pii.core.session import calls, prompts, rules
from pii.core.session.commands import run_command

EMAIL = "ines@fernpost.de"
PASSWORD = "tern-Harbour-4471-x"
NAME = "full_name: Dana Esparza"


@pytest.fixture
def fresh(sessions, home):
    return lambda name="first": sessions.session("pi", name, str(home))


def send(fresh, prompt):
    prompts.admit(fresh(), prompt)
    return PLACEHOLDER.sub("*", fresh().mask_text(prompt))


def run(fresh, command, output):
    call = ToolCall("bash", ToolKind.SHELL, {"command": command}, fresh().cwd, "command")
    calls.decide(fresh(), call)
    fresh().mask([Block(output)], {Block(output): "\n".join(strings(call.arguments))})


def rows(answer):
    return [" ".join(choice.label.split()[1:]) for choice in answer.choices[1:]]


def pick(fresh, word, line=""):
    [choice] = [choice for choice in run_command(fresh(), line).choices if word in choice.label]
    return run_command(fresh(), choice.command)


def table(size):
    return "\n".join(f"user{number}@fernpost.de" for number in range(size))


def test_it_opens_on_this_conversations_values_with_their_sources(fresh):
    assert run_command(fresh(), "").choices == run_command(fresh(), "menu").choices
    fresh("other").mask_text("tomas@fernpost.de")
    send(fresh, f"Mail {EMAIL}")
    run(fresh, "cat .env", f"DB_PASSWORD={PASSWORD}")
    opening = run_command(fresh(), "")
    assert rows(opening) == ["tern…71-x secret $ cat .env", f"{EMAIL} email your prompt"]
    assert opening.choices[0].command == "menu"
    assert not any(EMAIL in choice.command for choice in opening.choices)


def test_without_the_log_it_lists_the_values_alone(configure, fresh):
    configure('detector = "rules"\nlog = false\n')
    send(fresh, f"Mail {EMAIL}")
    assert rows(run_command(fresh(), "")) == [f"{EMAIL} email"]


def test_a_table_buries_nothing_and_each_of_its_values_can_be_reached(fresh):
    send(fresh, f"Mail {EMAIL}")
    run(fresh, "cat users.txt", table(300))
    assert rows(run_command(fresh(), ""))[4:] == [
        "296 more from $ cat users.txt",
        f"{EMAIL} email your prompt",
    ]
    assert rows(pick(fresh, "296 more"))[-1] == "Search the rest"
    assert run_command(fresh(), "more").text.startswith("12. user10@")
    assert rows(run_command(fresh(), "find USER299")) == ["user299@fernpost.de email $ cat users.txt"]


def test_one_pick_marks_a_false_alarm_and_another_takes_it_back(fresh):
    send(fresh, f"Mail {EMAIL}")
    assert pick(fresh, EMAIL).text.startswith(f"{EMAIL}\n")
    assert send(fresh, f"Mail {EMAIL}") == f"Mail {EMAIL}"
    pick(fresh, "mask again")
    assert send(fresh, f"Mail {EMAIL}") == "Mail *"


def test_a_pick_does_not_free_a_secret_without_a_second_yes(fresh):
    send(fresh, f"DB_PASSWORD={PASSWORD}")
    _, yes = pick(fresh, "secret").choices
    assert send(fresh, PASSWORD) == "*"
    run_command(fresh(), yes.command)
    assert send(fresh, PASSWORD) == PASSWORD


def test_a_typed_number_means_the_row_that_was_shown(fresh):
    assert "no such number" in run_command(fresh(), "2").text
    send(fresh, f"Mail {EMAIL}")
    assert f" 2. {EMAIL}" in prompts.admit(fresh(), "pii:").answer
    send(fresh, "Mail tomas@fernpost.de")
    prompts.admit(fresh(), "pii: 2")
    assert fresh().policy.never_mask == (EMAIL,)


def test_the_list_of_rules_says_what_is_overridden_and_undoes_a_rule(fresh):
    for line in ('always "Project Tern"', "never Project Tern --yes --yes"):
        run_command(fresh(), line)
    labels = [" ".join(choice.label.split()) for choice in run_command(fresh(), "rules").choices]
    assert labels == ["1. never Project Tern", "2. always Project Tern overridden"]
    pick(fresh, "never", "rules")
    assert send(fresh, "Project Tern") == "*"


@pytest.mark.parametrize("line", ["", "menu", "help", "find user", "preset", "rules"])
def test_answers_fit_a_small_terminal_and_hold_no_control_character(fresh, line):
    rules.add(fresh(), "always", "a\x1b[2Jb" * 30)
    run(fresh, "cat \x1b[2J" + "long/" * 30, table(40) + " " + "a\x1b[2Jb" * 30)
    answer = run_command(fresh(), line)
    lines = answer.as_typed().split("\n")
    assert len(lines) <= 13
    assert all(len(it) <= 70 and it.isprintable() for it in [*lines, *(label for label, _ in answer.choices)])


@pytest.mark.parametrize(
    ("values", "sent"),
    [
        (["Dana Esparza"], ["Dana Esparza", "* *", "*"]),
        (["Dana"], ["Dana *", "Dana *", "Dana"]),
        (["Dana", "Esparza"], ["Dana Esparza", "Dana *", "Dana"]),
    ],
)
def test_never_frees_a_whole_name_or_one_word_of_any_name(fresh, values, sent):
    assert send(fresh, NAME) == "full_name: * *"
    for value in values:
        assert "has never masked" not in run_command(fresh(), f'never "{value}" --yes').text
    texts = [NAME, "full_name: Dana Whitfield", "first_name: Dana"]
    assert [send(fresh, text).partition(": ")[2] for text in texts] == sent


def test_never_frees_a_phrase_of_which_only_a_part_is_detected(fresh):
    [word] = PLACEHOLDER.findall(fresh().mask_text("first_name: Winston"))
    rules.add(fresh(), "never", "Winston logger")
    block = Block("Winston logger, Winston loggers", echoes=(word,))
    assert fresh().mask([block])[block] == f"Winston logger, {word} loggers"


@pytest.mark.parametrize(
    ("text", "never", "action"),
    [
        (f"to: {EMAIL}", [EMAIL], "allow"),
        (NAME, ["Dana Esparza"], "allow"),
        (NAME, ["Dana", "Esparza"], "allow"),
        (NAME, ["Dana"], "ask"),
    ],
)
def test_old_placeholders_of_a_false_alarm_get_their_values_and_stop_no_call(
    fresh, home, text, never, action
):
    arguments = {"query": fresh().mask_text(text).partition(": ")[2]}
    call = ToolCall("mcp__crm__find", ToolKind.OUTBOUND, arguments, home)
    assert calls.decide(fresh(), call).action == "ask"
    for value in never:
        rules.add(fresh(), "never", value)
    decision = calls.decide(fresh(), call)
    assert (decision.action, decision.arguments["query"]) == (action, text.partition(": ")[2])


@pytest.mark.parametrize(
    ("prompt", "line"),
    [
        ("Run the tests", ""),
        (f"pii! Mail {EMAIL}", ""),
        (f"{NAME}\nMail {EMAIL} or {EMAIL}", f"masked Dana Esparza, {EMAIL}"),
        (f"DB_PASSWORD={PASSWORD}", "masked tern…71-x"),
        (table(2000), "masked user0@fernpost.de, user1@fernpost.de and 1,998 more"),
    ],
    ids=["unchanged", "as-it-is", "values", "secret", "paste"],
)
def test_the_line_names_what_a_prompt_loses_and_stores_nothing(fresh, prompt, line):
    assert prompts.masked_line(fresh(), prompt) == line
    assert fresh().stores.vault.counts() == {}


def test_the_line_leaves_out_what_goes_readable(fresh):
    run_command(fresh(), "ask email --yes")
    prompt = f"{EMAIL}, tomas@fernpost.de"
    first, _ = prompts.questions_about(fresh(), prompt)
    prompts.take_answers(fresh(), prompt, {first.text: prompts.ASK_CHOICES[1]})
    assert prompts.masked_line(fresh(), prompt) == "masked tomas@fernpost.de"
    run_command(fresh(), "pause --yes")
    assert prompts.masked_line(fresh(), "noor@fernpost.de") == ""
