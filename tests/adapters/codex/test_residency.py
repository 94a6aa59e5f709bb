import asyncio
import secrets

import httpx
import pytest

from pii.adapters.codex import residency

HEADER = "x-openai-account-routing-override"
CHATGPT = "https://chatgpt.com/backend-api/codex/responses"


class ChatGpt:
    """Stands in for every address, and notes what each is sent."""

    def __init__(self, home):
        self.home, self.seen, self.answer = home, [], httpx.Response(200)
        self.login = {"authorization": f"Bearer {secrets.token_hex()}", "chatgpt-account-id": "ours"}
        self.route("https://us.chatgpt.com", "us")

    def route(self, origin, region):
        account = {"id": "ours", "workspace_backend_origin": origin, "account_routing_override": region}
        self.accounts = httpx.Response(200, json={"accounts": [{"id": "other"}, account]})

    def send(self, url=CHATGPT):
        client = httpx.AsyncClient(transport=httpx.MockTransport(self._handle))
        return asyncio.run(residency.send(self.home, client, httpx.Request("POST", url, headers=self.login)))

    def _handle(self, request):
        assert request.headers["host"] == request.url.netloc.decode()
        self.seen.append((str(request.url), request.headers.get(HEADER)))
        return self.accounts if request.method == "GET" else self.answer


@pytest.fixture
def chatgpt(home):
    return ChatGpt(home)


@pytest.mark.parametrize(
    "routing, sent",
    [
        (
            ("https://us.chatgpt.com", "us_cr"),
            ("https://us.chatgpt.com/backend-api/codex/responses", "us_cr"),
        ),
        (("NO_CONSTRAINT", "us"), (CHATGPT, "us")),
        (("NO_CONSTRAINT", "NO_CONSTRAINT"), (CHATGPT, None)),
    ],
)
def test_a_workspaces_routing_is_looked_up_once_and_applied(chatgpt, routing, sent):
    chatgpt.route(*routing)
    assert [chatgpt.send().status_code for _ in range(2)] == [200, 200]
    assert chatgpt.seen == [("https://chatgpt.com/backend-api/wham/accounts/check", None), sent, sent]


def test_the_configured_address_is_asked(chatgpt, home):
    (home / "config.toml").write_text('chatgpt_base_url = "https://gov.example/"')
    chatgpt.route("NO_CONSTRAINT", "us")
    chatgpt.send()
    asked, sent = (url for url, _ in chatgpt.seen)
    assert (asked, sent) == (
        "https://gov.example/api/codex/accounts/check",
        CHATGPT.replace("chatgpt.com", "gov.example"),
    )


@pytest.mark.parametrize(
    "accounts",
    [
        httpx.Response(403, text="No"),
        httpx.Response(200, json={"accounts": []}),
        ("http://us.chatgpt.com", "us"),
        ("https://us.chatgpt.com", None),
        (None, "us"),
    ],
)
def test_without_a_clear_answer_nothing_is_sent(chatgpt, accounts):
    if isinstance(accounts, tuple):
        chatgpt.route(*accounts)
    else:
        chatgpt.accounts = accounts
    assert "where this workspace's data" in chatgpt.send().text and len(chatgpt.seen) == 1


def test_an_expired_login_reaches_codex_which_renews_it(chatgpt):
    chatgpt.accounts = httpx.Response(401)
    assert (chatgpt.send().status_code, len(chatgpt.seen)) == (401, 1)


def test_a_redirect_is_not_followed_out_of_the_region(chatgpt):
    chatgpt.answer = httpx.Response(307, headers={"location": CHATGPT})
    assert "redirect" in chatgpt.send().text and len(chatgpt.seen) == 2


@pytest.mark.parametrize(
    "url", ["https://llm.example.com/backend-api/codex/responses", "https://api.openai.com/v1/responses"]
)
def test_another_provider_is_not_rerouted(chatgpt, url):
    chatgpt.send(url)
    assert chatgpt.seen == [(url, None)]
