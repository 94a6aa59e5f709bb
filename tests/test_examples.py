import json
import re
from pathlib import Path

import httpx
import pytest

from pii.installer.verify.provider import Provider

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def plugins(configure, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES / "plugins"))
    configure('detector = "rules"\nplugins = ["staff_numbers", "cluster_delete", "quill_host"]\n')


def test_the_example_detector_and_rule_work(plugins, pii):
    assert pii("mask", stdin="Ask STAFF-48213.").stdout.startswith("Ask PII_STAFF_")
    assert pii("check", "--command", "sudo kubectl delete pod web").returncode == 1


def test_a_plugin_that_is_not_listed_is_not_loaded(plugins, configure, pii):
    configure()
    assert pii("mask", stdin="Ask STAFF-48213.").stdout == "Ask STAFF-48213."


def test_the_example_host_is_installed_masked_and_uninstalled(plugins, pii, home):
    settings = home / ".quill/settings.json"
    settings.parent.mkdir()
    with Provider() as provider:
        settings.write_text(original := json.dumps({"base_url": f"{provider.url}/v1"}))
        assert pii("install", "--target", "quill", "--yes").returncode == 0
        url = json.loads(settings.read_text())["base_url"]
        body = {"model": "m", "messages": [{"role": "user", "content": "Ask STAFF-48213."}]}
        httpx.post(f"{url}/chat/completions", json=body, trust_env=False, timeout=60).raise_for_status()
        assert provider.requests[0].placeholders("staff")
    pii("uninstall", "--target", "quill", "--yes")
    assert settings.read_text() == original


def test_the_readme_shows_what_masking_the_ticket_gives(pii):
    masked = pii("mask", EXAMPLES / "support-desk/ticket.txt").stdout
    readme = (EXAMPLES.parent / "README.md").read_text()
    assert without_tags(masked) in without_tags(readme)


def without_tags(text):
    return re.sub(r"(PII_[A-Z]+)_\w{8}", r"\1", text)
