"""Real hosts on a company's network: behind a proxy with a login, an authority, and a client certificate."""

import json
import secrets

import pytest

from pii.adapters.registry import hosts
from pii.core.system.proxies import PROXY_VARIABLES
from pii.installer.verify.script import say
from tests.company import PROVIDER_NAME, Proxy
from tests.hosts import planted

PASSWORD, PASSPHRASE = secrets.token_hex(8), secrets.token_hex(8)
with_a_gateway = pytest.mark.parametrize("host", ["claude-code", "codex"])


def move_provider(box):
    """To an HTTPS address that only the company's proxy leads to."""
    for file in [*box.home.rglob("*.json"), *box.home.rglob("*.toml")]:
        file.write_text(file.read_text().replace(box.provider.url, f"https://{PROVIDER_NAME}"))


def through(proxy):
    login = f"{proxy.login}@" if proxy.login else ""
    return dict.fromkeys(PROXY_VARIABLES, f"http://{login}{proxy.address}")


def set_in_settings(file, **variables):
    settings = json.loads(file.read_text()) if file.exists() else {}
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps({**settings, "env": settings.get("env", {}) | variables}))


def completes_a_turn(box):
    finished = box.run(
        f"Write to {planted.EMAIL}", lambda seen: say(f"Sent to {seen.placeholders('email')[0]}.")
    )
    assert f"Sent to {planted.EMAIL}." in finished.stdout, finished.stdout + finished.stderr
    assert box.provider.received([planted.EMAIL, planted.USER]) == []


def test_the_hosts_shell_counts_and_not_the_one_that_started_the_service(box, company):
    move_provider(box)
    box.install()
    proxy, authority = company.proxy(login=f"ines:{PASSWORD}"), company.authority.file
    name = "CODEX_CA_CERTIFICATE" if box.host.name == "codex" else "NODE_EXTRA_CA_CERTS"
    box.environment |= {**through(proxy), name: authority}
    completes_a_turn(box)
    assert proxy.was_used
    doctor = box.pii("doctor")
    assert doctor.returncode == 0 and PASSWORD not in doctor.stdout, doctor.stdout
    assert (f"through the proxy {proxy.address}" in doctor.stdout) == bool(box.host.events)
    stored = (file for file in box.service_lock().parent.rglob("*") if file.is_file())
    assert not any(PASSWORD.encode() in file.read_bytes() for file in stored)


def test_two_hosts_keep_their_own_settings_side_by_side_and_over_a_restart(sandbox, company):
    box, codex = sandbox("claude-code"), hosts()["codex"]
    box.environment |= codex.trial().prepare(box.site)
    move_provider(box)
    certificate, key = company.authority.issue("ines", PASSPHRASE)
    of_claude, of_codex = company.proxy(company.front(wants_client=True)), company.proxy()
    set_in_settings(box.home / ".claude/settings.json", NODE_EXTRA_CA_CERTS=company.authority.file)
    set_in_settings(
        box.project / ".claude/settings.local.json",
        CLAUDE_CODE_CLIENT_CERT=certificate,
        CLAUDE_CODE_CLIENT_KEY=key,
        CLAUDE_CODE_CLIENT_KEY_PASSPHRASE=PASSPHRASE,
        **through(of_claude),
    )
    lines = (f"HTTPS_PROXY={of_codex.address}", f"SSL_CERT_FILE={company.authority.file}", "")
    (box.home / ".codex/.env").write_text("\n".join(lines))
    box.install("--target", "codex")

    completes_a_turn(box)
    assert of_claude.was_used and not of_codex.was_used
    of_claude.asked.clear()
    assert "got through" in run_as(box, codex, say("Codex got through.")).stdout
    assert of_codex.was_used and not of_claude.was_used
    box.pii("service", "stop")
    box.pii("service", "start")
    box.provider.forget()  # --bare has another system prompt.
    # With --bare no hook runs, so only the store can tell this project's proxy and certificate.
    assert "Still here." in box.run("Hello", say("Still here."), flags=["--bare"], resume=True).stdout
    assert of_claude.was_used


def run_as(box, host, *steps):
    box.provider.script(*steps)
    return box.execute([host.switches.program, *host.trial().headless("Hello", (), False)])


@with_a_gateway
def test_a_wrong_setting_is_named_once_and_not_retried(sandbox, company, host):
    box, proxy = sandbox(host), company.proxy()
    move_provider(box)
    box.environment |= through(proxy)
    box.environment.pop("CLAUDE_CODE_MAX_RETRIES", None)
    box.install()
    finished = box.run("Hello")
    assert f"The certificate of {PROVIDER_NAME} through the proxy" in finished.stdout + finished.stderr
    assert proxy.asked.count((PROVIDER_NAME, 443)) == 1
    doctor = box.pii("doctor")
    assert doctor.returncode == 1 and "is not trusted" in doctor.stdout


class Waking(Proxy):
    """It turns down the first two tries."""

    def opening(self, connection):
        self.status = 200 if self.asked.count((PROVIDER_NAME, 443)) >= 2 else 503
        return super().opening(connection)


@with_a_gateway
def test_a_passing_fault_is_retried(sandbox, company, host):
    box = sandbox(host)
    move_provider(box)
    with Waking(company.front()) as proxy:
        box.environment |= {**through(proxy), "SSL_CERT_FILE": company.authority.file}
        box.install()
        completes_a_turn(box)
        assert proxy.asked.count((PROVIDER_NAME, 443)) > 2
