"""The line under a prompt, the list of what was masked and a false alarm, in terminals of 80 by 24."""

import pytest

from pii.installer.verify.script import say
from tests.hosts import planted
from tests.hosts.sandbox import HOSTS


@pytest.mark.parametrize("setup", [*HOSTS, "claude-code --no-gateway"])
def test_the_user_sees_what_was_masked_and_mends_it_with_one_key(sandbox, provider, setup):
    host, *flags = setup.split()
    box = sandbox(host)
    box.put("list.txt", f"phone: {planted.PHONE}\n")
    box.install(*flags)
    terminal = box.tui(columns=80, rows=24)

    def sees(text):
        return terminal.wait_for(lambda screen: text in " ".join(screen.split()))

    provider.script(box.shell("cat list.txt"), say("First answer."))
    terminal.submit("Use first_name: Winston")
    sees("pii masked Winston")
    sees("First answer.")

    terminal.submit("pii:" if host == "codex" else "/pii")
    sees(f"{planted.PHONE} phone $ cat list.txt")
    [row] = [line for line in sees("Winston person your prompt").splitlines() if "your prompt" in line]
    number = int(row.partition(".")[0].split()[-1])
    if host == "codex":
        terminal.submit(f"pii: {number}")
    else:
        terminal.keys(*["Down"] * (number - 1), "Enter")
    sees("Models can read that value from now on.")
    assert provider.received(["Winston", planted.PHONE]) == []
    if host in ("claude-code", "opencode"):
        terminal.keys("Escape")
        terminal.wait_for(lambda screen: "Models can read" not in screen)

    provider.script(say("Second answer."))
    terminal.submit("Keep first_name: Winston")
    sees("Second answer.")
    assert provider.turns[-1].holds("Keep first_name: Winston")
    assert provider.received(["masked Winston", "Models can read", planted.PHONE]) == []
    assert box.execute(["grep", "-rlE", "masked Winston|Winston +person", str(box.root)]).stdout == ""
