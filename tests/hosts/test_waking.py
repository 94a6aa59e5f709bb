"""The models leave when they are idle, and come back while the user types."""

import json

import psutil
import pytest

from tests.hosts.shims import protected
from tests.waiting import eventually


@pytest.mark.models
@pytest.mark.parametrize("host", ["claude-code", "opencode", "pi"])
def test_the_models_load_when_a_host_starts_and_when_the_user_types(sandbox, provider, host):
    box = protected(sandbox, host)

    def service():
        return json.loads(box.pii("status", "--json").stdout)["service"]

    def end_the_models():
        eventually(lambda: service()["models"] == "loaded")
        for child in psutil.Process(service()["pid"]).children():
            if "pii.core.system.worker" in child.cmdline():
                child.kill()
        eventually(lambda: service()["models"] == "not loaded")

    end_the_models()
    terminal = box.tui()
    terminal.wait_for("🔒 0")
    end_the_models()
    terminal.type("Tidy the")
    eventually(lambda: service()["models"] == "loaded")
    assert provider.turns == []
