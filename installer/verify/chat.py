"""A scripted reply as OpenAI Chat Completions."""

from collections.abc import Iterator
from typing import Any

from pii.installer.verify.request import Request
from pii.installer.verify.script import Event, Reply, argument_text, new_id, pieces


def whole(reply: Reply, request: Request) -> dict[str, Any]:
    functions = [{"name": call.tool, "arguments": argument_text(call)} for call in reply.calls]
    calls = [{"id": new_id("call"), "type": "function", "function": function} for function in functions]
    message = {
        "role": "assistant",
        "content": reply.text or None,
        **({"reasoning_content": reply.thinking} if reply.thinking else {}),
        **({"thinking_blocks": list(reply.made)} if reply.made else {}),
        **({"tool_calls": calls} if calls else {}),
    }
    tokens = reply.input_tokens
    return {
        "id": new_id("chatcmpl"),
        "object": "chat.completion",
        "created": 0,
        "model": request.body.get("model"),
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10},
    }


def events(whole: dict[str, Any]) -> Iterator[Event | str]:
    completion = dict(whole)
    (choice,), usage = completion.pop("choices"), completion.pop("usage")
    chunk = {**completion, "object": "chat.completion.chunk"}
    for delta in _deltas(choice["message"]):
        yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield {**chunk, "choices": [], "usage": usage}
    yield "[DONE]"


def _deltas(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {"role": "assistant", "content": ""}
    yield from ({"reasoning_content": part} for part in pieces(message.get("reasoning_content", "")))
    yield from ({"content": part} for part in pieces(message["content"] or ""))
    yield from ({"thinking_blocks": [block]} for block in message.get("thinking_blocks", ()))
    for index, call in enumerate(message.get("tool_calls", ())):
        yield {"tool_calls": [{**call, "index": index, "function": {**call["function"], "arguments": ""}}]}
        for part in pieces(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": part}}]}
