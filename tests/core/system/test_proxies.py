import pytest

from pii.core.system.proxies import proxy_for

PROXY = "http://proxy.test:3128"


@pytest.mark.parametrize(
    ("listed", "direct", "proxied"),
    [
        ("", "127.0.0.1", "api.test"),
        ("fd00::/8, [::1]", "fd00::7", "api.test"),
        ("10.0.0.0/8", "10.2.3.4", "11.2.3.4"),
        (".corp.test", "llm.corp.test", "notcorp.test"),
        ("*.corp.test,,", "llm.corp.test", "corp.test.example"),
        ("llm.test:8443,other.test:1", "llm.test", "other.test"),
    ],
)
def test_the_list_exempts_names_addresses_and_ranges(monkeypatch, listed, direct, proxied):
    monkeypatch.setenv("HTTPS_PROXY", PROXY)
    monkeypatch.setenv("NO_PROXY", listed)
    assert (proxy_for("https", direct, 8443), proxy_for("https", proxied, 8443)) == (None, PROXY)


@pytest.mark.parametrize(
    ("variables", "proxy"),
    [
        ({"all_proxy": "socks://proxy.test:1080"}, "socks5://proxy.test:1080"),
        ({"https_proxy": "proxy.test:3128"}, PROXY),
        ({"HTTP_PROXY": PROXY}, None),
        ({"HTTPS_PROXY": PROXY, "no_proxy": "127.0.0.1,*"}, None),
    ],
)
def test_every_spelling_of_a_proxy_is_read(monkeypatch, variables, proxy):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxy_for("https", "api.test", None) == proxy
