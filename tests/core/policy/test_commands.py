import pytest

from pii.core.errors import PiiError
from pii.core.policy.commands import change_policy, describe_policy
from pii.core.policy.source import PolicySource


def run(line, confirmed=False, cwd=None):
    command, *words = line.split()
    return change_policy(PolicySource(), cwd, command, words, confirmed)


@pytest.mark.parametrize(
    ("line", "loosens"),
    [
        ("preset all", False),
        ("mask Date, title", False),
        ("preset secrets", True),
        ("allow email", True),
        ("ask email", True),
    ],
)
def test_only_a_loosening_waits_for_a_yes(line, loosens):
    before = PolicySource().current().policy
    assert run(line).needs_yes == loosens == (PolicySource().current().policy == before)
    run(line, confirmed=True)
    assert PolicySource().current().policy != before and not PolicySource().current().pending


@pytest.mark.parametrize(("line", "words"), [("mask", "needs a name"), ("allow emial", "`email`")])
def test_a_mistake_names_its_fix(line, words):
    with pytest.raises(PiiError, match=words):
        run(line)


def test_a_projects_loosening_is_shown_asked_about_and_then_in_force(home):
    (home / ".pii.toml").write_text('categories.email = "off"')
    assert "until `trust`: email" in describe_policy(PolicySource(), home)
    assert run("trust", cwd=home).needs_yes
    run("trust", confirmed=True, cwd=home)
    assert "Readable: email" in describe_policy(PolicySource(), home)


def test_reset_sets_a_broken_file_aside_and_keeps_the_accepted_lists(configure):
    configure('preset = "secrets"\nallow_email_domains = ["fernpost.test"]')
    PolicySource().current()
    configure("[[[")
    assert "config.broken" in run("reset").text
    policy = PolicySource().current().policy
    assert (policy.preset, policy.allow_email_domains) == ("agent", ("fernpost.test",))
