import asyncio

import httpx
import pytest

from pii.service.gateway.upstream import new_client


def get(url):
    return asyncio.run(new_client().get(url))


@pytest.mark.parametrize("listed", ["", "fd00::/8", "[::1]"])
def test_the_provider_is_reached_through_the_proxy_unless_it_is_local(provider, monkeypatch, listed):
    monkeypatch.setenv("HTTP_PROXY", provider.url)
    monkeypatch.setenv("ALL_PROXY", provider.url.replace("http", "socks"))
    monkeypatch.setenv("NO_PROXY", listed)
    get("http://provider.invalid/v1/models")
    assert [request.path for request in provider.refused] == ["http://provider.invalid/v1/models"]
    monkeypatch.delenv("HTTP_PROXY")
    assert get(f"{provider.url}/v1/models").is_success


def test_a_proxy_that_cannot_be_used_is_a_network_error(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "gopher://proxy.invalid")
    with pytest.raises(httpx.ProxyError):
        get("https://provider.invalid")
