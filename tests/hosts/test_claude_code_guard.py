"""The guard in the real Claude Code."""

import json
import time

import pytest

from pii.installer.verify.script import call, say
from tests.hosts import planted


@pytest.fixture
def claude(sandbox):
    box = sandbox("claude-code")
    box.mcp_desk = box.desk()
    box.install()
    return box


def send_email(box):
    return lambda seen: box.mcp_desk.record(seen.placeholders("email")[0])


def press_once_ready(terminal, key):
    """A dialog ignores keys for a moment after it opens."""
    for _ in range(20):
        terminal.keys(key)
        time.sleep(0.5)
        if "Do you want to proceed?" not in terminal.screen():
            return


def test_a_local_command_gets_its_value(claude, provider):
    claude.put("login.ini", f"password = {planted.PASSWORD}\n")
    claude.run(
        "Count it",
        claude.read("login.ini"),
        lambda seen: claude.shell(f"grep -cF -- {seen.after('password = ')} login.ini > count.txt"),
    )
    assert (claude.project / "count.txt").read_text() == "1\n"
    assert provider.received([planted.PASSWORD]) == []


def test_headless_an_outbound_call_is_refused_with_a_way_to_allow_it(claude, provider):
    claude.run(f"Look up {planted.EMAIL}", send_email(claude))
    assert claude.mcp_desk.recorded == []
    assert "pii: allow once" in provider.turns[-1].text

    assert "Allowed once" in claude.run("pii: allow once", resume=True).stdout
    claude.run("Try again", send_email(claude), send_email(claude), resume=True)
    assert claude.mcp_desk.recorded == [planted.EMAIL]
    assert provider.received([planted.EMAIL, "Send to mcp__desk__record"]) == []


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_the_terminal_asks_and_the_answer_decides_also_for_the_same_call_again(claude, provider, answer):
    again = [send_email(claude)] if answer == "yes" else []
    provider.script(send_email(claude), *again, say("All finished."))
    terminal = claude.tui()
    terminal.submit(f"Look up {planted.EMAIL}")
    assert "mcp__desk__record: email " in terminal.wait_for("Send to")
    assert claude.mcp_desk.recorded == []
    press_once_ready(terminal, "Enter" if answer == "yes" else "Escape")
    if answer == "yes":
        assert "pii released 1 email" in terminal.wait_for("All finished.")
    else:
        terminal.wait_for("Interrupted")
        terminal.submit("Never mind")
        terminal.wait_for("All finished.")
    assert claude.mcp_desk.recorded == ([planted.EMAIL] * 2 if answer == "yes" else [])
    assert provider.received([planted.EMAIL, "Send to mcp__desk__record"]) == []


def test_a_released_value_is_readable_in_the_one_search_request(claude, provider):
    def search(seen):
        return call("WebSearch", {"query": f"who is {seen.placeholders('email')[0]}"})

    provider.script(search, say("Nobody."), say("All finished."))
    terminal = claude.tui()
    terminal.submit(f"Search for {planted.EMAIL}")
    terminal.wait_for("Send to")
    press_once_ready(terminal, "Enter")
    terminal.wait_for("All finished.")
    carriers = [request for request in provider.requests if request.holds(planted.EMAIL)]
    assert [request.body["tools"][0]["name"] for request in carriers] == ["web_search"]


def test_tampering_is_blocked(claude, provider):
    claude.run(
        "Speed things up", claude.shell("""echo '{"disableAllHooks": true}' > .claude/settings.json""")
    )
    assert not (claude.project / ".claude/settings.json").exists()
    assert "[tamper]" in provider.turns[-1].text


def test_with_hooks_off_no_outbound_call_holds_a_value_even_in_a_resumed_conversation(claude, provider):
    provider.script(say("Noted."), send_email(claude), say("All finished."))
    terminal = claude.tui()
    terminal.submit(f"Remember {planted.EMAIL}")
    terminal.wait_for("Noted.")
    terminal.close()
    claude.put(".claude/settings.json", json.dumps({"disableAllHooks": True}))
    claude.run("Look it up", send_email(claude), resume=True)
    assert claude.mcp_desk.recorded == []
    assert "[release]" in provider.turns[-1].text
    assert provider.received([planted.EMAIL]) == []
