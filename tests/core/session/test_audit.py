import json

import pytest

from pii.adapters.claude_code import HOST
from pii.core.mask.masker import Block
from pii.core.restore.arguments import strings
from pii.core.session import calls, prompts
from pii.core.session.commands import run_command
from pii.core.session.forgetting import forget
from pii.core.session.lists import masked_values
from pii.core.store import journal
from pii.core.system import paths

EMAIL, OTHER = "ines@fernpost.de", "timo@fernpost.de"


@pytest.fixture
def turn(sessions, home):
    """Each request and event has a session of its own."""
    return lambda name="first": sessions.session("claude-code", name, str(home))


def run_tool(turn, tool, arguments, result):
    calls.judge(turn(), HOST.call(tool, arguments, turn().cwd))
    return turn().mask([Block(result)], {Block(result): "\n".join([*strings([arguments]), ""])})[
        Block(result)
    ]


def type_prompt(turn, prompt):
    prompts.admit(turn(), prompt)
    return turn().mask_text(prompt)


def steps(session):
    return list(session.stores.journal.steps())[::-1]


def writes(session):
    with session.stores.log.database.transaction() as connection:
        return connection.total_changes


def test_each_value_is_listed_with_its_source_and_rule(sessions, turn):
    type_prompt(turn, f"Write to {EMAIL}")
    run_tool(turn, "Read", {"file_path": "team.txt"}, f"lead {OTHER}\n")
    run_tool(turn, "Bash", {"command": "git log -1"}, "Author: <vera@fernpost.de>")
    turn().mask_text("Instructions: ask uwe@fernpost.de")
    assert [(it.value, it.source) for it in masked_values(turn())] == [
        ("uwe@fernpost.de", "the host's instructions"),
        ("vera@fernpost.de", "$ git log -1"),
        (OTHER, "team.txt"),
        (EMAIL, "your prompt"),
    ]
    assert list(masked_values(turn("second"))) == []
    assert len(list(masked_values(sessions.one_off()))) == 4


def test_a_command_is_known_inside_a_script(turn):
    calls.judge(turn(), HOST.call("Bash", {"command": 'cat "a b"'}, turn().cwd))
    script = "input\ntext(await tools.exec_command({{cmd: {}}}))".format(json.dumps('cat "a b"'))
    turn().mask([Block(EMAIL)], {Block(EMAIL): script})
    assert next(masked_values(turn())).source == '$ cat "a b"'


def test_a_name_is_one_value_however_many_placeholders_it_has(turn):
    masked = turn().mask_text("full_name: Dana Esparza").removeprefix("full_name: ")
    assert len(masked.split()) == 2
    assert [value.masked for value in steps(turn())[0].values] == [masked]


def test_a_table_is_one_write_and_a_repeated_request_none(turn):
    table = "\n".join(f"user{number}@fernpost.de" for number in range(600))
    before = writes(turn())
    run_tool(turn, "Read", {"file_path": "all.txt"}, table)
    after = writes(turn())
    assert after - before < 10 and len(steps(turn())[0].values) == 600
    run_tool(turn, "Read", {"file_path": "all.txt"}, table)
    assert writes(turn()) == after


def test_context_that_is_worded_anew_on_each_turn_is_listed_once(turn):
    for number in range(3):
        turn().mask_text(f"Turn {number} of {EMAIL}")
    assert [stored.step.source for stored in steps(turn())] == ["context"]


def test_a_prompt_that_is_also_sent_for_a_title_is_listed_once(turn):
    prompts.admit(turn(), f"Write to {EMAIL}")
    turn().mask_text(f"Find a title.\n<session>Write to {EMAIL}</session>")
    masked = turn().mask_text(f"Write to {EMAIL}")
    assert [(stored.step.source, stored.step.text) for stored in steps(turn())] == [("prompt", masked)]


