"""What is particular to Codex, OpenCode and git."""

import pytest

from pii.adapters.shared.installing import upstream_behind
from pii.core.store.routes import stored_routes
from pii.installer.verify.planted import new_key
from tests.installer.machine import CODEX, CODEX_HOOKS, OPENCODE, THEIR_HOOK

LOCK = "pii-plugin-not-loaded"
PROVIDERS = """model_provider = "own"

[profiles.work]
model_provider = "work"

[model_providers.own]
base_url = "https://own.example.com/v1"
supports_websockets = true

[model_providers.work]
name = "Work"

[model_providers.night]
base_url = "https://night.example.com/v1"
"""


def test_codex_is_routed_without_a_new_provider(machine):
    machine.install("codex")
    config = machine.read(CODEX)
    assert config["openai_base_url"] == stored_routes().url("codex") + "/v1"
    assert set(config) == {"openai_base_url", "hooks"}


def test_codex_providers_and_profiles_are_routed_and_kept_off_websockets(machine):
    machine.put(CODEX, PROVIDERS)
    machine.put(".codex/night.config.toml", 'model_provider = "night"\n')
    machine.put(".codex/eu.config.toml", 'openai_base_url = "https://eu.example.com/v1"\n')
    before = machine.snapshot()
    machine.install("codex")
    routes, providers = stored_routes(), machine.read(CODEX)["model_providers"]
    assert {name: provider["base_url"] for name, provider in providers.items()} == {
        "own": routes.url("codex", "https://own.example.com/v1"),
        "work": routes.url("codex") + "/v1",
        "night": routes.url("codex", "https://night.example.com/v1"),
    }
    assert all(provider["supports_websockets"] is False for provider in providers.values())
    profile = machine.read(".codex/eu.config.toml")
    assert upstream_behind(profile["openai_base_url"]) == "https://eu.example.com/v1"
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_only_our_own_codex_hooks_are_trusted(machine):
    file = machine.put(CODEX_HOOKS, {"hooks": {"Stop": [THEIR_HOOK]}})
    assert "trusted" in machine.install("codex")
    trusted = machine.read(CODEX)["hooks"]["state"]
    assert len(trusted) == 5 and f"{file}:stop:1:0" in trusted and f"{file}:stop:0:0" not in trusted


def test_a_codex_hook_added_after_ours_stays_trusted_when_ours_go(machine):
    machine.install("codex")
    hooks = machine.read(CODEX_HOOKS)
    hooks["hooks"]["Stop"].append(THEIR_HOOK)
    file = machine.put(CODEX_HOOKS, hooks)
    machine.put(CODEX, f'{machine.text(CODEX)}\n[hooks.state."{file}:stop:1:0"]\ntrusted_hash = "theirs"\n')
    assert "already installed" in machine.install("codex")
    machine.run("uninstall")
    assert machine.read(CODEX) == {"hooks": {"state": {f"{file}:stop:0:0": {"trusted_hash": "theirs"}}}}


def test_two_codex_installations_share_the_config(machine):
    before = machine.snapshot()
    machine.install("codex")
    machine.install("codex", "--scope project --no-gateway")
    machine.run("uninstall --scope user")
    assert len(machine.read(CODEX)["hooks"]["state"]) == 5
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_the_opencode_lock_holds_the_users_providers_in_the_file_that_counts(machine):
    machine.put(OPENCODE, {"enabled_providers": ["anthropic"]})
    machine.put(OPENCODE + "c", {"theme": "dark"})
    machine.install("opencode")
    assert machine.read(OPENCODE)["enabled_providers"] == [LOCK, "pii:anthropic"]
    machine.install("opencode", "--scope project")
    assert machine.read("shop/.opencode/opencode.jsonc")["enabled_providers"] == [LOCK, "pii:anthropic"]


@pytest.mark.parametrize("between", ["status", "install --target opencode"])
def test_a_provider_added_to_the_lock_outlasts_it(machine, between):
    machine.put(OPENCODE, {"enabled_providers": ["anthropic"]})
    machine.install("opencode")
    machine.put(OPENCODE, {"enabled_providers": [LOCK, "pii:anthropic", "openai"]})
    machine.run(between, code=int(between == "status"))
    machine.run("uninstall")
    assert machine.read(OPENCODE) == {"enabled_providers": ["anthropic", "openai"]}


@pytest.mark.parametrize("foreign", [False, True])
def test_the_git_hook_stops_a_secret_and_leaves_other_hooks_alone(machine, foreign):
    machine.git("init")
    if foreign:
        machine.put("shop/.git/hooks/pre-commit", "#!/bin/sh\necho their hook ran\n").chmod(0o755)
    before = machine.snapshot()
    machine.install("git-hook")
    assert before.items() <= machine.snapshot().items()
    machine.run("uninstall --target git-hook")
    assert machine.snapshot() == before

    machine.install("git-hook")
    machine.put("shop/app.py", f'KEY = "{new_key()}"\n')
    machine.git("add", ".")
    refused = machine.git("commit", "-m", "Add a key")
    assert refused.returncode and "app.py" in refused.stderr
    machine.put("shop/app.py", "KEY = None\n")
    accepted = machine.git("commit", "-am", "Add no key")
    assert accepted.returncode == 0 and ("their hook ran" in accepted.stderr) == foreign


def test_the_git_hook_says_what_to_do_where_it_has_no_place(machine):
    assert "not in a git repository" in machine.install("git-hook", code=2)
    machine.git("init")
    machine.git("config", "core.hooksPath", "managed")
    for name in ("pre-commit", "commit-msg", "prepare-commit-msg"):
        machine.put(f"shop/managed/{name}", "#!/bin/sh\n")
    assert "pii scan --staged" in machine.install("git-hook", code=2)
