import pytest

from pii.core.system.proxies import entries, exempts


@pytest.mark.parametrize(
    ("listed", "direct", "proxied"),
    [
        ("[::1]:8443", "::1", "api.test"),
        ("fd00::/8, [::1]", "fd00::7", "api.test"),
        ("10.0.0.0/8", "10.2.3.4", "11.2.3.4"),
        (".corp.test", "llm.corp.test", "notcorp.test"),
        ("corp.test,,", "llm.corp.test", "corp.test.example"),
        ("llm.test:8443,other.test:1", "llm.test", "other.test"),
    ],
)
def test_the_list_exempts_names_addresses_and_ranges(listed, direct, proxied):
    assert exempts(entries(listed), direct, 8443) and not exempts(entries(listed), proxied, 8443)
