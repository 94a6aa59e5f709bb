import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pii.core.mask.masker import Block, swapped
from pii.core.mask.names import to_forget
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.text import substituted
from pii.core.session.history import Sent
from pii.core.spans import Span


def sent(session, name, before="", after="", encoding="utf_8", with_titles=False):
    text = before + name + after
    span = Span(len(before), len(before + name), "person", "tagger")
    return swapped(text, session.masker.swaps([Block(text, encoding=encoding)], [[span]], with_titles)[0])


def bracketed(session, masked):
    return PLACEHOLDER.sub(lambda found: f"[{session.lookup(found[0]).decoded}]", masked)


@pytest.mark.parametrize(
    "words",
    [
        "[Dana] [Esparza]",
        "[Esparza], [Dana] [R.]",
        "Dr. [Siobhán] [O'Faherty-Holm], PhD",
        "Prof. Dr. [Varga]",
        "[Piet] [van der Berg] Jr.",
        "[Samir] [al-Rashid]",
        "[Le] [Thi] [Hoa]",
        "[Al] [Delgado]",
        "[山田]\u3000[太郎]",
        "[山田太郎]",
        "[dana.esparza]",
        "[dana esparza99]",
    ],
)
def test_each_word_of_a_name_has_a_placeholder(session, words):
    assert bracketed(session, sent(session, re.sub(r"[][]", "", words))) == words


def test_a_policy_that_masks_titles_masks_them_inside_a_name(session):
    assert bracketed(session, sent(session, "Dr. Ines Varga", with_titles=True)) == "[Dr.] [Ines] [Varga]"


@pytest.mark.parametrize("before", ["C:\\Users\\", "C:\\\\Users\\\\", "/Users/"])
def test_a_home_folder_stays_whole(session, before):
    assert bracketed(session, sent(session, "Ines Varga", before)) == f"{before}[Ines Varga]"


def test_an_escaped_name_gives_decoded_words_unless_its_space_is_escaped(session):
    assert bracketed(session, sent(session, "G\\u00fcl Ayd\\u0131n", '{"n": "', '"}')).count("[Gül] [Aydın]")
    assert bracketed(session, sent(session, "Ines%20Varga", "/find?q=")) == "/find?q=[Ines Varga]"


def test_a_name_in_an_older_encoding_keeps_its_bytes(session):
    masked = sent(session, "Jörg Brückenhaus", encoding="cp1252")
    restored = substituted(masked, session.entries_in(masked), "exact")
    assert restored.encode(errors="surrogateescape") == "Jörg Brückenhaus".encode("cp1252")
    assert bracketed(session, masked) == "[Jörg] [Brückenhaus]"


PIECES = [
    "Ines",
    "van",
    "Dr.",
    "Jr",
    "O''Hara",
    "G\\u00fcl",
    "J.",
    "山田",
    " ",
    " ",
    ", ",
    "\t",
    "-",
    "&#39;",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join))
def test_any_name_comes_back_exactly_and_shows_no_word_but_a_title(session, name):
    masked = sent(session, name, "name = '", "'")
    assert substituted(masked, session.entries_in(masked), "exact") == f"name = '{name}'"
    assert not re.search("Ines|van|Hara|00fc|山", PLACEHOLDER.sub("", masked))


def test_a_word_has_the_same_placeholder_alone_and_the_name_counts_once(shop):
    first, last = shop.mask_text("full_name: Perpetua Wexcombe").split()[1:]
    assert list(shop.live.masked.values()) == ["person"]
    assert shop.mask_text("first_name: Perpetua") == f"first_name: {first}"
    assert shop.mask_text("ask Wexcombe, Perpetua") == f"ask {last}, {first}"


def test_the_name_is_strong_and_its_words_are_weak(view, sessions, home):
    view("full_name: Mark Price")
    elsewhere = sessions.session("codex", "elsewhere", str(home / "other"))
    assert (
        view("ask Mark Price to Mark the Price column", session=elsewhere)
        == "ask # # to Mark the Price column"
    )


def test_a_block_that_was_sent_with_one_placeholder_keeps_it(shop):
    block = Block("full_name: Ines Varga")
    [[swap]] = shop.masker.swaps([block], [[Span(11, 21, "person", "tagger")]])
    shop.history.freeze({block: Sent([swap[:5]], shop.policy.fingerprint)}, "", shop.policy)
    assert shop.mask([block])[block] == f"full_name: {swap.placeholder}"
    assert shop.show(swap.placeholder) == "Ines Varga"


@pytest.mark.parametrize(
    ("wanted", "left"),
    [
        ("Ines Varga", {"Ines Wexcombe", "Ines", "Wexcombe"}),
        ("Ines", {"Varga", "Wexcombe"}),
        ("person", set()),
    ],
)
def test_a_forgotten_name_or_word_is_nowhere_in_the_vault_and_returns_with_its_history(shop, wanted, left):
    masked = shop.mask_text(text := "full_name: Ines Varga\nfull_name: Ines Wexcombe")
    vault = shop.stores.vault
    vault.forget(to_forget(vault.entries(), {wanted}))
    assert {entry.decoded for entry in vault.entries()} == left
    assert "Varga" not in shop.mask_text("ask Ines Varga")
    assert shop.mask_text(text) == masked
    assert shop.show(masked) == text
