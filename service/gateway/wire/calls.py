"""A tool call in a reply, on its way from the model to the host."""

import json
import re
from typing import Any

from pii.core.events import Exchange, Settled
from pii.core.session.history import WrittenCall
from pii.service.gateway.wire.encoding import encode
from pii.service.gateway.wire.walk import Walk

_STRING_OR_NUMBER = re.compile(r'"(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+')


def settle(exchange: Exchange, call_id: str, name: str, arguments: Any, runs_locally: bool = True) -> Settled:
    """Also remembers the call, so that it goes back to the model as it was written."""
    settled = Settled(name, arguments)
    if runs_locally and exchange.settle and isinstance(arguments, dict):
        settled = exchange.settle(call_id, name, arguments)
    exchange.session.take_call(call_id, WrittenCall(name, arguments, settled.refusal), settled.arguments)
    return settled


def settle_text(
    exchange: Exchange, call_id: str, name: str, text: str, runs_locally: bool = True
) -> tuple[str, str]:
    """Like `settle`, for arguments as JSON text. Numbers keep their spelling."""
    spellings: dict[str, str] = {}

    def read_float(spelling: str) -> float:
        spellings[json.dumps(float(spelling))] = spelling
        return float(spelling)

    try:
        arguments = json.loads(text or "{}", parse_float=read_float)
    except ValueError:
        return name, text  # It was cut short, and no host can run it.
    settled = settle(exchange, call_id, name, arguments, runs_locally)
    if settled.arguments == arguments:
        return settled.name, text
    restored = encode(settled.arguments).decode()
    return settled.name, _STRING_OR_NUMBER.sub(lambda token: spellings.get(token[0], token[0]), restored)


def replayed_text(walk: Walk, call_id: Any, name: Any, text: Any) -> tuple[Any, Any]:
    """`Walk.call` for arguments as JSON text."""
    try:
        replayed = json.loads(text)
    except (ValueError, TypeError):
        return walk.call(call_id, name, text)
    name, arguments = walk.call(call_id, name, replayed)
    return name, text if arguments == replayed else encode(arguments).decode()
