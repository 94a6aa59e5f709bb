"""The gateway's exemption from proxies, as install, status and uninstall see it."""

import pytest

from pii.adapters.claude_code import proxy as claude_proxy
from pii.adapters.codex import proxy as codex_proxy
from pii.core.errors import PiiError
from pii.core.system.proxies import PROXY_VARIABLES, entries
from pii.installer.receipt import receipt_file
from tests.installer.machine import CLAUDE

PROXY = "http://proxy.invalid:3128"
CODEX_ENV = ".codex/.env"


def listed(machine, file=CLAUDE):
    variables = machine.read(file)["env"]
    assert variables["no_proxy"] == variables["NO_PROXY"]
    return [entry for entry in entries(variables["no_proxy"]) if entry != "pii.invalid"]


@pytest.mark.parametrize(
    ("settings", "shell", "merged"),
    [
        ({}, {}, ["127.0.0.1"]),
        ({}, {"no_proxy": "a.test", "NO_PROXY": "b.test, a.test"}, ["a.test", "b.test", "127.0.0.1"]),
        ({"NO_PROXY": "a.test,127.0.0.1"}, {"NO_PROXY": "overridden.test"}, ["a.test", "127.0.0.1"]),
        ({"NO_PROXY": "a.test"}, {"no_proxy": "b.test"}, ["b.test", "a.test", "127.0.0.1"]),
        ({"no_proxy": "*"}, {}, ["*"]),
    ],
)
def test_claude_code_keeps_the_users_list_and_gets_it_back(machine, monkeypatch, settings, shell, merged):
    machine.put(CLAUDE, {"env": {"HTTPS_PROXY": PROXY, **settings}})
    before = machine.snapshot()
    for name, value in shell.items():
        monkeypatch.setenv(name, value)
    machine.install("claude-code")
    assert listed(machine) == merged and machine.status("claude-code")["protected"]
    assert "already installed" in machine.install("claude-code")
    machine.run("uninstall")
    assert machine.snapshot() == before


def test_a_change_of_the_shells_list_is_noticed_and_taken_over(machine, monkeypatch):
    machine.install("claude-code")
    monkeypatch.setenv("NO_PROXY", "a.test")
    assert "has new entries" in machine.run("status --verbose")
    machine.install("claude-code")
    monkeypatch.delenv("NO_PROXY")
    machine.install("claude-code")
    assert listed(machine) == ["a.test", "127.0.0.1"]


def test_an_entry_that_the_user_adds_to_our_list_is_no_fault_and_outlasts_it(machine):
    machine.install("claude-code")
    machine.put(CLAUDE, machine.text(CLAUDE).replace("pii.invalid", "pii.invalid,a.test"))
    assert machine.status("claude-code")["protected"]
    machine.run("uninstall")
    assert machine.read(CLAUDE) == {"env": {"no_proxy": "a.test", "NO_PROXY": "a.test"}}


def test_a_projects_list_is_named_when_it_overrides_ours_and_merged_in_project_scope(machine, monkeypatch):
    monkeypatch.setenv("https_proxy", PROXY)
    machine.put("shop/.claude/settings.json", {"env": {"no_proxy": "a.test"}})
    assert "Add 127.0.0.1 to no_proxy in" in machine.install("claude-code")
    assert not machine.status("claude-code", code=1)["protected"]
    machine.install("claude-code", "--scope project")
    assert listed(machine, "shop/.claude/settings.local.json") == ["a.test", "127.0.0.1"]
    assert machine.status("claude-code")["protected"]


@pytest.mark.parametrize("receipt_is_lost", [False, True])
@pytest.mark.parametrize("own", ["", "NO_PROXY=a.test", "export no_proxy='a.test'\r\n# Mine\r\n"])
def test_codex_keeps_the_users_list_and_gets_it_back(machine, monkeypatch, own, receipt_is_lost):
    monkeypatch.setenv("ALL_PROXY", PROXY)
    file = machine.put(CODEX_ENV, own)
    machine.install("codex")
    assert machine.status("codex")["protected"]
    started = codex_proxy.as_started(file.parent, {})
    assert (
        entries(started["no_proxy"])
        == entries(started["NO_PROXY"])
        == ["127.0.0.1", "a.test"][: 1 + bool(own)]
    )
    if receipt_is_lost:
        receipt_file().unlink()
    machine.run("uninstall")
    assert machine.text(CODEX_ENV) == own


def test_a_later_line_that_overrides_the_exemption_is_found(machine):
    machine.install("codex")
    machine.put(CODEX_ENV, f"{machine.text(CODEX_ENV)}HTTP_PROXY={PROXY}\nNO_PROXY=a.test\n")
    assert "move it above" in machine.run("status", code=1)


def test_a_shell_that_resets_the_list_for_the_hook_alone_blocks_nothing(machine):
    machine.install("codex")
    seen_by_hook = {"HTTP_PROXY": PROXY, "NO_PROXY": "a.test"}
    codex_proxy.require_exemption(machine.home / ".codex", {**seen_by_hook, "PII_CODEX_ENV": "1"})
    with pytest.raises(PiiError, match="restart Codex"):
        codex_proxy.require_exemption(machine.home / ".codex", seen_by_hook)


@pytest.mark.parametrize("name", PROXY_VARIABLES)
@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_an_installation_without_the_exemption_is_not_called_protected(machine, monkeypatch, host, name):
    with monkeypatch.context() as earlier:
        earlier.setattr("pii.adapters.claude_code.setup._proxy_exemption", lambda *_: ())
        earlier.setattr(codex_proxy, "exemption", lambda _: ())
        machine.install(host)
    monkeypatch.setenv(name, PROXY)
    if host == "claude-code" or "https" not in name.lower():
        assert f"{name} would send" in machine.run("status", code=1)
    machine.install("pi")
    assert machine.status(host)["protected"]


# What each host did with HTTP_PROXY set and these lists: True where it reached the gateway directly.
@pytest.mark.parametrize(
    ("lists", "claude_code", "codex"),
    [
        ({"NO_PROXY": "127.0.0.1", "no_proxy": "a.test"}, False, True),
        ({"no_proxy": "127.0.0.1", "NO_PROXY": "a.test"}, True, False),
        ({"no_proxy": "127.0.0.1", "NO_PROXY": ""}, True, False),
        ({"NO_PROXY": "127.0.0.1", "no_proxy": ""}, True, True),
        ({"NO_PROXY": "*"}, True, False),
        ({"NO_PROXY": "a.test,*"}, True, False),
        ({"NO_PROXY": "127.0.0.0/8"}, True, True),
        ({"NO_PROXY": "localhost"}, False, False),
        ({"NO_PROXY": "a.test 127.0.0.1"}, True, False),
    ],
)
def test_each_host_is_judged_by_its_own_reading_of_the_list(home, lists, claude_code, codex):
    def passes(check, *arguments):
        try:
            check(*arguments, {"HTTP_PROXY": PROXY, **lists})
        except PiiError:
            return False
        return True

    assert passes(claude_proxy.require_exemption) == claude_code
    assert passes(codex_proxy.require_exemption, home) == codex


def test_the_address_for_other_clients_comes_with_a_warning(configure, pii, monkeypatch):
    configure()
    monkeypatch.setenv("http_proxy", PROXY)
    assert "Add 127.0.0.1" in pii("service", "url").stderr
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert pii("service", "url").stderr == ""
