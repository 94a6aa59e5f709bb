"""Picks a request's format, and masks the request by it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pii.core.errors import PiiError
from pii.core.events import Exchange
from pii.core.session.note import note_for
from pii.core.session.session import Session
from pii.service import limits
from pii.service.gateway.wire import anthropic, chat, converse, gemini, pi, responses
from pii.service.gateway.wire.headers import mask_header
from pii.service.gateway.wire.shapes import fields
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.wire import Json, Wire

WIRES = (anthropic.WIRE, chat.WIRE, responses.WIRE, responses.TOOL_WIRE, gemini.WIRE, converse.WIRE, pi.WIRE)


class Outgoing(NamedTuple):
    body: Any
    headers: Mapping[str, str]


def _readable(walk: Walk, value: Any) -> Any:
    """Embeddings and completions also take a text as its token numbers, which no detector can read."""
    first = value
    while isinstance(first, list) and first:
        first = first[0]
    if isinstance(value, list) and isinstance(first, int):
        raise PiiError(
            "The text comes as token numbers, which cannot be checked.", "Have the client send text."
        )
    return walk.data(value)


_UNKNOWN_FORMAT = fields("model", input=_readable, prompt=_readable)


def wire_for(path: str) -> Wire | None:
    return next((wire for wire in WIRES if path.rstrip("/").endswith(wire.endpoints)), None)


def mask_request(
    session: Session,
    wire: Wire | None,
    request: Outgoing,
    exchange: Exchange | None = None,
    recipient: str = "provider",
) -> Outgoing:
    """With no `wire`, every string of the body is masked. `recipient` tells one provider from another."""
    session.recipient, session.retells = recipient, bool(exchange and exchange.retells)
    walk = Walk(exchange or Exchange(session), wire and wire.endpoints, bool(wire and wire.history))

    def one_pass() -> Outgoing:
        headers = {name: mask_header(walk, name, value) for name, value in request.headers.items()}
        return Outgoing((wire.request if wire else _UNKNOWN_FORMAT)(walk, request.body), headers)

    with session.live.noting_refusal():
        _refuse_if_erased(session)
        try:
            masked: Outgoing = walk.until_masked(one_pass)
        except RecursionError:
            raise limits.too_deep() from None
    if wire and isinstance(masked.body, dict):
        return masked._replace(
            body=_with_note(masked.body, wire, note_for(session.history), walk.late_note_place)
        )
    return masked


def _with_note(body: Json, wire: Wire, note: str, place: int | None) -> Json:
    if place is None:
        return wire.add_note(body, note)
    history = body[wire.history]
    return {**body, wire.history: [*history[:place], {"role": "user", "content": note}, *history[place:]]}


def _refuse_if_erased(session: Session) -> None:
    if session.conversation.erased:
        raise PiiError(
            "`pii vault forget` erased the record of this conversation, so pii cannot tell which values its "
            "history holds.",
            "Start a new conversation. Or type `pii: resume`, to mask only what is found in it afresh.",
        )
