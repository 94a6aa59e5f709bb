"""The way to the provider: proxies, certificates, and what a client is told when they fail."""

import os
import secrets
import socket
from pathlib import Path

import httpx
import pytest

from pii.adapters.claude_code.network import ClaudeCodeNetworking
from pii.adapters.codex.network import CodexNetworking
from pii.adapters.shared.network import Networking
from pii.core.store.routes import ANY_CLIENT, ensure_routes
from pii.service.gateway.certificates import own_variables, set_aside_own_authorities
from pii.service.gateway.connections import proxy_for
from tests.company import PROVIDER_NAME, Authority, Front

UPSTREAM = f"https://{PROVIDER_NAME}"
PASSWORD = f"p@{secrets.token_hex(6)}"
A, B = "http://a.test:1", "http://b.test:2"


@pytest.fixture
def ask(service, company):
    """Sends a request as a client whose shell has these variables, and trusts the company's authority."""

    def send(upstream=UPSTREAM, padding="", **variables):
        url = ensure_routes(ANY_CLIENT, upstream).url(ANY_CLIENT, upstream)
        variables = {"SSL_CERT_FILE": company.authority.file, **variables}
        service.ask("network/remember", route=url.rpartition("/")[2], variables=variables)
        body = {"model": "m" + padding, "messages": [{"role": "user", "content": "Hello"}]}
        answer = httpx.post(f"{url}/v1/messages", json=body, trust_env=False, timeout=60)
        assert PASSWORD[2:] not in answer.text
        return answer

    return send


def local(front):
    return f"https://localhost:{front.port}"


def told(answer):
    return answer.status_code, answer.json()["error"]["message"]


# Which proxy each real host took to an HTTPS address, without pii.
@pytest.mark.parametrize(
    ("variables", "claude_code", "codex"),
    [
        ({"HTTPS_PROXY": A}, A, A),
        ({"HTTP_PROXY": A}, A, None),
        ({"HTTPS_PROXY": "a.test:1"}, A, A),
        ({"HTTPS_PROXY": A, "https_proxy": B}, B, A),
        ({"HTTPS_PROXY": "", "https_proxy": B}, B, None),
        ({"HTTPS_PROXY": "", "ALL_PROXY": A}, A, A),
        ({"http_proxy": A, "ALL_PROXY": B}, A, B),
        ({"all_proxy": A, "ALL_PROXY": B}, A, B),
        ({"ALL_PROXY": "socks://a.test:1"}, None, None),
        ({"HTTPS_PROXY": A, "NO_PROXY": "CORP.test"}, None, None),
        ({"HTTPS_PROXY": A, "NO_PROXY": ".llm.corp.test"}, None, None),
        ({"HTTPS_PROXY": A, "NO_PROXY": "*.corp.test"}, None, A),
        ({"HTTPS_PROXY": A, "NO_PROXY": "llm.corp.test."}, None, A),
        ({"HTTPS_PROXY": A, "NO_PROXY": "llm.corp.test:443"}, None, A),
        ({"HTTPS_PROXY": A, "NO_PROXY": "llm.corp.test:1,orp.test,*orp.test,llm.*"}, A, A),
        ({"HTTPS_PROXY": A, "NO_PROXY": "a.test corp.test"}, None, A),
        ({"HTTPS_PROXY": A, "NO_PROXY": "a.test,*"}, None, None),
        ({"HTTPS_PROXY": A, "NO_PROXY": "corp.test", "no_proxy": "a.test"}, A, None),
    ],
)
def test_each_host_takes_the_proxy_that_it_takes_without_pii(variables, claude_code, codex):
    networks = (host().read(variables) for host in (ClaudeCodeNetworking, CodexNetworking))
    taken = [proxy_for(network, httpx.URL(UPSTREAM)) for network in networks]
    assert taken == [claude_code, codex]


