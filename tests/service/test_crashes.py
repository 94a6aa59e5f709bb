"""Crashes that no refusal reports, or that only a browser would see."""

import asyncio
from types import SimpleNamespace

import httpx
import pytest

from pii.adapters.shared.network import Networking
from pii.core.system import paths
from pii.service.dashboard.site import Dashboard
from pii.service.dashboard.visit import Visit
from pii.service.gateway.app import Gateway
from pii.service.listener import quiet_server

VALUE = "ines@fernpost.test"


def fail(*_):
    raise KeyError(VALUE)


def assert_logged(function):
    log = paths.crash_log().read_text()
    assert "KeyError" in log and function in log and VALUE not in log


def test_a_crash_while_a_reply_is_restored_is_logged(provider, monkeypatch):
    async def admit(*_):
        request = httpx.Request("GET", f"{provider.url}/v1/models")
        return SimpleNamespace(
            request=request,
            replies=SimpleNamespace(whole=fail),
            network=Networking().read({}),
            send=httpx.AsyncClient.send,
        )

    async def send(_):
        pass

    monkeypatch.setattr(Gateway, "_admit", admit)
    app = quiet_server(Gateway(None)).config.app
    with pytest.raises(KeyError):
        asyncio.run(app({"type": "http"}, lambda: asyncio.sleep(60), send))
    assert_logged("_restored_whole")


def test_a_crash_in_the_dashboard_names_the_log(monkeypatch):
    monkeypatch.setattr("pii.service.dashboard.site.Pages", lambda _: SimpleNamespace(respond=fail))
    with httpx.Client(trust_env=False, timeout=60, follow_redirects=True) as browser:
        page = browser.get(Dashboard(None).new_link(Visit("/", None, {}))).text
    assert "crashes.log" in page and VALUE not in page
    assert_logged("Dashboard._respond")
