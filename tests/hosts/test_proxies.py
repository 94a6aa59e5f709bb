"""Nothing unmasked reaches a proxy. Every sandbox has one, in every spelling, and exempts no address."""

import json

import pytest

from pii.core.system.proxies import NO_PROXY_VARIABLES, PROXY_VARIABLES
from pii.installer.verify.script import say
from tests.hosts import planted

with_a_gateway = pytest.mark.parametrize("host", ["claude-code", "codex"])


def take_out_the_exemption(box):
    """Leaves the settings as the first release wrote them."""
    (box.home / ".codex/.env").unlink(missing_ok=True)
    if (file := box.home / ".claude/settings.json").exists():
        settings = json.loads(file.read_text())
        settings["env"] = {
            name: value for name, value in settings["env"].items() if name not in NO_PROXY_VARIABLES
        }
        file.write_text(json.dumps(settings))


def test_a_turn_works_and_the_users_own_list_holds_in_its_commands(box, provider):
    box.environment |= {"NO_PROXY": "upper.test", "no_proxy": "lower.test", "NODE_USE_ENV_PROXY": "1"}
    box.install()
    finished = box.run(
        f"Write to {planted.EMAIL}",
        box.shell('echo "lists: $NO_PROXY $no_proxy"'),
        lambda seen: say(f"Sent to {seen.placeholders('email')[0]}."),
    )
    assert f"Sent to {planted.EMAIL}." in finished.stdout, finished.stderr
    assert provider.received([planted.EMAIL, planted.USER]) == []
    assert [request.path for request in provider.refused if "127.0.0.1" in request.path] == []
    assert provider.turns[-1].holds("upper.test") and provider.turns[-1].holds("lower.test")


@with_a_gateway
@pytest.mark.parametrize("name", PROXY_VARIABLES)
def test_without_the_exemption_the_prompt_is_blocked_and_status_says_so(sandbox, provider, host, name):
    box = sandbox(host)
    box.install()
    take_out_the_exemption(box)
    for other in {*PROXY_VARIABLES} - {name}:
        # The other scheme's variable keeps Codex offline, and does not touch its requests to the gateway.
        if host == "claude-code" or other != "https_proxy":
            del box.environment[other]
    box.run(f"Write to {planted.EMAIL}")
    assert provider.received([planted.EMAIL, planted.USER]) == []
    takes_it = host == "claude-code" or "https" not in name.lower()
    assert bool(provider.turns) != takes_it
    assert ("to a proxy" in box.pii("status").stdout) == takes_it
