"""A scripted reply as Gemini's `generateContent`."""

from collections.abc import Iterator
from typing import Any

from pii.installer.verify.request import Request
from pii.installer.verify.script import Event, Reply, new_signature, pieces


def whole(reply: Reply, request: Request) -> dict[str, Any]:
    thoughts = [{"text": reply.thinking, "thought": True}] if reply.thinking else []
    return _last(reply, [*thoughts, *([{"text": reply.text}] if reply.text else [])])


def events(reply: Reply, request: Request) -> Iterator[Event]:
    thoughts: list[dict[str, Any]] = [{"text": part, "thought": True} for part in pieces(reply.thinking)]
    for part in (*thoughts, *({"text": part} for part in pieces(reply.text))):
        yield {"candidates": [_candidate([part])]}
    yield _last(reply, [] if reply.calls else [{"text": ""}])


def _last(reply: Reply, parts: list[dict[str, Any]]) -> dict[str, Any]:
    """Gemini sends each call whole."""
    calls = [
        {"functionCall": {"name": call.tool, "args": call.arguments}, "thoughtSignature": new_signature()}
        for call in reply.calls
    ]
    tokens = reply.input_tokens
    return {
        "candidates": [{**_candidate([*parts, *calls]), "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": tokens,
            "candidatesTokenCount": 10,
            "totalTokenCount": tokens + 10,
        },
    }


def _candidate(parts: list[dict[str, Any]]) -> dict[str, Any]:
    return {"index": 0, "content": {"role": "model", "parts": parts}}
