"""Who may open the dashboard. It has a port of its own, so that the gateway can refuse every browser."""

import hmac
import secrets
import threading
import time
from http import HTTPStatus
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from pii.core.errors import PiiError
from pii.core.system.control import listen_on_loopback
from pii.core.system.crashes import explain
from pii.service.bodies import read_body
from pii.service.context import Context
from pii.service.dashboard.location import SIGN_IN_SECONDS, Location, last_location, save_location
from pii.service.dashboard.pages import ASSETS, Pages, asset, problem
from pii.service.dashboard.visit import Visit
from pii.service.listener import quiet_server

_LINK_SECONDS = 300
_COOKIE = "pii"
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
}
_SPENT_LINK = PiiError("This link was used already, or is over 5 minutes old.", "Run `pii dashboard` again.")
_SIGNED_OUT = PiiError(
    "You are not signed in. A sign-in ends after 12 hours, or when pii's service restarts.",
    "Run `pii dashboard`. Then reload this tab to carry on where you were.",
)


class Dashboard:
    def __init__(self, context: Context) -> None:
        last = last_location()
        try:
            listener = listen_on_loopback(last.port if last else 0)
        except OSError:
            listener, last = listen_on_loopback(0), None
        # Cookies go to every port of a host. A secret path keeps ours from other local servers.
        self._location = last or Location(listener.getsockname()[1], f"/{secrets.token_hex(8)}/")
        self._address = f"127.0.0.1:{self._location.port}"
        self._pages = Pages(context)
        self._links: dict[str, Visit] = {}
        self._sign_ins: dict[str, Visit] = {}
        threading.Thread(target=quiet_server(self._serve).run, args=([listener],), daemon=True).start()

    def new_link(self, visit: Visit) -> str:
        token, visit.ends = secrets.token_urlsafe(24), time.time() + _LINK_SECONDS
        self._links[token] = visit
        save_location(self._location)
        return f"http://{self._address}{self._location.root}sign-in?token={token}"

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except Exception as error:  # The edge of the process: a traceback could show a value.
            response = problem(PiiError(explain(error), ""), HTTPStatus.INTERNAL_SERVER_ERROR)
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        origins = (f"http://{self._address}", *(() if request.method == "POST" else (None,)))
        if request.headers.get("host") != self._address or request.headers.get("origin") not in origins:
            return PlainTextResponse("This request did not come from the dashboard.", HTTPStatus.FORBIDDEN)
        if (name := request.scope["path"].rpartition("/")[2]) in ASSETS:
            return asset(name)
        page, visit = request.scope["path"].removeprefix(self._location.root), self._visit_of(request)
        if page == "signed-in":
            return PlainTextResponse("yes" if visit else "no")
        if page == "sign-in":
            return self._sign_in(request.query_params.get("token", ""), is_signed_in=bool(visit))
        if not visit:
            return problem(_SIGNED_OUT, HTTPStatus.FORBIDDEN)
        fields = {**request.query_params, **dict(parse_qsl((await read_body(request)).decode()))}
        return await run_in_threadpool(self._pages.respond, visit, request.method, page, fields)

    def _sign_in(self, token: str, is_signed_in: bool) -> Response:
        response = RedirectResponse(self._location.root, HTTPStatus.SEE_OTHER)
        visit, now = self._links.pop(token, None), time.time()
        if not visit or visit.ends < now:
            return response if is_signed_in else problem(_SPENT_LINK, HTTPStatus.FORBIDDEN)
        secret, visit.ends = secrets.token_urlsafe(32), now + SIGN_IN_SECONDS
        self._sign_ins[secret] = visit
        # A strict cookie would be held back after a click on another site, such as a web terminal.
        response.set_cookie(_COOKIE, secret, path=self._location.root, httponly=True, samesite="lax")
        return response

    def _visit_of(self, request: Request) -> Visit | None:
        given, now = request.cookies.get(_COOKIE, "").encode(), time.time()
        self._sign_ins = {secret: visit for secret, visit in self._sign_ins.items() if now < visit.ends}
        matches = (it for secret, it in self._sign_ins.items() if hmac.compare_digest(given, secret.encode()))
        return next(matches, None)
