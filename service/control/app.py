"""The control socket: hooks, shims and the command line. Only its owner can use it."""

import asyncio
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from pii import __version__
from pii.adapters.shared.hook_protocol import Payload, unreadable
from pii.core.errors import PiiError, unknown_name
from pii.core.events import Handled, Hook
from pii.core.system.control import ControlSocket
from pii.core.system.crashes import explain, record_script
from pii.core.system.worker import is_abandoned
from pii.service.bodies import NotJson, parse_body, read_body
from pii.service.context import Context
from pii.service.control import file_api, network_api, review_api, session_api, text_api
from pii.service.gateway.wire.encoding import encode_request
from pii.service.gateway.wire.wire import Json


class Control:
    """Answers 200 with JSON, a file or nothing, and any other status with a reason in plain text."""

    def __init__(self, context: Context, socket: ControlSocket) -> None:
        self._context = context
        self._socket = socket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if not self._socket.admits(request.headers.get("x-pii-password", "")):
            response = Response(status_code=HTTPStatus.FORBIDDEN, headers={"connection": "close"})
        elif scope["path"] == "/hello":
            response = Response(headers={"x-pii-proof": self._socket.proof})
        else:
            response = await self._respond(request)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        try:
            body = await read_body(request)
            is_abandoned.set(asyncio.ensure_future(request.receive()).done)
            return Response(
                await run_in_threadpool(self._answer, request, body), media_type="application/json"
            )
        except Handled as handled:
            return _refusal(handled.cause)
        except Exception as error:  # The edge of the process: clients turn this into their host's refusal.
            return _refusal(f"pii: {explain(error)}")

    def _answer(self, request: Request, body: bytes) -> bytes:
        area, _, name = request.scope["path"].strip("/").partition("/")
        if area == "file" and name in file_api.VERBS:
            return file_api.VERBS[name](text_api.session_for(self._context, _environment(request)), body)
        payload = _payload(body)
        if area == "hook":
            answer = self._hook(name, payload, _environment(request))
        else:
            verbs = _AREAS.get(area, {})
            if name not in verbs:
                raise unknown_name("request", name, verbs)
            answer = verbs[name](self._context, payload)
        return b"" if answer is None else encode_request(answer)

    def _hook(self, name: str, payload: Json, environment: dict[str, str]) -> Mapping[str, Any] | None:
        target, _, event = name.partition("/")
        host, _, mode = target.partition(":")
        events = self._context.events(host)
        if events is None:
            raise PiiError(f"`{host}` has no hook commands.", "It is protected through its plugin.")
        self._context.heard_from(host, "hook")
        hook = Hook(event, payload, environment, mode == "direct", self._context.port.routes)
        return events.on_hook(hook, self._context.sessions)


def _environment(request: Request) -> dict[str, str]:
    """What a client that loads no JSON tells about itself."""
    pairs = os.fsdecode(bytes.fromhex(request.headers.get("x-pii-environment", ""))).split("\0")
    return {name: value for name, _, value in (pair.partition("=") for pair in pairs)}


def _payload(body: bytes) -> Payload:
    with suppress(NotJson):
        if isinstance(fields := parse_body(body or b"{}"), dict):
            return Payload(fields)
    raise unreadable("it is not a JSON object")


def _refusal(text: str) -> Response:
    return Response(text.encode(errors="replace"), HTTPStatus.UNPROCESSABLE_ENTITY, media_type="text/plain")


def _state(context: Context, payload: Json) -> Json:
    return {
        "version": __version__,
        "pid": os.getpid(),
        "port": context.port.number,
        "gateway_error": context.port.error,
    }


_AREAS: Mapping[str, Mapping[str, Callable[[Context, Json], Any]]] = {
    "service": {
        "state": _state,
        "warm": lambda context, _: context.warm(),
        "crash": lambda _, payload: record_script(str(payload.get("type")), str(payload.get("stack"))),
        "stop": lambda context, _: context.stop(),
    },
    "text": text_api.VERBS,
    "network": network_api.VERBS,
    "review": review_api.VERBS,
    "session": session_api.VERBS,
}
