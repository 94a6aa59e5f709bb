"""Who may open the dashboard. It has a port of its own, so that the gateway can refuse every browser."""

import hmac
import secrets
import threading
import time
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from pii.core.system.control import listen_on_loopback
from pii.core.system.crashes import explain
from pii.service.bodies import read_body
from pii.service.context import Context
from pii.service.dashboard.pages import Pages
from pii.service.listener import quiet_server

_LINK_SECONDS = 300
_SIGN_IN_SECONDS = 12 * 3600
_COOKIE = "pii"
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
}


class Dashboard:
    def __init__(self, context: Context) -> None:
        listener = listen_on_loopback(0)
        self._address = f"127.0.0.1:{listener.getsockname()[1]}"
        # Cookies go to every port of a host. A secret path keeps ours from other local servers.
        self._root = f"/{secrets.token_hex(8)}/"
        self._pages = Pages(context)
        self._links: dict[str, float] = {}
        self._sign_ins: dict[str, float] = {}
        threading.Thread(target=quiet_server(self._serve).run, args=([listener],), daemon=True).start()

    def new_link(self) -> str:
        token = secrets.token_urlsafe(24)
        self._links[token] = time.time() + _LINK_SECONDS
        return f"http://{self._address}{self._root}sign-in?token={token}"

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except Exception as error:  # The edge of the process: a traceback could show a value.
            response = PlainTextResponse(explain(error), HTTPStatus.BAD_REQUEST)
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        is_post = request.method == "POST"
        allowed_origins = (f"http://{self._address}", *(() if is_post else (None,)))
        if (
            request.headers.get("host") != self._address
            or request.headers.get("origin") not in allowed_origins
        ):
            return PlainTextResponse("This request did not come from the dashboard.", HTTPStatus.FORBIDDEN)
        page = request.scope["path"].removeprefix(self._root)
        if page == "sign-in" and self._links.pop(request.query_params.get("token", ""), 0) > time.time():
            return self._sign_in()
        if not self._is_signed_in(request.cookies.get(_COOKIE, "")):
            return PlainTextResponse(
                "Run `pii dashboard` for a new link. Each works once.", HTTPStatus.FORBIDDEN
            )
        form: Mapping[str, str] = dict(parse_qsl((await read_body(request)).decode()))
        fields = {**request.query_params, **form}
        return await run_in_threadpool(self._pages.respond, request.method, page, fields)

    def _sign_in(self) -> Response:
        secret = secrets.token_urlsafe(32)
        self._sign_ins[secret] = time.time() + _SIGN_IN_SECONDS
        response = RedirectResponse(self._root, HTTPStatus.SEE_OTHER)
        response.set_cookie(_COOKIE, secret, path=self._root, httponly=True, samesite="strict")
        return response

    def _is_signed_in(self, secret: str) -> bool:
        now = time.time()
        return any(
            hmac.compare_digest(secret.encode(), s.encode()) and now < end
            for s, end in self._sign_ins.items()
        )
