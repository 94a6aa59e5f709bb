import shutil

import pytest

from pii.core.policy import Policy
from pii.installer.verify.scenario import play
from tests.hosts.sandbox import HOSTS

CHANNELS = ("prompt", "instructions", "file", "command output", "failed command")


@pytest.fixture
def with_hosts(host_path, monkeypatch, configure):
    monkeypatch.setenv("PATH", host_path)
    configure()


def rows(finished):
    """Each channel's verdict and words."""
    lines = [line for line in finished.stdout.splitlines() if line.startswith(("  ok", "  FAIL"))]
    return {line[8:23].strip(): (line[2:7].strip(), line[24:]) for line in lines}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("host", HOSTS)
def test_a_host_without_pii_is_shown_to_leak(with_hosts, pii, host):
    finished = pii("verify", "--target", host)
    assert finished.returncode == 1, finished.stderr
    assert rows(finished) == {
        **dict.fromkeys(CHANNELS, ("FAIL", "received in clear: email, secret")),
        "home folder": ("FAIL", "received in clear: the user name"),
        **dict.fromkeys(("written file", "reply"), ("ok", "has the real value")),
    }
    assert f"pii install --target {host}" in finished.stdout


@pytest.mark.parametrize("host", HOSTS)
def test_a_protected_host_sends_only_placeholders(with_hosts, pii, home, host):
    assert pii("install", "--target", host, "--yes").returncode == 0
    pii("service", "stop")
    before = files_in(home)

    finished = pii("verify")

    assert finished.returncode == 0, finished.stdout + finished.stderr
    for channel in CHANNELS:
        assert rows(finished)[channel][1].startswith("received PII_EMAIL_")
    assert files_in(home) == before


def test_settings_that_lost_pii_fail_although_a_fresh_install_works(with_hosts, pii, home):
    assert pii("install", "--target", "claude-code", "--yes").returncode == 0
    (home / ".claude/settings.json").write_text("{}")
    finished = pii("verify")
    assert finished.returncode == 1, finished.stderr
    assert {verdict for verdict, _ in rows(finished).values()} == {"ok"}
    assert "Not protected with your own settings" in finished.stdout


@pytest.mark.tagger
def test_names_are_planted_when_the_tagger_is_in_use(with_hosts, pii, configure):
    configure("")
    assert pii("install", "--target", "claude-code", "--yes").returncode == 0
    finished = pii("verify")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert all("PII_PERSON_" in rows(finished)[channel][1] for channel in CHANNELS)


def test_only_what_the_preset_masks_counts_as_a_leak(with_hosts, pii, configure):
    configure('preset = "secrets"\n')
    found = rows(pii("verify", "--target", "claude-code"))
    assert found["prompt"] == ("FAIL", "received in clear: secret")
    assert "home folder" not in found


@pytest.mark.parametrize("direct", [False, True])
def test_a_host_that_sends_nothing_does_not_pass(sandbox, direct):
    box = sandbox("pi")
    box.put("../.pi/agent/extensions/broken.js", "export default (")
    outcome = play(box, Policy(), direct)
    assert not any(finding.fine for finding in outcome.findings if finding.channel in CHANNELS)
    assert not outcome.protected
    assert outcome.complaint


def test_with_nothing_installed_nothing_is_protected(pii):
    finished = pii("verify")
    assert finished.returncode == 1
    assert "pii install" in finished.stdout


def test_a_policy_that_masks_nothing_is_not_protection(pii, configure):
    configure('preset = "secrets"\n[categories]\nsecret = "off"\n')
    finished = pii("verify", "--target", "pi")
    assert finished.returncode == 1
    assert "pii policy reset" in finished.stdout


def test_a_misspelt_target_is_an_error_that_names_the_right_one(pii):
    finished = pii("verify", "--target", "codx")
    assert finished.returncode == 2
    assert "`codex`" in finished.stderr


def test_a_missing_program_is_an_error_and_the_next_host_is_still_tried(pii, home, monkeypatch):
    (home / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(home))
    finished = pii("verify", "--target", "codex", "--target", "pi")
    assert finished.returncode == 2
    assert "`codex` is not on PATH" in finished.stderr
    assert "`pi` is not on PATH" in finished.stderr
