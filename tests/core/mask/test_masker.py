import base64
import hashlib
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pii.core.mask.masker import Block
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.text import substituted

EMAIL = "ines@fernpost.de"
PASSWORD = "Vq7mottle2"


def shape(text):
    return re.sub(r"(PII_[A-Z]+)_[a-z0-9]{8}", r"\1", text)


def restored(session, text):
    return substituted(text, session.entries_in(text), "exact")


PIECES = st.sampled_from(
    [
        *(
            EMAIL,
            f"password={PASSWORD}",
            PASSWORD,
            "+44 7911 284516",
            "full_name: Zoë O'Faherty",
            "/home/tokoro/",
        ),
        *(
            "\n",
            "\r\n",
            "\t",
            " ",
            '"',
            "\\",
            ",",
            "🧾",
            "山田",
            "\ud83d",
            "\u200b",
            "%40",
            "\\u0040",
            "PII_",
            "12\t",
        ),
    ]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.lists(PIECES | st.text(max_size=4), max_size=10).map("".join))
def test_restoring_gives_back_the_text_and_masking_twice_changes_nothing(sessions, text):
    session = sessions.one_off()
    masked = session.masking.once_and_for_all(text)
    assert restored(session, masked) == text
    assert session.masking.once_and_for_all(masked) == masked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"🧾🧾 山田 → {EMAIL}!", "🧾🧾 山田 → PII_EMAIL!"),
        ("请发给lin.qiao@fernpost.de谢谢", "请发给PII_EMAIL谢谢"),
        (f'SMTP_PASS="ab\\"{PASSWORD}" retries=3', 'SMTP_PASS="PII_SECRET" retries=3'),
        (f'{{"out":"ran \\"DB_PASS={PASSWORD}\\""}}', '{"out":"ran \\"DB_PASS=PII_SECRET\\""}'),
        ("w" * 70 + EMAIL, "PII_EMAIL"),
        (f"password=PII_{PASSWORD}", "password=PII_SECRET"),
    ],
)
def test_exactly_the_value_is_replaced(session, text, expected):
    assert shape(session.mask_text(text)) == expected


def test_a_placeholder_that_was_never_issued_is_masked_like_any_password(session):
    assert "a1b2c3d4" not in session.mask_text("password=PII_SECRET_a1b2c3d4")


def test_an_issued_placeholder_is_not_masked_again(session):
    text = f"token={session.mask_text(EMAIL)}"
    assert session.mask_text(text) == text


def test_a_value_has_one_placeholder_in_every_conversation(sessions, session):
    assert session.mask_text(EMAIL) in sessions.session("codex", "other").mask_text(
        f"tomas@fernpost.de, {EMAIL}"
    )


@pytest.mark.parametrize(
    "copy",
    [
        PASSWORD,
        PASSWORD[::-1],
        PASSWORD.encode().hex(),
        base64.b64encode(PASSWORD.encode()).decode(),
        hashlib.sha256(PASSWORD.encode()).hexdigest(),
    ],
)
def test_a_known_secret_stays_hidden_without_its_label_and_in_disguise(session, copy):
    session.mask_text(f"pass={PASSWORD}")
    masked = session.mask_text(f"try {copy} again")
    assert copy[:8] not in masked
    assert restored(session, masked) == f"try {copy} again"


@given(st.permutations("bcdfghjkmnpqrstvwxzBCDFGHJKMNPQRSTVWXZ"), st.data())
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
def test_a_piece_cut_from_a_known_secret_stays_hidden(session, letters, data):
    secret = "7".join(letters)
    session.mask_text(f"DB_PASSWORD={secret}")
    start = data.draw(st.integers(0, len(secret) - 11))
    for piece in (secret[start : data.draw(st.integers(start + 11, len(secret)))], secret[:8], secret[-8:]):
        masked = session.mask_text(f"got {piece}...")
        assert shape(masked) == "got PII_SECRET..."
        assert restored(session, masked) == f"got {piece}..."


def test_the_words_and_dates_inside_a_known_secret_stay_readable(session):
    session.mask_text(f"DB_PASSWORD=Zorvathix-2026-11-14\nAPI_TOKEN=service_account_{PASSWORD}")
    text = "Zorvathix met on 2026-11-14 about service_account_ names"
    assert session.mask_text(text) == text


def test_after_an_upgrade_a_text_that_once_passed_is_checked_again(sessions, session, monkeypatch):
    session.storage.finder.declare_clean(EMAIL, session.policy)
    assert session.mask_text(EMAIL) == EMAIL
    monkeypatch.setattr("pii.core.mask.finder._BUILD", "a later one")
    assert shape(sessions.session("codex", "later").mask_text(EMAIL)) == "PII_EMAIL"


def test_a_value_found_late_in_a_request_is_hidden_in_its_earlier_blocks(session):
    masked = session.mask([Block(f"try {PASSWORD}"), Block(f"pass={PASSWORD}")])
    assert list(map(shape, masked.values())) == ["try PII_SECRET", "pass=PII_SECRET"]


def test_a_known_name_is_found_in_other_letter_case_and_by_its_parts_but_not_inside_words(session):
    session.mask_text("full_name: Ottilie Varga")
    assert (
        shape(session.mask_text("OTTILIE VARGA; Varga; Vargasync"))
        == "PII_PERSON PII_PERSON; PII_PERSON; Vargasync"
    )


def test_an_ordinary_word_does_not_spread_but_is_hidden_where_it_was_restored(session):
    placeholder = PLACEHOLDER.search(session.mask_text("first_name: Will"))[0]
    assert session.mask_text("Will it build?") == "Will it build?"
    echo = Block("Will, Willow", echoes=(placeholder,))
    assert session.mask([echo])[echo] == f"{placeholder}, Willow"


def test_an_escaped_value_keeps_both_forms(session):
    masked = session.mask_text('{"first_name": "G\\u00fcl"}')
    assert restored(session, masked) == '{"first_name": "G\\u00fcl"}'
    assert session.show(masked) == '{"first_name": "Gül"}'


def test_a_backslash_in_a_bare_value_is_no_escape(session):
    assert session.show(session.mask_text(f"DB_PASS={PASSWORD}\\n7")) == f"DB_PASS={PASSWORD}\\n7"


@pytest.mark.parametrize("errors", ["replace", "surrogateescape"])
def test_names_in_a_latin_1_file_that_a_host_read_as_utf_8_are_masked(session, errors):
    saved = "Kunde: Jörg Brückenhaus\nNachname: Özdemir\nMail: jürgen@gmx.de\n".encode("cp1252")
    masked = session.mask_text(saved.decode(errors=errors))
    assert shape(masked) == "Kunde: PII_PERSON PII_PERSON\nNachname: PII_PERSON\nMail: PII_EMAIL\n"


def test_a_short_result_under_a_fields_name_keeps_its_own_labels(session):
    block = Block("POSTGRES_PASSWORD: petclinic\n", "content")
    assert shape(session.mask([block])[block]) == "POSTGRES_PASSWORD: PII_SECRET\n"
