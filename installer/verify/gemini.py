"""A scripted reply as Gemini's `generateContent`."""

from collections.abc import Iterator
from typing import Any

from pii.installer.verify.request import Request
from pii.installer.verify.script import Event, Reply, new_signature, pieces


def whole(reply: Reply, request: Request) -> dict[str, Any]:
    thoughts = [{"text": reply.thinking, "thought": True}] if reply.thinking else []
    parts = [*thoughts, *reply.made, *([{"text": reply.text}] if reply.text else [])]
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


def events(whole: dict[str, Any]) -> Iterator[Event]:
    """Text comes in pieces, and the other parts whole, at the end."""
    parts = whole["candidates"][0]["content"]["parts"]
    for part in parts:
        for piece in pieces(part.get("text", "")):
            yield {"candidates": [_candidate([{**part, "text": piece}])]}
    others = [part for part in parts if "text" not in part] or [{"text": ""}]
    yield {**whole, "candidates": [{**_candidate(others), "finishReason": "STOP"}]}


def _candidate(parts: list[Any]) -> dict[str, Any]:
    return {"index": 0, "content": {"role": "model", "parts": parts}}