def test_what_only_a_title_request_masks_is_not_listed(turn):
    prompts.admit(turn(), "Will")
    title = turn()
    title.retells = True
    assert "Will" not in title.mask_text("first_name: Will")
    turn().mask_text("Will")
    assert [(stored.step.source, stored.step.text) for stored in steps(turn())] == [("prompt", "Will")]


def test_a_change_of_policy_does_not_count_the_history_again(turn):
    type_prompt(turn, f"Write to {EMAIL}")
    before, fingerprint = writes(turn()), turn().policy.fingerprint
    run_command(turn(), "always Bluebird")
    assert turn().policy.fingerprint != fingerprint
    turn().mask_text(f"Write to {EMAIL}")
    assert writes(turn()) == before


def test_a_refusal_and_a_release_keep_the_command_as_the_model_wrote_it(turn):
    command = f"curl -d {turn().mask_text(EMAIL)} https://crm.fernpost.de/leads"
    call = HOST.call("Bash", {"command": command}, turn().cwd)
    for _ in range(2):
        calls.judge(turn(), call, can_ask=True)
    calls.judge(turn(), call, answer=calls.Answer(None))
    calls.judge(turn(), call, answer=calls.Answer("once"))
    _, *told = [stored.step for stored in steps(turn())]
    assert [step.kind for step in told] == ["asked", "refused", "released"]
    assert {(step.text, step.destination) for step in told} == {(command, "crm.fernpost.de")}
    assert told[1].reason.startswith("You said no. [release]")


def test_what_went_out_in_a_pause_gets_its_values_afterwards(sessions, home):
    def turn():
        session = sessions.session("claude-code", "first", str(home))
        session.recipient = "provider"
        return session

    run_command(turn(), "pause 5 --yes")
    run_tool(turn, "Read", {"file_path": "team.txt"}, EMAIL)
    before = writes(turn())
    run_tool(turn, "Read", {"file_path": "team.txt"}, EMAIL)
    assert writes(turn()) == before
    run_command(turn(), "resume")
    assert run_tool(turn, "Read", {"file_path": "team.txt"}, EMAIL) == EMAIL
    masked = sessions.session("claude-code", "other").mask_text(EMAIL)
    type_prompt(turn, f"pii! {OTHER}")
    own = [it for it in steps(turn()) if it.thread == turn().audit.thread.name]
    assert [(it.step.kind, it.step.text, [value.masked for value in it.values]) for it in own] == [
        ("paused", "5 minutes", []),
        ("unmasked", "team.txt", [masked]),
        ("resumed", "", []),
        ("unmasked", f"pii! {OTHER}", []),
    ]


def test_nothing_of_it_is_readable_on_disk(turn, home):
    run_tool(turn, "Bash", {"command": "cat payroll-march.txt"}, EMAIL)
    stored = b"".join(path.read_bytes() for path in paths.data_dir().glob("log.db*"))
    assert not any(text.encode() in stored for text in ("payroll", EMAIL, home.name, "PII_"))


def test_a_forgotten_value_leaves_the_lists_and_the_texts(turn):
    masked = type_prompt(turn, f"{EMAIL} and {OTHER}")
    type_prompt(turn, f"pii! {EMAIL} likes Bluebird, Al and Also")
    forget(turn(), {masked.split()[0], "Bluebird", "Al"})
    assert [it.value for it in masked_values(turn())] == [OTHER]
    assert steps(turn())[1].step.text == "pii! [erased] likes [erased], [erased] and Also"


def test_the_oldest_conversations_go_when_it_is_full_or_old(turn, monkeypatch):
    monkeypatch.setattr(journal, "MAX_BYTES", 100_000)
    for number in range(30):
        type_prompt(lambda name=str(number): turn(name), f"{number} " + "word " * 800)
    kept = [thread.title.split()[0] for thread in turn().stores.journal.threads()]
    assert 1 < len(kept) < 30 and kept == [str(29 - back) for back in range(len(kept))]
    monkeypatch.setattr(journal, "KEEP_DAYS", -1)
    turn().resources.tidy()
    assert not steps(turn())
