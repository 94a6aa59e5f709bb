"""`pii status` and `pii doctor`."""

import json
import os
import re
import socket

import pytest

from pii.cli.client import ServiceClient
from pii.core.store.activity import note_activity
from pii.core.store.keys import key_file, load_key
from pii.core.store.routes import routes_file, stored_routes
from pii.core.system import paths
from pii.installer.receipt import receipt_file
from pii.installer.verify.provider import Provider
from tests.installer.machine import CLAUDE, CODEX, CODEX_HOOKS, OPENCODE, THEIR_HOOK

PROJECT_SETTINGS = "shop/.claude/settings.json"
PI_EXTENSION = ".pi/agent/extensions/pii.js"


@pytest.fixture
def provider(machine):
    """Claude Code's, since the doctor tries it."""
    with Provider() as started:
        machine.put(CLAUDE, {"env": {"ANTHROPIC_BASE_URL": started.url}})
        yield started


def failures(doctor):
    return set(re.findall(r"^FAIL +(\w+)", doctor.stdout, re.MULTILINE))


def test_nothing_installed_is_not_protected(machine):
    assert machine.run("status", code=1).count("not installed") == 4


def test_status_names_scope_traffic_key_store_coverage_and_costs(machine):
    machine.install("claude-code")
    load_key()
    assert "never" in machine.run("status --verbose")
    note_activity("claude-code", "request")
    said = machine.run("status --verbose")
    assert "Claude Code: protected" in said and "user scope, ~/.claude" in said
    assert re.search(r"request \d+ seconds? ago", said) and machine.status("claude-code")["last_request"]
    for words in ("owner-only file", "every request", "Remote Control", "rules only, so names"):
        assert words in said


def test_status_is_a_line_for_each_host_and_wraps_at_words(machine, configure, monkeypatch):
    configure("")
    machine.install("claude-code,pi")
    machine.put(PROJECT_SETTINGS, {"disableAllHooks": True})
    said = machine.run("status", code=1)
    assert [line.split(":")[0] for line in said.splitlines()[:-1]] == [
        "Claude Code",
        "Codex",
        "OpenCode",
        "Pi",
    ]
    assert "Remote Control" not in said and "--verbose" in said
    assert machine.status("claude-code", code=1)["summary"].startswith("Not protected. `disableAllHooks`")
    whole = machine.run("status --verbose", code=1)
    monkeypatch.setenv("COLUMNS", "50")
    narrow = machine.run("status --verbose", code=1)
    assert narrow.split() == whole.split()
    assert all(len(line) <= 50 or len(line.split()) == 1 for line in narrow.splitlines())


def test_status_names_a_plugin_that_cannot_be_imported(machine, configure):
    configure('plugins = ["absent_plugin"]\n')
    machine.install("pi")
    assert "`absent_plugin` cannot be imported" in machine.run("status", code=1)


def test_hosts_that_the_user_does_not_have_fail_no_check(machine):
    assert "not protected yet" not in machine.install("all")
    assert machine.run("status").count(": protected") == 4


def test_without_the_gateway_codex_is_not_protected_until_it_confirms_or_a_hook_has_run(machine, monkeypatch):
    assert "not protected yet" in machine.install("codex", "--no-gateway")
    assert "not confirmed" in machine.run("status", code=1)
    monkeypatch.setattr("pii.installer.status.last_seen", lambda: {"codex": {"hook": 4e9}})
    assert machine.status("codex")["protected"]


def prepend_hook(machine):
    hooks = machine.read(CODEX_HOOKS)
    hooks["hooks"]["PreToolUse"].insert(0, THEIR_HOOK)
    return hooks


