"""Where pauses, rules, the journal, `pii describe` and forgetting meet."""

import json

import pytest

from pii.core.mask.finder import Finder
from pii.core.mask.masker import Block
from pii.core.placeholders import PLACEHOLDER, UNANSWERED
from pii.core.session import prompts
from pii.core.session.commands import run_command
from pii.core.session.forgetting import forget
from pii.core.store.journal import Journal
from pii.core.store.vault import Vault

EMAIL = "ines@fernpost.de"
TABLE = "\n".join(f"user{number}@fernpost.de" for number in range(1200))


@pytest.fixture
def fresh(sessions, home):
    return lambda: sessions.session("pi", "first", str(home))


@pytest.fixture
def send(fresh):
    """One request to a provider, with a message for each text."""

    def request(*texts):
        session, blocks = fresh(), [Block(text, place=place) for place, text in enumerate(texts)]
        session.recipient = "provider"
        return list(map(session.mask(blocks, dict.fromkeys(blocks, "cat team.txt")).get, blocks))

    return request


def story(session):
    steps = [it for it in session.stores.journal.steps() if it.step.kind in ("sent", "unmasked")]
    return [(it.step.kind, len(it.values)) for it in reversed(steps)]


def watch_opening(monkeypatch):
    opened, real = [], Vault._opened
    monkeypatch.setattr(Vault, "_opened", lambda self, rows: opened.extend(rows) or real(self, rows))
    return opened


def listed(fresh):
    return " ".join(choice.label for choice in run_command(fresh(), "").choices)


def test_a_file_that_was_masked_and_is_read_again_in_a_pause_shows_as_unmasked(fresh, send):
    send(EMAIL)
    run_command(fresh(), "pause 5 --yes")
    assert send(EMAIL, EMAIL)[1] == EMAIL
    run_command(fresh(), "resume")
    send(EMAIL, EMAIL)
    assert story(fresh()) == [("sent", 1), ("unmasked", 1)]


def test_what_went_out_in_a_pause_counts_as_masked_only_once_it_is(fresh, send):
    run_command(fresh(), "pause 5 --yes")
    send(EMAIL)
    run_command(fresh(), "resume")
    send(EMAIL)
    assert [(it.action, it.times) for it in fresh().records.totals(0)] == [("release", 1)]
    assert send(EMAIL, EMAIL)[1] != EMAIL
    assert story(fresh()) == [("unmasked", 1), ("sent", 1)]
    assert EMAIL in listed(fresh)


def test_a_value_that_a_new_rule_masks_in_an_earlier_text_is_listed(fresh, send):
    send(f"Bluebird, by {EMAIL}")
    run_command(fresh(), "always Bluebird")
    assert "Bluebird" not in send(f"Bluebird, by {EMAIL}")[0]
    assert "Bluebird" in listed(fresh)


def test_a_question_from_a_sandbox_is_answered_in_a_pause_and_keeps_its_bytes(fresh, send):
    question = f"{UNANSWERED}{send(EMAIL)[0]}]"
    run_command(fresh(), "pause 5 --yes")
    during = send(EMAIL, question)
    run_command(fresh(), "resume")
    assert send(EMAIL, question) == during and "valid" in during[1]


def test_asking_again_gives_back_a_part_that_was_erased(fresh, send):
    question = f"{UNANSWERED}{send(EMAIL)[0]}]"
    domain = PLACEHOLDER.findall(send(EMAIL, question)[1])[-1]
    fresh().stores.vault.forget([domain])
    assert domain in send(EMAIL, question, question)[2]
    assert fresh().show(domain) == "fernpost.de"


def test_a_value_that_also_stood_as_a_password_needs_a_second_yes_without_the_log(configure, fresh):
    configure('detector = "rules"\nlog = false\n')
    fresh().mask_text(EMAIL)
    fresh().mask_text(f"DB_PASSWORD={EMAIL}")
    assert "Are you sure?" in run_command(fresh(), f"never {EMAIL} --yes").text


@pytest.mark.parametrize("line", [f"never {EMAIL} --yes", f"always {EMAIL}"])
def test_a_rule_for_a_masked_value_reads_neither_the_whole_vault_nor_the_journal(fresh, monkeypatch, line):
    fresh().mask_text(f"{EMAIL}\n{TABLE}")
    opened = watch_opening(monkeypatch)
    monkeypatch.setattr(Journal, "_opened", None)
    run_command(fresh(), line)
    assert len(fresh().in_force.rules) == 1 and len(opened) < 10


def test_the_list_opens_only_the_values_that_it_shows(fresh, send, monkeypatch):
    send(TABLE)
    opened = watch_opening(monkeypatch)
    assert "1,196 more" in listed(fresh)
    assert len(opened) < 10


def test_searching_the_list_keeps_no_value_from_expiring(fresh, send, monkeypatch):
    send(EMAIL)
    day = fresh().stores.vault.today()
    monkeypatch.setattr(Vault, "today", lambda _: day + 91)
    assert EMAIL in run_command(fresh(), "find ines").as_typed()
    assert fresh().stores.vault.expire() == 1


def test_the_line_under_a_pasted_table_leaves_the_vault_to_the_request(fresh, monkeypatch):
    monkeypatch.delattr(Finder, "known")
    assert prompts.masked_line(fresh(), TABLE).endswith("and 1,198 more")


@pytest.mark.parametrize("way", ["password", "rule"])
def test_a_value_that_became_a_secret_is_described_as_one(fresh, way):
    placeholder = fresh().mask_text(EMAIL)
    if way == "password":
        fresh().mask_text(f"DB_PASSWORD={EMAIL}")
    else:
        run_command(fresh(), f"always {EMAIL}")
    assert fresh().describe([placeholder]) == f"{placeholder} is 16 characters; has lower case, signs"


def test_a_name_is_forgotten_by_its_placeholders_and_in_any_letter_case(fresh):
    name = fresh().mask_text("full_name: Will Esparza").removeprefix("full_name: ")
    prompts.admit(fresh(), "pii! WILL ESPARZA will come, says Will")
    assert forget(fresh(), {name}) == (3, [])
    assert next(fresh().records.steps()).step.text == "pii! [erased] will come, says [erased]"


def test_the_line_under_a_prompt_that_is_masked_already_searches_nothing(fresh, monkeypatch):
    fresh().mask_text(TABLE)
    monkeypatch.delattr(Finder, "detected")
    assert prompts.masked_line(fresh(), TABLE).endswith("and 1,198 more")


def test_forgetting_a_category_leaves_a_rule_that_is_spelt_like_it(fresh):
    run_command(fresh(), "always Passport")
    forget(fresh(), {"passport"})
    assert fresh().mask_text("Passport") != "Passport"


@pytest.mark.parametrize("escapes", [True, False])
def test_never_knows_a_value_that_stood_escaped(fresh, escapes):
    assert "PII_SECRET" in fresh().mask_text(json.dumps({"password": "Gül-4471-x"}, ensure_ascii=escapes))
    answer = run_command(fresh(), "never Gül-4471-x").text
    assert "never masked" not in answer
    assert "pii took it for a secret" in run_command(fresh(), "never Gül-4471-x --yes").text
