"""The user's always and never rules."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pii.core.mask.masker import Block
from pii.core.placeholders import PLACEHOLDER

LETTERS = st.text("bcdeglnpuäß", min_size=1, max_size=4)
sharing_a_home = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)


def under(sessions, **rules):
    session = sessions.session("pi", "talk")
    session.policy = replace(session.policy, **rules)
    return session


@sharing_a_home
@given(st.sampled_from(["Ann", "Tern", "Project Tern"]), LETTERS, LETTERS, st.sampled_from(' _-/."\n1'))
def test_an_always_rule_masks_its_value_as_a_whole_word_only(sessions, value, before, after, gap):
    inside = f"{before}{value.lower()}{after} {before}{value.lower()} {value}{after}"
    masked = under(sessions, always_mask=(value,)).mask_text(f"{inside} {gap}{value.upper()}{gap}")
    assert PLACEHOLDER.sub("*", masked) == f"{inside} {gap}*{gap}"


@pytest.mark.parametrize("text", ["get*Report", "XML*", "请联系*谢谢", "คุณ*ครับ", "*'s"])
def test_a_capital_and_a_script_without_spaces_begin_a_word(sessions, text):
    masked = under(sessions, always_mask=("Ann",)).mask_text(text.replace("*", "Ann"))
    assert PLACEHOLDER.sub("*", masked) == text


@sharing_a_home
@given(
    st.sampled_from(["first_name: Will", "DB_PASSWORD= sunshine", "to: ines@fernpost.de"]),
    st.sampled_from(["never_mask", "allow_values", "never_mask_patterns"]),
    st.booleans(),
)
def test_a_never_rule_holds_wherever_its_value_would_be_masked(sessions, labelled, key, is_forgotten):
    value, placeholder = labelled.split()[-1], sessions.one_off().mask_text(labelled).split()[-1]
    blocks = [Block(labelled), Block(f"got {value}", echoes=(placeholder,))]
    assert not any(value in text for text in under(sessions).mask(blocks).values())
    sessions.one_off().stores.vault.forget([placeholder] * is_forgotten)
    assert all(value in text for text in under(sessions, **{key: (value,)}).mask(blocks).values())


@pytest.mark.parametrize(
    "text", ["INSERT INTO t (last_name) VALUES ('O''Brien');", "<last_name>O&#39;Brien</last_name>"]
)
def test_a_never_rule_frees_an_escaped_form_too(sessions, text):
    assert "Brien" not in sessions.one_off().mask_text(text)
    assert under(sessions, never_mask=("O'Brien",)).mask_text(text) == text