@pytest.mark.parametrize(
    ("address", "listed", "is_exempt"),
    [
        ("10.1.2.3", "10.0.0.0/8", True),
        ("10.1.2.3", "10.1.2.3:443", True),
        ("10.1.2.3", "10.1.2.3:80,10.2.0.0/16,fd00::/8,[::1],.2.3,[", False),
        ("[fd00::7]", "fd00::/8", True),
        ("[fd00::7]", "[fd00::7]:443", True),
        ("[fd00::7]", "fd00::7:443", False),
        ("localhost", "", True),
    ],
)
def test_addresses_are_exempt_by_range_and_port(address, listed, is_exempt):
    network = Networking().read({"HTTPS_PROXY": A, "NO_PROXY": listed})
    assert (proxy_for(network, httpx.URL(f"https://{address}")) is None) == is_exempt


def test_the_systems_proxy_is_taken_by_codex_and_not_by_claude_code(monkeypatch):
    monkeypatch.setattr("urllib.request.getproxies_macosx_sysconf", lambda: {"https": A}, raising=False)
    monkeypatch.setattr("urllib.request.proxy_bypass_macosx_sysconf", "near.test".__eq__, raising=False)
    assert proxy_for(CodexNetworking().read({}), httpx.URL(UPSTREAM)) == A
    assert proxy_for(CodexNetworking().read({}), httpx.URL("https://near.test")) is None
    assert proxy_for(ClaudeCodeNetworking().read({}), httpx.URL(UPSTREAM)) is None


@pytest.mark.parametrize("scheme", ["", "http://", "https://", "socks://", "socks5://", "socks5h://"])
def test_every_kind_of_proxy_takes_its_login_and_names_a_wrong_one(ask, company, scheme):
    proxy = company.proxy(is_https=scheme == "https://", login=f"ines:{PASSWORD}")
    for password in (PASSWORD, PASSWORD.replace("@", "%40")):
        assert ask(HTTPS_PROXY=f"{scheme}ines:{password}@{proxy.address}").is_success
    for login, words in ((f"ines:{PASSWORD}x@", "turned down the login"), ("", "wants a login")):
        status, message = told(ask(ALL_PROXY=f"{scheme}{login}{proxy.address}"))
        assert status == 400 and f"The proxy {proxy.address} {words}" in message


def test_a_plain_http_provider_is_reached_through_the_proxy_too(ask, company, provider):
    proxy = company.proxy(provider, login="ines:right")
    assert "wants a login" in ask(f"http://{PROVIDER_NAME}", http_proxy=proxy.address).text
    assert ask(f"http://{PROVIDER_NAME}", http_proxy=f"ines:right@{proxy.address}").is_success


@pytest.mark.parametrize(
    "proxy", ["gopher://a.test", "http://", "a.test:99999", "ines:1/{}@a.test", "i:{}#@a"]
)
def test_a_proxy_that_is_no_address_is_named_by_its_variable(ask, proxy):
    status, message = told(ask(https_proxy=proxy.format(PASSWORD)))
    assert status == 400 and "The proxy in https_proxy is not" in message


@pytest.mark.parametrize(("by_proxy", "to_client"), [(403, 400), (429, 502), (503, 502)])
def test_a_proxys_refusal_is_final_and_its_bad_moment_is_not(ask, company, by_proxy, to_client):
    status, message = told(ask(HTTPS_PROXY=company.proxy(status=by_proxy).address))
    assert status == to_client and f"{PROVIDER_NAME} (status {by_proxy})" in message


def test_a_fault_of_the_network_is_named_and_may_be_retried(ask):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, message = told(ask(HTTPS_PROXY=f"ines:{PASSWORD}@127.0.0.1:{closed.getsockname()[1]}"))
    assert status == 502 and "the proxy refused the connection" in message
    status, message = told(ask())
    assert status == 502 and f"the name {PROVIDER_NAME} is unknown" in message


