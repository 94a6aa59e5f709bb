"""Each host against the strict provider, which fails a test whose earlier bytes change."""

import os
from dataclasses import replace

from pii.installer.verify import provider as scripted
from pii.installer.verify.script import say
from tests.hosts import planted
from tests.strict.provider import plain

# 900 shows that a call of 15 minutes arrives. Claude Code's own limit cannot be set below 5 minutes.
STREAM_SECONDS = float(os.environ.get("PII_TEST_STREAM_SECONDS", 5))
TOLD = "now masks"


def command(box, line):
    box.run(f"pii: {line}", resume=True)


def assert_each_turn_extends_the_last(turns):
    """For the formats that sign nothing. Hosts move their cache marks."""
    for earlier, later in zip(turns, turns[1:], strict=False):
        assert plain(later.history)[: len(earlier.history)] == plain(earlier.history)


def test_history_outlasts_a_pause_and_rules_and_only_a_tightening_changes_it(box, provider):
    before, during = planted.emails("before", "during").values()
    box.put("before.txt", f"{before} plans Project Tern\n")
    box.put("during.txt", f"{during}\n")
    box.install()
    box.run("Start", box.read("before.txt"), say("Read."))
    command(box, "pause --yes")
    box.run("Look", box.read("during.txt"), say(f"It is {during}."), resume=True)
    command(box, "resume")
    for rule in (f"never {before} --yes", "always Project Wren"):
        command(box, rule)
    box.pii("service", "stop")
    shown = box.run("Again", box.read("during.txt"), resume=True)
    assert_each_turn_extends_the_last(provider.turns)
    assert during not in str(provider.turns[-1].history[len(provider.turns[-2].history) :])
    assert provider.received([before, during]) == [during] and TOLD not in shown.stdout + shown.stderr

    command(box, "always Project Tern")
    flags = ["--verbose", "--output-format=stream-json"] if box.host.name == "claude-code" else []
    shown = [box.run(prompt, resume=True, flags=flags) for prompt in ("Go on", "And on")]
    assert "Tern" not in provider.turns[-2].text
    assert_each_turn_extends_the_last(provider.turns[-2:])
    # Codex's format signs no prefix, and only its terminal shows a hook's message.
    if box.host.name != "codex":
        assert provider.signatures_checked
        assert sum((it.stdout + it.stderr).count(TOLD) for it in shown) == 1


def test_a_conversation_from_before_the_install_goes_on_masked(box, provider):
    box.run(f"Mail {planted.EMAIL}", say("Mailed."))
    box.install()
    for prompt in ("Go on", "And on"):
        box.run(prompt, resume=True)
    assert "Mailed." in provider.turns[-1].text
    assert [turn.holds(planted.EMAIL) for turn in provider.turns] == [True, False, False]


def slowly(reply):
    return replace(reply, seconds=STREAM_SECONDS)


def long_file(first_line):
    return f"{first_line}\n" + "filler\n" * 500


def test_a_call_that_streams_for_longer_than_the_host_would_wait_in_silence_arrives(box, provider):
    flags = {
        "claude-code": ["--verbose", "--output-format=stream-json", "--include-partial-messages"],
        "codex": ["-c", "model_providers.scripted.stream_idle_timeout_ms=3000"],
    }
    if box.host.name == "codex":
        box.site = replace(box.site, variants=frozenset({"own-provider"}))
        box.trial.prepare(box.site)
    box.install()
    finished = box.run(
        f"to: {planted.EMAIL}",
        lambda seen: slowly(box.write(box.project / "long.txt", long_file(seen.placeholders("email")[0]))),
        flags=flags.get(box.host.name, []),
        timeout=STREAM_SECONDS + 180,
    )
    assert ((box.project / "long.txt").read_text(), len(provider.turns)) == (long_file(planted.EMAIL), 2)
    assert box.host.name != "claude-code" or '"partial_json":""' in finished.stdout


def test_claude_code_does_not_run_a_long_call_that_is_refused_after_it_has_opened(sandbox, provider):
    box = sandbox("claude-code")
    box.install()
    box.run("Go", replace(box.write(box.project / "long.txt", long_file("PII_EMAIL_aaaaaaaa")), seconds=4))
    assert not (box.project / "long.txt").exists()
    *_, attempt, result = (item for item in provider.turns[-1].history if item["role"] != "system")
    assert (
        attempt["content"][-1]["name"] == "Write" and "PII_EMAIL_aaaaaaaa" in result["content"][0]["content"]
    )


def test_codex_keeps_its_workspaces_routing(sandbox, provider, monkeypatch):
    account = {"id": "account", "workspace_backend_origin": "NO_CONSTRAINT", "account_routing_override": "us"}
    monkeypatch.setitem(scripted._FIXED_ANSWERS, "/wham/accounts/check", {"accounts": [account]})
    box = sandbox("codex", "chatgpt")
    config = box.home / ".codex/config.toml"
    config.write_text(
        config.read_text().replace("/v1", "/backend-api/codex").replace("/account", "/backend-api")
    )
    box.install()
    box.run("Hello")
    assert [turn.headers.get("x-openai-account-routing-override") for turn in provider.turns] == ["us"]


def test_opencode_sends_back_a_providers_compaction_summary_as_it_came(sandbox, provider):
    box, summaries = sandbox("opencode"), []
    box.install()

    def compact(seen):
        summaries.append(f"{seen.placeholders('person')[-1]} wrote to noor@fernpost.de")
        return replace(box.shell("true"), made=({"type": "compaction", "content": summaries[0]},))

    box.put("who.txt", "first_name: Will\n")
    box.run("Go", box.read("who.txt"), compact)
    assert provider.turns[-1].holds(summaries[0])
