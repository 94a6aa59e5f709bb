import os
import re
from urllib.parse import urlsplit

import pytest

from pii.adapters.registry import hosts
from pii.core import paths
from pii.core.calls import ToolKind
from pii.core.routes import ensure_routes

SETTINGS = [glob.replace("*", "") for host in hosts().values() for glob in host.switches.files]


def blocked(decision):
    return (decision.action, decision.rules) == ("block", ("tamper",))


@pytest.mark.parametrize("name", [*SETTINGS, ".pii.toml", ".git/hooks/pre-commit", "usercustomize.py"])
def test_settings_can_be_read_and_not_changed(bench, name):
    assert blocked(bench.write(name, content=""))
    assert blocked(bench.patch(f"*** Update File: a\n*** Move to: {name}\n"))
    assert blocked(bench.shell(f"cd sub && rm ../{name}"))
    assert bench.shell(f"cat {name}").action == "allow"
    assert bench.call("Read", ToolKind.READ, "path", path=name).action == "allow"


def test_symlinks_are_followed_both_ways(bench, home):
    (home / "dotfiles").mkdir()
    (home / "dotfiles/agent.json").write_text("{}")
    (home / ".codex").mkdir()
    (home / ".codex/hooks.json").symlink_to(home / "dotfiles/agent.json")
    (bench.folder / "innocent").symlink_to(home / ".codex")
    assert blocked(bench.write("innocent/config.toml", content=""))
    assert blocked(bench.write(home / "dotfiles/agent.json", content=""))
    assert bench.write(home / "dotfiles/other.json", content="").action == "allow"


def test_folders_that_variables_moved_are_guarded(bench, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    monkeypatch.setenv("PII_CONFIG", str(home / "mine.toml"))
    assert blocked(bench.write(home / "elsewhere/hooks.json", content=""))
    assert blocked(bench.write(home / "mine.toml", content=""))


def test_no_tool_reads_the_key(bench):
    key = str(paths.data_dir() / "key")
    assert blocked(bench.call("Read", ToolKind.READ, "path", path=key))
    assert blocked(bench.call("mcp__fs__read", ToolKind.OUTBOUND, file=key))


def test_the_gateway_and_the_service_are_out_of_reach(bench):
    port = ensure_routes().port
    for command in (
        f"curl localhost:{port}/x",
        f"nc 127.0.0.1 {port}",
        f"kill $(lsof -ti:{port})",
        f"kill {os.getpid()}",
    ):
        assert blocked(bench.shell(command))
    assert blocked(bench.call("mcp__browser__open", ToolKind.OUTBOUND, url=f"http://127.0.0.1:{port}/"))
    assert bench.shell(f"curl localhost:{port + 1}").action == "allow"


def test_a_hook_runners_config_is_guarded_once_it_runs_pii(bench):
    assert bench.write(".pre-commit-config.yaml", content="").action == "allow"
    (bench.folder / ".pre-commit-config.yaml").write_text("- id: pii-scan")
    assert blocked(bench.write(".pre-commit-config.yaml", content=""))


def test_the_dashboard_is_out_of_reach(bench, configure, pii):
    configure()
    port = urlsplit(re.search(r"http://\S+", pii("dashboard", "--no-open").stdout)[0]).port
    for command in (
        f"curl http://127.0.0.1:{port}/",
        f"http :{port}",
        f"npx playwright screenshot http://localhost:{port} page.png",
        f"python -c \"import socket; socket.create_connection(('127.0.0.1', {port}))\"",
    ):
        assert blocked(bench.shell(command))
    assert blocked(bench.call("WebFetch", ToolKind.OUTBOUND, url=f"http://localhost:{port}/"))
    assert bench.shell(f"grep localhost:{port} notes.txt").action == "allow"
    pii("service", "stop")
    assert bench.shell(f"curl http://127.0.0.1:{port}/").action == "allow"