@pytest.mark.parametrize(
    ("host", "file", "content", "words"),
    [
        ("claude-code", PROJECT_SETTINGS, {"disableAllHooks": True}, "disableAllHooks"),
        ("claude-code", PROJECT_SETTINGS, {"env": {"ANTHROPIC_BASE_URL": "https://a.example"}}, "bypasses"),
        ("claude-code", PROJECT_SETTINGS, {"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}, "--no-gateway"),
        ("claude-code", CLAUDE, {}, "changed or removed"),
        ("claude-code", CLAUDE, lambda machine: "// x\n" + machine.text(CLAUDE), "line 1"),
        ("codex", "shop/.codex/config.toml", "[features]\nhooks = false\n", "hooks = false"),
        ("codex", CODEX_HOOKS, prepend_hook, "does not trust"),
        ("codex", CODEX, lambda machine: machine.text(CODEX) + "enabled = false\n", "switched off"),
        ("codex", ".codex/eu.config.toml", 'openai_base_url = "https://a.example"', "bypasses"),
        ("codex", CODEX, lambda machine: 'model_provider = "ollama"\n' + machine.text(CODEX), "ollama"),
        ("opencode", "shop/opencode.json", {"enabled_providers": ["openai"]}, "overrides the lock"),
        ("opencode", OPENCODE, {}, "changed or removed"),
        ("pi", PI_EXTENSION, "", "changed or removed"),
        ("pi", "shop/.pi/settings.json", {"extensions": [f"-~/{PI_EXTENSION}"]}, "leaves out"),
    ],
)
def test_settings_that_switch_us_off_are_found(machine, host, file, content, words):
    machine.install(host)
    machine.put(file, content(machine) if callable(content) else content)
    status = machine.status(host, code=1)
    assert not status["protected"]
    assert words in json.dumps(status["problems"])


def test_a_project_installation_counts_only_in_its_project(machine, monkeypatch):
    machine.install("claude-code", "--scope project")
    assert machine.status("claude-code")["scope"] == "project"
    monkeypatch.chdir(machine.home)
    assert "not installed here" in machine.run("status", code=1)


@pytest.mark.parametrize(
    ("host", "in_git", "reached"),
    [
        ("claude-code", True, True),
        ("claude-code", False, False),
        ("pi", True, False),
        ("opencode", True, True),
    ],
)
def test_a_subfolder_counts_only_if_the_host_reads_the_project_there(
    machine, monkeypatch, host, in_git, reached
):
    if in_git:
        machine.git("init")
    machine.put(".pi/agent/trust.json", {str(machine.project): True})
    machine.install(host, "--scope project")
    monkeypatch.chdir(machine.put("shop/src/a.txt", "").parent)
    assert machine.status(host, code=int(not reached))["protected"] == reached


def test_pi_needs_a_trusted_project(machine):
    assert "--scope user" in machine.install("pi", "--scope project")
    assert not machine.status("pi", code=1)["protected"]
    machine.put(".pi/agent/trust.json", {str(machine.project): True})
    assert machine.status("pi")["protected"]


@pytest.mark.parametrize(("plan", "named"), [("max", False), ("team", True)])
def test_without_the_gateway_the_channels_left_open_depend_on_the_login(machine, plan, named):
    machine.put(".claude/.credentials.json", {"claudeAiOauth": {"subscriptionType": plan}})
    said = machine.install("claude-code", "--no-gateway")
    status = machine.status("claude-code")
    assert not status["gateway"] and "env" not in machine.read(CLAUDE)
    assert all(channel in said for channel in status["uncovered"])
    assert ("CLAUDE.md" in status["uncovered"]) == named


def test_a_corrupt_config_is_reported_by_status(machine, configure):
    machine.install("pi")
    configure("preset = ")
    assert "not valid TOML" in machine.run("status", code=1)


def test_the_doctor_passes_a_sound_installation_and_finds_a_taken_port(machine, pii, provider):
    machine.install("claude-code")
    with socket.create_server(("127.0.0.1", stored_routes().port)):
        assert failures(pii("doctor")) == {"port", "Claude"}
        assert pii("install", "--target", "claude-code").returncode == 0
        doctor = pii("doctor")
    assert doctor.returncode == 0 and "held by the service" in doctor.stdout, doctor.stdout


def test_the_doctor_works_when_everything_else_is_broken(machine, pii, configure):
    machine.install("claude-code")
    configure("[[[")
    for file in (key_file(), paths.vault_file(), routes_file(), receipt_file()):
        file.write_text("damaged")
    doctor = pii("doctor")
    assert doctor.returncode == 1 and not doctor.stderr
    assert failures(doctor) >= {"policy", "key", "vault", "port", "receipt"}


def test_without_the_gateway_a_disabled_mod_is_found(machine):
    machine.install("claude-code", "--no-gateway")
    machine.put(PROJECT_SETTINGS, {"enabledPlugins": {"pii@skills-dir": False}})
    assert "switches off pii's mod" in machine.run("status", code=1)


def test_a_git_hook_that_git_no_longer_runs_is_found(machine):
    machine.git("init")
    machine.install("pi,git-hook")
    assert machine.status("git-hook")["protected"]
    machine.git("config", "core.hooksPath", "managed")
    assert "another folder" in machine.run("status", code=1)


def test_install_restarts_the_service_only_when_the_package_is_newer(machine, pii):
    def service_after_install():
        assert pii("install", "--target", "pi").returncode == 0
        return ServiceClient().running()["pid"]

    first = service_after_install()
    assert service_after_install() == first
    os.utime(paths.socket_file(), (0, 0))
    assert service_after_install() != first


@pytest.mark.parametrize("file", [key_file, paths.vault_file, paths.log_file])
def test_a_damaged_store_that_blocks_every_request_fails_status_and_doctor(machine, pii, file):
    machine.install("pi")
    assert pii("mask", stdin="ines@fernpost.de").returncode == 0
    ServiceClient().stop()
    file().write_bytes(b"damaged" * 1000)
    assert "damaged" in machine.status("pi", code=1)["problems"][0]["cause"]
    assert "vault" in failures(pii("doctor"))


def test_a_damaged_receipt_is_named_with_its_fix_and_no_host_is_called_unprotected(machine, pii, provider):
    machine.install("claude-code,pi")
    machine.put(os.environ["PATH"] + "/claude", "#!/bin/sh\necho 1.0.0\n").chmod(0o755)
    receipt_file().write_text("damaged")
    doctor, status = pii("doctor"), machine.run("status", code=1)
    assert failures(doctor) == {"receipt", "Claude", "Pi"}
    for said in (doctor.stdout, status):
        assert "receipt.json is damaged" in said and "unprotected" not in said
        assert "not installed" not in said and "into no host" not in said
    assert "pii install --target claude-code" in doctor.stdout and "pii install --target pi" in doctor.stdout
    machine.install("claude-code")
    assert failures(pii("doctor")) == {"Pi"}
