import json
import shlex
import socket
import sys

import pytest

from pii.adapters.shared.installing import upstream_behind
from pii.core.setup import SIGNATURE, OwnFile
from pii.core.store.routes import routes_file, stored_routes
from pii.core.system import paths
from pii.installer import operations
from pii.installer.verify.planted import new_key, random_text
from tests.installer.machine import CLAUDE, CODEX, CODEX_HOOKS, OPENCODE, THEIR_HOOK

HOSTS = ("claude-code", "codex", "opencode", "pi")


def base_url(machine, name=CLAUDE):
    return machine.read(name)["env"]["ANTHROPIC_BASE_URL"]


def test_an_empty_home_is_empty_again_after_uninstall(machine):
    before = machine.snapshot()
    machine.install("all")
    assert {CLAUDE, CODEX, CODEX_HOOKS, OPENCODE, ".pi/agent/extensions/pii.js"} <= set(machine.snapshot())
    machine.run("uninstall --yes")
    assert machine.snapshot() == before


def test_a_second_install_changes_nothing(machine):
    machine.install("all")
    before = machine.snapshot(with_data=True)
    assert machine.install("all").count("already installed") == len(HOSTS)
    assert machine.snapshot(with_data=True) == before


def test_a_foreign_hook_survives_and_the_base_url_does_not(machine):
    original = machine.put(CLAUDE, {"hooks": {"SessionStart": [THEIR_HOOK]}}).read_bytes()
    machine.install("claude-code")
    assert machine.read(CLAUDE)["hooks"]["SessionStart"][0] == THEIR_HOOK
    assert base_url(machine) == stored_routes().url("claude-code")
    machine.run("uninstall")
    assert machine.text(CLAUDE).encode() == original


def test_a_hook_that_the_user_put_into_our_group_survives(machine):
    machine.install("claude-code")
    settings = machine.read(CLAUDE)
    settings["hooks"]["PreToolUse"][0]["hooks"] += THEIR_HOOK["hooks"]
    machine.put(CLAUDE, settings)
    machine.run("uninstall")
    assert machine.read(CLAUDE) == {"hooks": {"PreToolUse": [THEIR_HOOK]}}


@pytest.mark.parametrize(
    ("target", "file", "flags", "blocking"),
    [
        ("claude-code", CLAUDE, "", {"UserPromptSubmit", "PreToolUse"}),
        ("codex", CODEX_HOOKS, "", {"UserPromptSubmit", "PreToolUse"}),
        ("codex", CODEX_HOOKS, "--no-gateway", {"UserPromptSubmit", "PreToolUse", "PostToolUse"}),
    ],
)
def test_hooks_that_guard_fail_closed(machine, target, file, flags, blocking):
    machine.install(target, flags)
    handlers = {event: groups[0]["hooks"][0] for event, groups in machine.read(file)["hooks"].items()}
    assert {event for event, handler in handlers.items() if handler.get("onFailure") == "block"} == blocking
    host = target + ":direct" * bool(flags)
    for event, handler in handlers.items():
        assert f"{shlex.join([host, event, str(paths.socket_file())])};" in handler["command"]


def test_scripts_know_their_installation(machine):
    machine.install("all")
    for folder in (".claude/skills/pii/hooks", ".config/opencode/pii/shared", ".pi/agent/pii/shared"):
        assert json.dumps(str(paths.socket_file())) in machine.text(f"{folder}/installation.js")


def test_a_shim_that_was_one_file_is_upgraded_by_any_install_and_removed_whole(machine, monkeypatch):
    def as_one_file(place, adapter, entries, *by_hand):
        return [OwnFile(file, f"// {SIGNATURE}\nexport default {{}};") for file in entries]

    before = machine.snapshot()
    with monkeypatch.context() as earlier:
        earlier.setattr("pii.adapters.shared.installing.shim", as_one_file)
        machine.install("opencode,pi")
    machine.install("codex")
    assert {".config/opencode/pii/opencode/tui.js", ".pi/agent/pii/pi/extension.js"} <= set(
        machine.snapshot()
    )
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_a_link_its_target_and_the_mode_stay(machine):
    real = machine.put("dotfiles/claude.json", {"model": "opus"})
    real.chmod(0o640)
    (machine.home / ".claude").mkdir()
    (machine.home / CLAUDE).symlink_to(real)
    before = machine.snapshot()
    machine.install("claude-code")
    assert (machine.home / CLAUDE).is_symlink() and "hooks" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_a_dead_link_is_filled_and_is_dead_again_afterwards(machine):
    (machine.home / ".claude").mkdir()
    (machine.home / CLAUDE).symlink_to(machine.home / "dotfiles/claude.json")
    before = machine.snapshot()
    machine.install("claude-code")
    assert "hooks" in machine.read("dotfiles/claude.json")
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_bytes_that_are_not_utf8_stay(machine):
    file = machine.put(CLAUDE, b'{"name": "G\xfcl"}')
    machine.install("claude-code")
    assert file.read_bytes().startswith(b'{"name": "G\xfcl", "')
    machine.run("uninstall")
    assert file.read_bytes() == b'{"name": "G\xfcl"}'


