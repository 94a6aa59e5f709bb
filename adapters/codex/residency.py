"""Keeps a ChatGPT workspace's data-residency routing.

Codex asks ChatGPT where the workspace's requests must go, and applies the answer only to ChatGPT's own
address. Behind the gateway it would drop it, so the gateway asks the same question and applies it.
"""

from collections.abc import Mapping
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

import httpx

from pii.adapters.codex.hook_state import read_settings
from pii.core.events import send_as_usual

_HEADER = "x-openai-account-routing-override"
_ANYWHERE = "NO_CONSTRAINT"
_DEFAULT_ACCOUNTS_URL = "https://chatgpt.com/backend-api"
_REQUIREMENTS = Path("/etc/codex/requirements.toml")
_LOGIN = ("authorization", "chatgpt-account-id", "x-openai-fedramp", "user-agent")
_UNKNOWN = (
    "pii sent nothing. ChatGPT did not say where this workspace's data must be processed. "
    "Check `chatgpt_base_url` in Codex's config, or log in again."
)


class _Routing(NamedTuple):
    backend: httpx.URL
    region: str


async def send(home: Path, client: httpx.AsyncClient, request: httpx.Request) -> httpx.Response:
    """Takes a request with a ChatGPT login. Like Codex, it leaves a company's own gateway alone."""
    accounts = _accounts_url(home)
    if not (_is_chatgpts(request.url, accounts) and "/backend-api/codex/responses" in request.url.path):
        return await send_as_usual(client, request)
    login = {name: request.headers[name] for name in _LOGIN if name in request.headers}
    known = _known_routing(accounts, hash(tuple(login.values())))
    if not known:
        answer = await client.get(accounts, headers=login, timeout=15)
        # After these, Codex renews its login or tries again.
        if (
            answer.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.TOO_MANY_REQUESTS)
            or answer.is_server_error
        ):
            return answer
        try:
            known.append(_routing_in(answer, login))
        except (ValueError, LookupError, TypeError, httpx.InvalidURL):
            return _refusal(_UNKNOWN)
    backend, region = known[0]
    request.url = request.url.copy_with(scheme=backend.scheme, netloc=backend.netloc)
    request.headers["host"] = backend.netloc.decode()
    if region != _ANYWHERE:
        request.headers[_HEADER] = region
    answer = await client.send(request, stream=True)
    if not answer.is_redirect:
        return answer
    await answer.aclose()
    return _refusal("pii did not follow ChatGPT's redirect, which may lead out of the workspace's region.")


def _is_chatgpts(url: httpx.URL, accounts: httpx.URL) -> bool:
    return url.netloc == accounts.netloc or f".{url.host}".endswith(".chatgpt.com")


@lru_cache(16)
def _known_routing(accounts: httpx.URL, login: int) -> list[_Routing]:
    """Empty until it was looked up, which a renewed login repeats."""
    return []


def _accounts_url(home: Path) -> httpx.URL:
    configured = (
        read_settings(file).get("chatgpt_base_url") for file in (_REQUIREMENTS, home / "config.toml")
    )
    base = httpx.URL(next(filter(None, configured), _DEFAULT_ACCOUNTS_URL))
    start = base.path.rstrip("/") or "/backend-api" * base.host.endswith("chatgpt.com")
    return base.copy_with(path=f"{start}/{'wham' if '/backend-api' in start else 'api/codex'}/accounts/check")


def _routing_in(answer: httpx.Response, login: Mapping[str, str]) -> _Routing:
    (account,) = (it for it in answer.json()["accounts"] if it["id"] == login["chatgpt-account-id"])
    origin, region = account["workspace_backend_origin"], account["account_routing_override"]
    backend = answer.url if origin == _ANYWHERE else httpx.URL(origin)
    if backend.scheme not in ("https", answer.url.scheme) or not str.isidentifier(region):
        raise ValueError
    return _Routing(backend, region)


def _refusal(message: str) -> httpx.Response:
    """Codex does not repeat a request after this status."""
    return httpx.Response(HTTPStatus.BAD_REQUEST, json={"error": {"message": message}})