def test_a_certificate_is_refused_for_its_own_reason(ask, company, provider, tmp_path):
    stranger, junk = Authority(tmp_path, "stranger").file, tmp_path / "junk"
    junk.write_text("No certificate.")
    answers = {
        "unable to get local issuer": ask(local(company.front()), SSL_CERT_FILE=stranger),
        "has expired": ask(local(company.front(days=-1))),
        "mismatch": ask(HTTPS_PROXY=company.proxy(company.front(name="other.test")).address),
        "which cannot be read": ask(local(company.front()), SSL_CERT_FILE="absent.pem"),
        "holds no PEM certificate": ask(local(company.front()), SSL_CERT_FILE=str(junk)),
        "does not speak TLS": ask(HTTPS_PROXY=f"https://127.0.0.1:{provider.server_address[1]}"),
    }
    for words, answer in answers.items():
        assert answer.status_code == 400 and words in answer.text
    assert provider.turns == []


def test_a_messy_bundle_and_a_missing_file_do_not_spoil_a_good_authority(ask, company, tmp_path):
    good = Path(company.authority.file).read_text().replace(" CERT", " TRUSTED CERT").replace("\n", "\r\n")
    damaged = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
    (tmp_path / "bundle").write_text(f"\ufeff# Főtanúsítvány\n{damaged}{good}", encoding="utf-8")
    variables = {"SSL_CERT_FILE": "absent.pem", "REQUESTS_CA_BUNDLE": str(tmp_path / "bundle")}
    assert ask(local(company.front()), SSL_CERT_DIR=str(tmp_path), **variables).is_success


def test_the_systems_store_is_trusted(ask, company, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", company.authority.file)  # OpenSSL then takes it for that store.
    assert ask(local(company.front()), SSL_CERT_FILE="").is_success


def test_the_services_own_authority_is_kept_from_openssl_and_is_still_known(monkeypatch):
    monkeypatch.setattr(os, "environ", {"SSL_CERT_FILE": "own.pem"})
    set_aside_own_authorities()
    assert "SSL_CERT_FILE" not in os.environ and own_variables() == {"SSL_CERT_FILE": "own.pem"}


def test_a_client_certificate_is_asked_for_opened_and_renewed(ask, company, tmp_path):
    """The server resets the connection while a large request is still on its way."""
    url, padding = local(company.front(wants_client=True)), "m" * 1_000_000
    status, message = told(ask(url, padding))
    assert status == 400 and "wants a client certificate" in message and "PII_CLIENT_CERT" in message
    certificate, key = Authority(tmp_path, "stranger").issue("ines", PASSWORD)
    files = {"PII_CLIENT_CERT": certificate, "PII_CLIENT_KEY": key}
    for wrong in ("", f"{PASSWORD}x"):
        assert "does not open" in ask(url, PII_CLIENT_KEY_PASSPHRASE=wrong, **files).text
    files["PII_CLIENT_KEY_PASSPHRASE"] = PASSWORD
    assert "turned down the client certificate" in ask(url, padding, **files).text
    company.authority.issue("ines", PASSWORD)
    assert ask(url, padding, **files).is_success


class HangingUp(Front):
    def opening(self, connection):
        connection.request.shutdown(socket.SHUT_RDWR)


def test_a_hang_up_after_the_handshake_is_final_only_with_a_client_certificate(ask, company, provider):
    certificate, key = company.authority.issue("ines")
    with HangingUp(provider, company.authority.server_context()) as front:
        assert ask(local(front)).status_code == 502
        status, message = told(ask(local(front), PII_CLIENT_CERT=certificate, PII_CLIENT_KEY=key))
    assert status == 400 and "turned down the client certificate" in message


@pytest.mark.parametrize(("host", "status"), [("claude-code", 424), ("codex", 400), ("unknown", 400)])
def test_a_refusal_has_the_status_that_its_host_does_not_retry(service, host, status):
    answer = httpx.post(
        f"{ensure_routes().url(host)}/v1/messages", content="no JSON", trust_env=False, timeout=60
    )
    assert answer.status_code == status and "pii sent nothing" in answer.text