@pytest.mark.parametrize(
    ("target", "file", "content", "words"),
    [
        ("claude-code", CLAUDE, '{\n  "a": 1\n  "b": 2\n}', "line 3"),
        ("claude-code", CLAUDE, '{\n  // Claude Code ignores a file with this\n  "a": 1\n}', "line 2"),
        ("claude-code", CLAUDE, '{"hooks": []}', "`hooks`"),
        ("claude-code", CLAUDE, "[" * 100_000, "line 1"),
        ("codex", CODEX, 'a = 1\nb = "\n', "line 2"),
        ("opencode", OPENCODE, "{\n\n,}", "line 3"),
        ("opencode", ".config/opencode/plugins/pii.js", "export default {}", "not written by pii"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_edited_is_named_and_stops_no_other_target(
    machine, target, file, content, words
):
    folder = machine.put(file, content).parent
    said = machine.install(f"{target},pi", code=2)
    assert words in said and file in said
    assert [path.read_text() for path in folder.rglob("*") if path.is_file()] == [content]
    assert machine.status("pi")["protected"]


def test_without_a_terminal_and_a_target_it_says_what_to_pass(machine):
    assert "--target claude-code|codex|opencode|pi" in machine.run("install", code=64)


def test_without_a_terminal_and_a_target_it_updates_what_is_installed_and_adds_nothing(machine):
    machine.install("pi")
    machine.put(".pi/agent/extensions/pii.js", "").unlink()
    machine.run("status", code=1)
    machine.run("install")
    assert machine.run("status").count("not installed") == 3
    assert "already installed" in machine.run("install --yes")


def test_an_unknown_target_gets_the_nearest_name(machine):
    assert "`claude-code`" in machine.install("claude", code=2)


def test_a_dry_run_shows_a_diff_without_secrets_and_writes_nothing(machine):
    key = new_key()
    machine.put(CLAUDE, json.dumps({"env": {"AWS_ACCESS_KEY_ID": key}}))
    before = machine.snapshot(with_data=True)
    said = machine.install("all", "--dry-run")
    assert "+openai_base_url = " in said and "AWS_ACCESS_KEY_ID" in said
    assert key not in said
    assert machine.snapshot(with_data=True) == before


def test_the_summary_says_where_it_went_what_to_do_and_what_it_costs(machine):
    said = machine.install("claude-code")
    assert "~/.claude" in said and "Restart" in said and "Remote Control" in said


def test_a_base_url_in_the_file_becomes_the_upstream(machine):
    machine.put(CLAUDE, {"env": {"ANTHROPIC_BASE_URL": "https://llm.example.com/a"}})
    machine.install("claude-code")
    assert upstream_behind(base_url(machine)) == "https://llm.example.com/a"


def test_a_base_url_in_the_environment_becomes_the_upstream_but_never_enters_the_file(machine, monkeypatch):
    machine.put(CLAUDE, "{}")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://llm.example.com")
    machine.install("claude-code")
    # A shell inside Claude Code has the gateway's own address.
    monkeypatch.setenv("ANTHROPIC_BASE_URL", base_url(machine))
    machine.install("claude-code")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    machine.install("claude-code")
    assert upstream_behind(base_url(machine)) == "https://llm.example.com"
    machine.run("uninstall")
    assert machine.text(CLAUDE) == "{}"


def test_the_receipt_holds_no_value_from_the_settings(machine):
    key, password = new_key(), random_text(12)
    machine.put(CLAUDE, {"env": {"KEY": key, "ANTHROPIC_BASE_URL": f"https://me:{password}@llm.example.com"}})
    machine.install("all")
    receipt = (paths.data_dir() / "receipt.json").read_text()
    assert not any(value in receipt for value in (key, password, stored_routes().prefix, str(machine.home)))


def test_switching_the_gateway_off_gives_the_base_url_back(machine):
    original = machine.put(CLAUDE, {"env": {"ANTHROPIC_BASE_URL": "https://llm.example.com"}}).read_text()
    machine.install("claude-code")
    machine.install("claude-code", "--no-gateway")
    assert base_url(machine) == "https://llm.example.com"
    assert len(machine.read(CLAUDE)["hooks"]["PreToolUse"]) == 1
    machine.run("uninstall")
    assert machine.text(CLAUDE) == original


@pytest.mark.parametrize(
    ("target", "variable", "made"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("opencode", "OPENCODE_CONFIG_DIR", "plugins/pii.js"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/pii.js"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/pii.js"),
    ],
)
def test_config_folder_variables_count_and_uninstall_does_not_need_them(
    machine, monkeypatch, target, variable, made
):
    before = machine.snapshot()
    monkeypatch.setenv("PII_CONFIG", str(paths.config_file()))
    monkeypatch.setenv(variable, str(machine.home / "work"))
    machine.install(target)
    assert (machine.home / "work" / made).exists()
    monkeypatch.delenv(variable)
    assert not machine.status(target, code=1)["installed"]
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_project_scope_stays_in_the_project_and_out_of_git(machine):
    machine.git("init")
    machine.put(CLAUDE, {"env": {"ANTHROPIC_BASE_URL": "https://llm.example.com"}})
    before = machine.snapshot()
    said = machine.install("all", "--scope project", code=2)
    assert "Codex: not installed" in said and "--scope user" in said
    assert all(
        name.startswith("shop/") for name, state in machine.snapshot().items() if before.get(name) != state
    )
    routed = base_url(machine, "shop/.claude/settings.local.json")
    assert upstream_behind(routed) == "https://llm.example.com"
    assert machine.git("status", "--porcelain").stdout == ""
    machine.run("uninstall --scope project")
    assert machine.snapshot() == before


def test_a_change_to_a_file_in_git_comes_with_a_warning(machine):
    machine.git("init")
    machine.put("shop/.codex/hooks.json", {})
    machine.git("add", ".")
    assert "Do not commit" in machine.install("codex", "--scope project --no-gateway")


def test_a_taken_port_moves_every_host(machine):
    machine.put(CODEX, 'openai_base_url = "https://llm.example.com/v1"\n')
    before = machine.snapshot()
    machine.install("claude-code,codex")
    old = stored_routes()
    with socket.create_server(("127.0.0.1", old.port)):
        assert "port" in machine.status("claude-code", code=1)["problems"][0]["cause"]
        machine.install("claude-code")
    new = stored_routes()
    assert new.port != old.port and new.is_gateway(base_url(machine))
    assert machine.read(CODEX)["openai_base_url"] == new.url("codex", "https://llm.example.com/v1")
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_damaged_routes_are_made_anew_with_the_upstream(machine):
    machine.put(CLAUDE, {"env": {"ANTHROPIC_BASE_URL": "https://llm.example.com"}})
    machine.install("claude-code")
    routes_file().write_text("{")
    assert not machine.status("claude-code", code=1)["protected"]
    machine.install("claude-code")
    assert upstream_behind(base_url(machine)) == "https://llm.example.com"


def test_after_the_package_has_moved_one_install_refreshes_every_host(machine, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/old place/python")
        earlier.setattr(operations, "__version__", "0.0.1")
        machine.install("all")
    assert "no longer is" in machine.status("pi", code=1)["problems"][0]["cause"]
    machine.install("pi")
    assert not any(b"old place" in state[0] for state in machine.snapshot().values() if state[0])
    assert len(machine.read(CODEX_HOOKS)["hooks"]["Stop"]) == 1


def test_a_plugin_adds_a_host(machine, configure, monkeypatch):
    machine.put("plugins/quill_plugin.py", QUILL)
    monkeypatch.syspath_prepend(machine.home / "plugins")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    configure('detector = "rules"\nplugins = ["quill_plugin"]\n')
    machine.install("quill")
    assert machine.read(".quill/config.toml") == {"model": {"url": stored_routes().url("quill")}}
    assert machine.status("quill")["protected"]
    configure("not toml")
    machine.run("uninstall --target quill")
    assert not (machine.home / ".quill").exists()


QUILL = """
from pathlib import Path
from pii.core.calls import Switches
from pii.core.hookspecs import hookimpl
from pii.core.hosts import Host
from pii.core.setup import Coverage, Setup, SetValue

class QuillSetup(Setup):
    uses_gateway = True

    def folder(self, scope, project):
        return Path.home() / ".quill"

    def edits(self, place, settings):
        return [SetValue(place.folder / "config.toml", ("model", "url"), settings.gateway_url(None))]

    def coverage(self, place, settings):
        return Coverage("every request")

@hookimpl
def pii_hosts():
    return [Host("quill", "Quill", Switches("quill", ()), {}, QuillSetup)]
"""


def test_install_frees_the_models_that_an_earlier_release_downloaded_but_not_a_linked_folder(machine):
    folder = paths.data_dir() / "models"
    machine.put(folder / "privacy-filter" / "weights.bin", "weights")
    assert "downloaded models" in machine.run("install --target pi --yes") and not folder.exists()
    shared = machine.put(machine.home / "shared" / "weights.bin", "weights")
    folder.symlink_to(shared.parent)
    assert "downloaded models" not in machine.run("install --target pi --yes") and shared.exists()


def test_a_drop_in_of_the_managed_settings_that_switches_hooks_off_is_named(machine, monkeypatch):
    monkeypatch.setattr("pii.adapters.claude_code.setup._MANAGED_FOLDER", machine.home / "managed")
    machine.put("managed/managed-settings.json", {"allowManagedHooksOnly": False})
    machine.put("managed/managed-settings.d/10-hooks.json", {"allowManagedHooksOnly": True})
    assert "10-hooks.json switches off" in machine.install("claude-code")


def test_the_git_hook_stops_a_commit_and_says_why_once_pii_is_gone(machine, monkeypatch):
    machine.git("init", "--quiet")
    monkeypatch.setattr("sys.executable", str(machine.home / "it's $gone/python"))
    machine.install("git-hook")
    commit = machine.git("commit", "--allow-empty", "--message", "Start")
    assert commit.returncode == 1 and "moved or deleted" in commit.stderr and "delete .git/" in commit.stderr
