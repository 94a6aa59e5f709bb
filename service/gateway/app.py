"""The loopback gateway: masks a request, sends it to the provider, and restores the reply."""

import asyncio
import hmac
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import httpx
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from pii.core.errors import PiiError
from pii.core.system.crashes import explain
from pii.service.bodies import read_body
from pii.service.context import Context
from pii.service.gateway import upstream
from pii.service.gateway.certificates import set_aside_own_authorities
from pii.service.gateway.connections import Clients
from pii.service.gateway.failures import CONNECTION_ERRORS, PassingFault, failure_of
from pii.service.gateway.outgoing import Prepared, prepare
from pii.service.gateway.wire.encoding import encode
from pii.service.gateway.wire.sse import EventStream
from pii.service.gateway.wire.wire import Replies

_LOOPBACK_NAMES = ("127.0.0.1", "localhost")


class Gateway:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._clients = Clients()
        set_aside_own_authorities()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            admitted = await self._admit(request)
        except Exception as error:  # The edge of the process: whatever failed, nothing is sent.
            admitted = self._refusal(scope, f"pii sent nothing. {explain(error)}")
        if isinstance(admitted, Response):
            return await admitted(scope, receive, send)
        # A host that cancels must cancel the provider's work too, also before the first byte.
        relay = asyncio.ensure_future(self._relay(admitted, scope, send))
        hang_up = asyncio.ensure_future(receive())
        await asyncio.wait((relay, hang_up), return_when=asyncio.FIRST_COMPLETED)
        hang_up.cancel()
        relay.cancel()
        # When the relay breaks off, the server drops the connection, as the provider did.
        with suppress(asyncio.CancelledError, *CONNECTION_ERRORS):
            await relay

    async def _admit(self, request: Request) -> Prepared | Response:
        if "origin" in request.headers or "sec-fetch-site" in request.headers:
            return _error(HTTPStatus.FORBIDDEN, "pii does not serve web pages' requests.")
        if request.url.hostname not in _LOOPBACK_NAMES:
            return _error(HTTPStatus.FORBIDDEN, "pii serves loopback addresses only.")
        routes = self._context.port.routes()
        prefix, route, path = _parts(request.scope)
        if not hmac.compare_digest(prefix.encode(), routes.prefix.encode()) or not route:
            return _error(HTTPStatus.NOT_FOUND, "This is not the gateway's address. See `pii service url`.")
        if "upgrade" in request.headers:
            return _error(HTTPStatus.UPGRADE_REQUIRED, "pii masks HTTP requests only.")
        body = await read_body(request)
        return await run_in_threadpool(prepare, self._context, routes, route, f"/{path}", request, body)

    async def _relay(self, prepared: Prepared, scope: Scope, send: Send) -> None:
        try:
            answer = await self._send(prepared)
        except PassingFault as fault:
            return await _error(HTTPStatus.BAD_GATEWAY, str(fault))(scope, _never, send)
        except PiiError as error:
            return await self._refusal(scope, f"pii could not connect. {error}")(scope, _never, send)
        try:
            headers = upstream.end_to_end(answer.headers)
            response = StreamingResponse(_restored(answer, prepared.replies), answer.status_code, headers)
            await response.stream_response(send)
        finally:
            await answer.aclose()
            # httpx's stream points back at the answer, which would keep each request until a collection.
            answer.stream = httpx.ByteStream(b"")

    async def _send(self, prepared: Prepared) -> httpx.Response:
        client = await run_in_threadpool(self._clients.of, prepared.network)
        try:
            return await prepared.send(client, prepared.request)
        except CONNECTION_ERRORS as error:
            raise await failure_of(error, prepared.request.url, prepared.network) from None

    def _refusal(self, scope: Scope, message: str) -> Response:
        """With the status that this client does not retry."""
        return _error(upstream.networking_of(self._context, _parts(scope)[1]).refusal_status, message)


def _parts(scope: Scope) -> list[str]:
    """The secret prefix, the route, and the provider's path."""
    return [*scope["path"].split("/", 3), "", "", ""][1:4]


async def _restored(answer: httpx.Response, replies: Replies | None) -> AsyncIterator[bytes]:
    kind = answer.headers.get("content-type", "")
    if replies is None or not answer.is_success:
        async for chunk in answer.aiter_bytes():
            yield chunk
    elif "json" in kind:
        yield await run_in_threadpool(_restored_whole, await answer.aread(), replies)
    else:
        # Some providers name no type for their streams.
        stream = EventStream(replies)
        try:
            async for chunk in answer.aiter_bytes():
                if restored := await run_in_threadpool(stream.feed, chunk):
                    yield restored
        except CONNECTION_ERRORS:
            yield await run_in_threadpool(stream.close, broken=True)
            raise
        yield await run_in_threadpool(stream.close)


def _restored_whole(body: bytes, replies: Replies) -> bytes:
    try:
        parsed = json.loads(body)
    except ValueError:
        return body
    return encode(replies.whole(parsed)) if isinstance(parsed, dict) else body


def _error(status: HTTPStatus, message: str) -> Response:
    """In a shape that both Anthropic's and OpenAI's clients show."""
    is_final = status < HTTPStatus.INTERNAL_SERVER_ERROR
    error = {"type": "invalid_request_error" if is_final else "api_error", "message": message}
    headers = {"x-should-retry": "false"} if is_final else {}
    return JSONResponse({"type": "error", "error": error}, status, headers)


async def _never() -> Any:
    await asyncio.Future()
