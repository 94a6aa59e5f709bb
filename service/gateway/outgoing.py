"""Builds the masked request that the gateway sends in place of the host's."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import httpx
from starlette.requests import Request

from pii.adapters.shared.network import Network
from pii.core.errors import PiiError
from pii.core.events import Exchange, ProviderRequest, Send, Settled
from pii.core.hosts import Host
from pii.core.session import calls
from pii.core.session.session import Session
from pii.core.store.routes import ANY_CLIENT, Routes, host_of
from pii.service.bodies import parse_body, refuse_sound_and_uploads
from pii.service.context import Context
from pii.service.gateway import upstream
from pii.service.gateway.wire import anthropic, chat
from pii.service.gateway.wire.encoding import encode, encode_request
from pii.service.gateway.wire.formats import Outgoing, mask_request, wire_for
from pii.service.gateway.wire.made import NotingReplies
from pii.service.gateway.wire.wire import Replies, Wire

# The path and the query are masked along with the headers, under names that no header can have.
_PATH = "path "
_QUERY = "?"
_AS_IT_IS = "surrogateescape"


class Prepared(NamedTuple):
    request: httpx.Request
    replies: Replies | None
    network: Network
    send: Send


def prepare(
    context: Context, routes: Routes, route: str, path: str, incoming: Request, body: bytes
) -> Prepared:
    host, base_url = host_of(route), routes.upstream_at(route)
    if base_url is None and route != host:
        raise PiiError("The provider behind this address is not on record.", "Run `pii install` again.")
    refuse_sound_and_uploads(path, incoming.headers.get("content-type", ""))
    parsed = parse_body(body, incoming.headers.get("content-encoding", ""))
    request = ProviderRequest(path, dict(incoming.headers), parsed)
    wire = wire_for(path)
    exchange = _exchange(context, host, request)
    query = _as_headers(incoming.query_params.multi_items())
    # The server reads a header as Latin-1, and most clients write it as UTF-8.
    sent = {name: value.encode("latin-1").decode(errors=_AS_IT_IS) for name, value in request.headers.items()}
    network = upstream.network_of(context, route, exchange.session)
    logins = upstream.own_logins(network, sent)
    checked = {name: value for name, value in upstream.end_to_end(sent).items() if name not in logins}
    around = {**checked, **query, _PATH: path}
    masked = mask_request(exchange.session, wire, Outgoing(parsed, around), exchange, route)
    headers = {**masked.headers, **logins}
    path = headers.pop(_PATH)
    url = upstream.joined(base_url, path) if base_url else _default_url(exchange, wire, path, request)
    if parts := [headers.pop(name) for name in query]:
        url = url.copy_merge_params(tuple(zip(parts[::2], parts[1::2], strict=True)))
    raw_headers = [(name.encode(), value.encode(errors=_AS_IT_IS)) for name, value in headers.items()]
    content = encode_request(masked.body) if body else None
    replies = NotingReplies(exchange.session, wire, wire.replies and wire.replies(exchange)) if wire else None
    outgoing = httpx.Request(incoming.method, url, headers=raw_headers, content=content)
    return Prepared(outgoing, replies, network, exchange.send)


def _as_headers(query: list[tuple[str, str]]) -> dict[str, str]:
    """Each parameter's name and then its value, under that name, which tells a login. Names can repeat."""
    return {
        key: text
        for number, (name, value) in enumerate(query)
        for key, text in ((f"{_QUERY}{number} ", name), (f"{_QUERY}{number} {name}", value))
    }


def _exchange(context: Context, host: str, request: ProviderRequest) -> Exchange:
    events = None if host == ANY_CLIENT else context.events(host)
    exchange = events and events.on_request(request, context.sessions)
    context.heard_from(host if exchange else ANY_CLIENT, "request")
    if exchange:
        return exchange
    conversation_id, is_first_request = _conversation_of(request)
    session = context.sessions.session(ANY_CLIENT, conversation_id)
    session.starts_anew = is_first_request
    return Exchange(
        session, settle=None if host == ANY_CLIENT else partial(_settle, session, context.host(host))
    )


def _settle(session: Session, host: Host, call_id: str, name: str, arguments: Mapping[str, Any]) -> Settled:
    """No hook stands behind this client, so a call gets its values only if it needs no yes."""
    ruling = calls.judge(session, host.call(name, arguments, Path.home()))
    return Settled(name, ruling.decision.arguments if ruling.action == "allow" else arguments)


def _conversation_of(request: ProviderRequest) -> tuple[str, bool]:
    """A client that names no conversation is known by how its history begins. Also tells if that is all."""
    body = request.body if isinstance(request.body, dict) else {}
    history = body.get("messages") or body.get("input") or body.get("contents")
    items = history if isinstance(history, list) else []
    opening = next((item for item in items if isinstance(item, dict) and item.get("role") == "user"), history)
    return hashlib.sha256(encode(opening)).hexdigest(), not items or items[-1] is opening


def _default_url(exchange: Exchange, wire: Wire | None, path: str, request: ProviderRequest) -> httpx.URL:
    if exchange.default_url:
        return httpx.URL(exchange.default_url)
    if wire and not wire.origin:
        raise PiiError("This format has no usual address.", "Name one with `pii service url --upstream`.")
    wire = wire or (anthropic.WIRE if "anthropic-version" in request.headers else chat.WIRE)
    return upstream.joined(wire.origin, path if path.startswith(("/v1", "/api/")) else f"/v1{path}")
