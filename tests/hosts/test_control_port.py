"""The real hosts on the control connection that Windows uses. A data folder with a long path gets it too."""

import pytest

from pii.installer.verify.script import say
from tests.hosts import planted


@pytest.mark.parametrize("target", ["claude-code --no-gateway", "opencode", "pi"])
def test_a_result_is_masked_through_the_port_and_no_proxy_sees_the_way_there(sandbox, provider, target):
    host, *flags = target.split()
    box = sandbox(host)
    box.environment["XDG_DATA_HOME"] = str(box.home / ("long" * 25))
    box.put("CLAUDE.md", f"Reports go to {planted.PHONE}.\n")
    box.put("ticket.txt", f"From: {planted.EMAIL}\n")
    box.install(*flags)
    finished = box.run("Read the ticket.", box.read("ticket.txt"), say("Done."))
    assert "Done." in finished.stdout, finished.stderr
    assert list(box.home.glob("long*/pii/control.port"))
    assert [request.path for request in provider.refused if "127.0.0.1" in request.path] == []
    assert provider.turns[-1].placeholders("email") and provider.turns[-1].holds("Reports go to PII_PHONE")
    assert provider.received([planted.EMAIL, planted.PHONE]) == []
