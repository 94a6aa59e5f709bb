"""A scripted reply as Anthropic Messages."""

import json
from collections.abc import Iterator
from typing import Any

from pii.installer.verify.request import Request
from pii.installer.verify.script import Event, Reply, new_id, new_signature, pieces


def whole(reply: Reply, request: Request) -> dict[str, Any]:
    calls = [
        {"type": "tool_use", "id": new_id("toolu"), "name": call.tool, "input": call.arguments}
        for call in reply.calls
    ]
    thinking = {"type": "thinking", "thinking": reply.thinking, "signature": new_signature()}
    text = {"type": "text", "text": reply.text}
    message = {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": request.body.get("model"),
        "content": [
            *([thinking] if reply.thinking else []),
            *reply.made,
            *([text] if reply.text else []),
            *calls,
        ],
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": reply.input_tokens, "output_tokens": 10},
    }
    if "safeguards" in request.body:
        # Auto mode denies each call that has no verdict.
        verdicts = {call["id"]: {"type": "evaluated", "outcome": "not_flagged"} for call in calls}
        status = {"type": "available", "tool_uses": verdicts}
        message["safeguard_results"] = [{"type": "dangerous_tool_use", "status": status}]
    return message


def events(whole: dict[str, Any]) -> Iterator[Event]:
    message = dict(whole)
    ending = {key: message.pop(key) for key in ("stop_reason", "safeguard_results") if key in message}
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        empty, deltas = _in_pieces(block)
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {**ending, "stop_sequence": None}, "usage": message["usage"]}
    yield {"type": "message_stop"}


def _in_pieces(block: dict[str, Any]) -> tuple[dict[str, Any], list[Event]]:
    """The fields that a block starts without, and the deltas that fill them."""
    kind = block["type"]
    if kind == "tool_use":
        parts = pieces(json.dumps(block["input"]))
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": part} for part in parts]
    if kind == "compaction":
        return {"content": None}, [{"type": "compaction_delta", "content": block["content"]}]
    if kind not in ("text", "thinking"):
        return {}, []
    deltas = [{"type": f"{kind}_delta", kind: part} for part in pieces(block[kind])]
    if kind == "thinking":
        signature = {"type": "signature_delta", "signature": block["signature"]}
        return {"thinking": "", "signature": ""}, [*deltas, signature]
    return {"text": ""}, deltas
