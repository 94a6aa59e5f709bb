import pytest

from pii.installer.verify.script import say
from tests.waiting import eventually


@pytest.mark.tagger
@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_lone_name_in_the_first_prompt_is_masked_in_the_title_request_too(sandbox, provider, host):
    box = sandbox(host)
    box.install()
    provider.script(say("All done."))
    terminal = box.tui()
    terminal.submit("Hand the deploy over to Kowalski today")
    terminal.wait_for("All done.")
    eventually(lambda: sum("deploy over to" in request.text for request in provider.requests) > 1)
    assert provider.received(["Kowalski"]) == []
