from dataclasses import fields

import pytest
from hypothesis import given, strategies

from pii.core.policy import LEVELS, MODES, PRESETS, Policy
from pii.core.policy.order import without_loosening

NAMES = ("email", "date", "exfil", "tamper", "of-a-plugin")


def tables(values):
    return strategies.dictionaries(strategies.sampled_from(NAMES), strategies.sampled_from(values))


POLICIES = strategies.builds(
    Policy,
    preset=strategies.sampled_from(list(PRESETS)),
    categories=tables(MODES),
    threshold=strategies.sampled_from([0.1, 0.5, 1]),
    thresholds=tables([0.1, 0.5, 1]),
    rules=tables(LEVELS),
)


def test_every_key_declares_its_direction():
    assert [key.name for key in fields(Policy) if "stricter" not in key.metadata] == []


@pytest.mark.parametrize("key", [key.name for key in fields(Policy) if key.default == ()])
def test_no_list_can_both_grow_and_shrink_freely(key):
    short, long = Policy(), Policy(**{key: ("item",)})
    assert key in without_loosening(short, long)[1] + without_loosening(long, short)[1]


@given(POLICIES, POLICIES)
def test_what_is_left_is_as_strict_as_both(held, proposed):
    left, _ = without_loosening(held, proposed)
    for name in (*NAMES, "named-nowhere"):
        assert left.mode(name) == max(held.mode(name), proposed.mode(name), key=MODES.index)
        assert left.level(name) == max(held.level(name), proposed.level(name), key=LEVELS.index)
        assert left.threshold_for(name) <= min(held.threshold_for(name), proposed.threshold_for(name))
    assert without_loosening(held, left) == (left, ())


@pytest.mark.parametrize(
    ("proposed", "left"),
    [
        (("*.env", "!prod.env", "!live.env"), ("*.env", "!prod.env", "!live.env")),
        (("!prod.env",), ("!prod.env",)),
        (("*.env",), ("*.env", "!prod.env")),
        (("!prod.env", "*.env"), ("*.env", "!prod.env")),
        (("*.env", "!prod.env", "keys/", "!live.env"), ("*.env", "!prod.env", "!live.env")),
    ],
)
def test_an_exception_to_the_allowed_paths_can_be_added_but_not_dropped(proposed, left):
    policy, loosened = without_loosening(
        Policy(allow_paths=("*.env", "!prod.env")), Policy(allow_paths=proposed)
    )
    assert (policy.allow_paths, bool(loosened)) == (left, proposed != left)
