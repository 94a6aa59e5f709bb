"""Whatever happens to pii's data in the middle of a conversation, its history stays masked."""

import itertools
import json
import time
from functools import partial
from unittest import mock

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from pii.core.errors import PiiError
from pii.core.placeholders import PLACEHOLDER
from pii.core.session.commands import run_command
from pii.core.session.prompts import admit
from pii.core.session.sessions import Sessions
from pii.core.store.database import delete_database
from pii.core.store.stores import erase_stores
from pii.core.system import paths
from tests.service.gateway.talk import Talk

# Only the email is found without its label, and the first two are too ordinary to be masked everywhere.
VALUES = {
    "date_of_birth": "1984-03-17",
    "DB_PASSWORD": "sunshine",
    "pass": "Vq7mottle2",
    "to": "ines@fernpost.de",
}
PROMPT = "\n".join(f"{label}: {value}" for label, value in VALUES.items())
HOMES = itertools.count()


def restart(talk):
    talk.sessions.close()
    talk.sessions = Sessions()


def forget(category, talk):
    vault = talk.sessions.one_off().stores.vault
    vault.forget([entry.placeholder for entry in vault.entries() if entry.category == category])
    talk.sessions.tidy()


def lose_the_cache(talk):
    talk.sessions.tidy()
    delete_database(paths.cache_file())


def damage_the_cache(talk):
    talk.sessions.close()
    paths.cache_file().write_bytes(b"not a database" * 100)
    talk.sessions = Sessions()


def wait_until_all_has_expired(talk):
    vault, start = talk.sessions.one_off().stores.vault, time.time()
    for day in range(1, 93):
        with mock.patch("time.time", partial(float, start + day * 86400)):
            vault.today()
    talk.sessions.tidy()
    assert vault.counts() == {}


def upgrade(talk):
    """To detectors that miss what the earlier ones found, with a change of policy that has all read again."""
    restart(talk)
    run_command(talk.sessions.one_off(), f"always Project Tern {len(talk.sent)}")
    talk.sessions.detectors.find = lambda texts, *_: [[] for _ in texts]


def fork(talk):
    talk.name += "-fork"
    admit(talk.sessions.session("claude-code", talk.name, "/srv/shop"), "Go on.")


def compact(talk):
    """The summary keeps placeholders, and the last messages stay as the host has them."""
    talk.messages[:-3] = [{"role": "user", "content": f"So far: {talk.sent[-1][0]['content']}"}]


KEEPING_BYTES = [
    restart,
    lose_the_cache,
    damage_the_cache,
    *(partial(forget, category) for category in ("email", "secret", "birthdate")),
]
MISHAPS = [*KEEPING_BYTES, wait_until_all_has_expired, upgrade, compact]
TURNS = st.sampled_from(["reply", "interrupted", "echo"])
in_new_homes = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def begin(home, monkeypatch, configure):
    talks = []

    def begin():
        monkeypatch.setenv("HOME", str(home / f"home{next(HOMES)}"))
        configure()
        talks.append(talk := Talk(Sessions(), "talk"))
        talk.placeholders = " ".join(PLACEHOLDER.findall(talk.send(PROMPT)))
        assert len(talk.placeholders.split()) == len(VALUES)
        return talk

    yield begin
    for talk in talks:
        talk.sessions.close()


def take_turn(talk, kind, mishap):
    if kind == "echo":
        talk.echo(talk.placeholders)
    talk.reply(f"Turn {len(talk.sent)} uses {talk.placeholders}.", interrupted=kind == "interrupted")
    mishap(talk)
    title = talk.ask_for_a_title()
    talk.send("Go on.")
    return title


def leaked(*sent):
    return [value for value in VALUES.values() if value in json.dumps(sent)]


@in_new_homes
@given(st.lists(st.tuples(TURNS, st.sampled_from(MISHAPS)), min_size=1, max_size=3))
@example([("echo", partial(forget, "email"))])
@example([("echo", compact), ("interrupted", partial(forget, "secret"))])
@example([("echo", compact), ("echo", wait_until_all_has_expired)])
@example([("echo", wait_until_all_has_expired), ("reply", upgrade)])
def test_no_mishap_unmasks_a_history(begin, turns):
    talk = begin()
    titles = [take_turn(talk, *turn) for turn in turns]
    assert leaked(titles, talk.sent) == []


@in_new_homes
@given(st.lists(st.tuples(TURNS, st.sampled_from(KEEPING_BYTES)), min_size=1, max_size=3))
def test_a_history_keeps_its_bytes_and_its_placeholders_still_restore(begin, turns):
    talk = begin()
    for turn in turns:
        take_turn(talk, *turn)
    assert all(sent == talk.sent[-1][: len(sent)] for sent in talk.sent)
    assert talk.exchange.session.show(talk.placeholders).split() == list(VALUES.values())


@pytest.mark.parametrize("kind", ["reply", "interrupted", "echo"])
def test_a_fork_hides_a_forgotten_value_whose_label_was_compacted_away(begin, kind):
    talk = begin()
    take_turn(talk, "echo", compact)
    title = take_turn(talk, kind, lambda talk: (forget("secret", talk), fork(talk)))
    assert leaked(title, talk.sent) == []


def test_a_fork_that_has_gone_on_still_hides_the_words_of_its_origin_in_a_side_request(begin):
    talk = begin()
    take_turn(talk, "reply", restart)
    talk.messages[0]["content"] = "A summary."
    fork(talk)
    talk.send("Go on.")
    assert leaked(talk.ask_for_a_title()) == []


@pytest.mark.parametrize("kind", ["reply", "interrupted", "echo"])
def test_a_history_whose_record_is_lost_is_masked_by_what_it_shows_itself(begin, kind):
    def lose_the_record(talk):
        talk.sessions.close()
        delete_database(paths.conversations_file())
        talk.sessions = Sessions()

    talk = begin()
    assert leaked(take_turn(talk, kind, lose_the_record), talk.sent) == []


def test_after_erasing_everything_a_conversation_goes_on_only_on_the_users_word(begin):
    talk = begin()
    take_turn(talk, "echo", restart)
    talk.sessions.close()
    erase_stores()
    talk.sessions = Sessions()
    with pytest.raises(PiiError, match="Start a new conversation"):
        talk.send("Go on.")
    assert Talk(talk.sessions, "new").send("Hello") == "Hello"
    run_command(talk.sessions.session("claude-code", "talk"), "resume")
    talk.send("Go on.")
    assert leaked(talk.sent) == []


def test_a_cache_that_is_damaged_while_it_is_open_starts_anew(begin):
    talk = begin()
    talk.sessions.tidy()
    with paths.cache_file().open("r+b") as file:
        file.write(b"\xff" * paths.cache_file().stat().st_size)
    assert talk.send("Mail tomas@fernpost.de").startswith("Mail PII_EMAIL_")
    assert talk.send("Mail noor@fernpost.de").startswith("Mail PII_EMAIL_")
    assert paths.cache_file().read_bytes().startswith(b"SQLite")
