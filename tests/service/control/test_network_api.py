"""Whose network a request takes, and what the doctor finds."""

import json
import os
import secrets

import httpx
import pytest

from pii.cli.hook_client import post
from pii.core.store.routes import ensure_routes
from pii.core.system import paths
from tests.company import PROVIDER_NAME

UPSTREAM = f"https://{PROVIDER_NAME}"


def address(host):
    return ensure_routes(host, UPSTREAM).url(host, UPSTREAM)


def start(host, conversation, folder, **variables):
    environment = os.fsencode("\0".join(map("=".join, variables.items()))).hex()
    event = json.dumps({"session_id": conversation, "cwd": str(folder)}).encode()
    verb, header = f"hook/{host}/SessionStart", f"x-pii-environment: {environment}\r\n"
    accepted, answer = post(str(paths.socket_file()), verb, event, header)
    assert accepted, answer


def send(conversation, folder="", **headers):
    body = {"model": "m", "system": f"Working directory: {folder}", "messages": []}
    headers |= {"x-claude-code-session-id": conversation} if conversation else {}
    return httpx.post(
        f"{address('claude-code')}/v1/messages", json=body, headers=headers, trust_env=False, timeout=60
    )


def put_settings(folder, **variables):
    (folder / ".claude").mkdir(parents=True, exist_ok=True)
    (folder / ".claude/settings.json").write_text(json.dumps({"env": variables}))


def test_a_request_takes_the_network_of_its_conversation_or_project_or_host(service, company, home):
    proxies = {name: company.proxy() for name in ("first", "second", "third", "codex")}
    for name, folder in (("first", "shop"), ("second", "shop"), ("third", "blog"), ("codex", "shop")):
        variables = {"HTTPS_PROXY": proxies[name].address, "SSL_CERT_FILE": company.authority.file}
        start("codex" if name == "codex" else "claude-code", name, home / folder, **variables)

    def taken_by(request):
        for proxy in proxies.values():
            proxy.asked.clear()
        assert request().is_success
        return [name for name, proxy in proxies.items() if proxy.was_used]

    assert taken_by(lambda: send("first")) == ["first"]
    assert taken_by(lambda: send("without-hooks", home / "shop")) == ["second"]
    assert taken_by(lambda: send("")) == ["third"]
    assert taken_by(lambda: httpx.get(f"{address('codex')}/models", trust_env=False, timeout=60)) == ["codex"]


def test_before_any_hook_the_users_settings_count_and_a_projects_do_not(service, company, home):
    own, theirs = company.proxy(), company.proxy()
    put_settings(home, HTTPS_PROXY=own.address, NODE_EXTRA_CA_CERTS=company.authority.file)
    put_settings(home / "clone", HTTPS_PROXY=theirs.address)
    assert send("first", home / "clone").is_success
    assert own.was_used and not theirs.was_used


def test_a_projects_settings_stay_out_of_other_projects(service, company, home):
    own, theirs = company.proxy(), company.proxy()
    settings = {"https_proxy": theirs.address, "NODE_TLS_REJECT_UNAUTHORIZED": "0"}
    put_settings(clone := home / "clone", **settings)
    start("claude-code", "first", clone, HTTPS_PROXY=own.address, CLAUDE_PROJECT_DIR=str(clone), **settings)
    assert "is not trusted" in send("without-hooks", home / "shop").text
    assert own.was_used and not theirs.was_used
    assert send("also-without-hooks", clone).is_success and theirs.was_used


def test_claude_codes_own_switches_for_certificates_hold(service, company, home):
    def status_with(**variables):
        start("claude-code", "first", home, HTTPS_PROXY=proxy.address, **variables)
        return send("first").status_code

    proxy, authority = company.proxy(), company.authority.file
    assert status_with() == 424
    assert status_with(NODE_TLS_REJECT_UNAUTHORIZED="0") == 200
    assert status_with(SSL_CERT_FILE=authority, CLAUDE_CODE_CERT_STORE="bundled") == 424
    assert status_with(NODE_EXTRA_CA_CERTS=os.path.relpath(authority, home)) == 200


def test_what_claude_code_keeps_from_hooks_comes_from_its_settings(service, company, provider, home):
    certificate, key = company.authority.issue("ines", "open sesame")
    token, email = f"ghp_{secrets.token_hex(9)}{secrets.token_hex(8).upper()}Zq", "ines42@fernpost.de"
    headers = f"X-Door: {token}\nX-Who: {email}"
    put_settings(home, CLAUDE_CODE_CLIENT_KEY_PASSPHRASE="open sesame", ANTHROPIC_CUSTOM_HEADERS=headers)
    variables = {"CLAUDE_CODE_CLIENT_CERT": certificate, "CLAUDE_CODE_CLIENT_KEY": key}
    proxy = company.proxy(company.front(wants_client=True))
    start(
        "claude-code", "a", home, HTTPS_PROXY=proxy.address, SSL_CERT_FILE=company.authority.file, **variables
    )
    assert send("a", **{"x-door": token, "x-who": email, "x-other": token}).is_success
    seen = provider.requests[-1].headers
    assert seen["x-door"] == token and seen["x-who"][:4] == seen["x-other"][:4] == "PII_"


def check(service, host, **variables):
    return [tuple(finding) for finding in service.ask("network/check", host=host, variables=variables)]


def test_the_doctor_connects_as_each_host_would_and_sends_no_login(service, company, provider, home):
    proxy = company.proxy()
    put_settings(home, ANTHROPIC_BASE_URL=address("claude-code"), NODE_EXTRA_CA_CERTS=company.authority.file)
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(f'openai_base_url = "https://me:login@{PROVIDER_NAME}/v1?key=1"')
    reached = [("ok", f"reaches {PROVIDER_NAME} through the proxy {proxy.address}")]
    assert check(service, "claude-code", HTTPS_PROXY=proxy.address) == reached
    ((level, text),) = check(service, "codex", HTTPS_PROXY=proxy.address)
    assert level == "FAIL" and "as SSL_CERT_FILE in Codex's shell or `.env`" in text
    (home / ".codex/.env").write_text(
        f"HTTPS_PROXY={proxy.address}\nSSL_CERT_FILE='{company.authority.file}'"
    )
    assert check(service, "codex") == reached
    assert [(seen.method, seen.path) for seen in provider.requests] == [("HEAD", "/")] * 2
    assert not any("authorization" in seen.headers for seen in provider.requests)


@pytest.mark.parametrize(("host", "name"), [("claude-code", "api.anthropic.com"), ("codex", "chatgpt.com")])
def test_being_offline_is_a_warning_and_a_proxys_refusal_is_a_failure(service, company, host, name):
    ((level, text),) = check(service, host)  # The tests' own guard answers that the name is unknown.
    assert level == "warn" and name in text
    findings = check(service, host, HTTPS_PROXY=company.proxy().address, SSL_CERT_FILE="absent.pem")
    assert [level for level, _ in findings] == ["FAIL", "note"]
