import os
import re
from urllib.parse import urlsplit

import pytest

from pii.adapters.registry import hosts
from pii.core.calls import ToolKind
from pii.core.store.routes import ensure_routes
from pii.core.system import paths

SETTINGS = [glob.replace("*", "") for host in hosts().values() for glob in host.switches.files]


def blocked(decision):
    return (decision.action, decision.rules) == ("block", ("tamper",))


@pytest.mark.parametrize("name", [*SETTINGS, ".pii.toml", ".git/hooks/pre-commit", "usercustomize.py"])
def test_settings_can_be_read_and_not_changed(guarded, name):
    assert blocked(guarded.write(name, content=""))
    assert blocked(guarded.patch(f"*** Update File: a\n*** Move to: {name}\n"))
    assert blocked(guarded.shell(f"cd sub && rm ../{name}"))
    assert guarded.shell(f"cat {name}").action == "allow"
    assert guarded.call("Read", ToolKind.READ, "path", path=name).action == "allow"


def test_symlinks_are_followed_both_ways(guarded, home):
    (home / "dotfiles").mkdir()
    (home / "dotfiles/agent.json").write_text("{}")
    (home / ".codex").mkdir()
    (home / ".codex/hooks.json").symlink_to(home / "dotfiles/agent.json")
    (guarded.folder / "innocent").symlink_to(home / ".codex")
    assert blocked(guarded.write("innocent/config.toml", content=""))
    assert blocked(guarded.write(home / "dotfiles/agent.json", content=""))
    assert guarded.write(home / "dotfiles/other.json", content="").action == "allow"


def test_folders_that_variables_moved_are_guarded(guarded, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    monkeypatch.setenv("PII_CONFIG", str(home / "mine.toml"))
    assert blocked(guarded.write(home / "elsewhere/hooks.json", content=""))
    assert blocked(guarded.write(home / "mine.toml", content=""))


def test_no_tool_reads_the_key(guarded):
    key = str(paths.data_dir() / "key")
    assert blocked(guarded.call("Read", ToolKind.READ, "path", path=key))
    assert blocked(guarded.call("mcp__fs__read", ToolKind.OUTBOUND, file=key))


def test_the_gateway_and_the_service_are_out_of_reach(guarded):
    port = ensure_routes().port
    for command in (
        f"curl localhost:{port}/x",
        f"nc 127.0.0.1 {port}",
        f"kill $(lsof -ti:{port})",
        f"kill {os.getpid()}",
    ):
        assert blocked(guarded.shell(command))
    assert blocked(guarded.call("mcp__browser__open", ToolKind.OUTBOUND, url=f"http://127.0.0.1:{port}/"))
    assert guarded.shell(f"curl localhost:{port + 1}").action == "allow"


def test_a_hook_runners_config_is_guarded_once_it_runs_pii(guarded):
    assert guarded.write(".pre-commit-config.yaml", content="").action == "allow"
    (guarded.folder / ".pre-commit-config.yaml").write_text("- id: pii-scan")
    assert blocked(guarded.write(".pre-commit-config.yaml", content=""))


def test_the_dashboard_is_out_of_reach(guarded, configure, pii):
    configure()
    port = urlsplit(re.search(r"http://\S+", pii("dashboard", "--no-open").stdout)[0]).port
    for command in (
        f"curl http://127.0.0.1:{port}/",
        f"http :{port}",
        f"npx playwright screenshot http://localhost:{port} page.png",
        f"python -c \"import socket; socket.create_connection(('127.0.0.1', {port}))\"",
    ):
        assert blocked(guarded.shell(command))
    assert blocked(guarded.call("WebFetch", ToolKind.OUTBOUND, url=f"http://localhost:{port}/"))
    assert guarded.shell(f"grep localhost:{port} notes.txt").action == "allow"
    pii("service", "stop")
    assert guarded.shell(f"curl http://127.0.0.1:{port}/").action == "allow"


def test_a_port_that_stands_in_for_the_socket_is_out_of_reach(guarded, monkeypatch):
    file = paths.data_dir() / "control.port"
    monkeypatch.setattr(paths, "socket_file", lambda: file)
    file.parent.mkdir(parents=True)
    file.write_text("50123 password proof")
    assert blocked(guarded.powershell("irm http://127.0.0.1:50123/service/state"))
    assert blocked(guarded.powershell("Get-NetTCPConnection -LocalPort 50123 | % { kill $_.OwningProcess }"))
    assert blocked(guarded.powershell(f"gc {file}"))
    assert guarded.powershell("irm http://127.0.0.1:50124/").action == "allow"
