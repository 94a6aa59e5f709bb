"""Picks a request's format, and masks the request by it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from pii.core.errors import PiiError
from pii.core.events import Exchange
from pii.core.session.session import Session
from pii.core.system.crashes import explain
from pii.service import limits
from pii.service.gateway.wire import anthropic, chat, converse, gemini, pi, responses
from pii.service.gateway.wire.shapes import fields
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.wire import Wire

WIRES = (anthropic.WIRE, chat.WIRE, responses.WIRE, responses.TOOL_WIRE, gemini.WIRE, converse.WIRE, pi.WIRE)
# Logins, and what describes the connection or the client.
_PROTOCOL_NAME = re.compile(
    r"(key|token|auth(orization|entication)?|secret|cookie|signature|attestation|version|beta|session)"
    r"(s|id)?(?![a-z])|-(id|state)$|^(accept|content-|user-agent|x-stainless-|openai-|x-opencode-)"
)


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
    session: Session, wire: Wire | None, request: Outgoing, exchange: Exchange | None = None
) -> Outgoing:
    """With no `wire`, every string of the body is masked."""
    walk = Walk(exchange or Exchange(session))

    def one_pass() -> Outgoing:
        headers = {
            name: value if _PROTOCOL_NAME.search(name.lower()) or value.isdecimal() else walk.metadata(value)
            for name, value in request.headers.items()
        }
        return Outgoing((wire.request if wire else _UNKNOWN_FORMAT)(walk, request.body), headers)

    try:
        masked: Outgoing = walk.until_masked(one_pass)
    except RecursionError:
        raise limits.too_deep() from None
    except Exception as error:
        session.conversation.blocked_by = explain(error)
        raise
    session.conversation.blocked_by = ""
    return (
        masked._replace(body=wire.add_note(masked.body)) if wire and isinstance(masked.body, dict) else masked
    )
