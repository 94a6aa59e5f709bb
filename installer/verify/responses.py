"""A scripted reply as OpenAI Responses."""

from collections.abc import Iterator
from typing import Any

from pii.core.trial import ScriptedCall
from pii.installer.verify.request import Request
from pii.installer.verify.script import Event, Reply, argument_text, new_id, new_signature, pieces

# Each kind of call's streamed field, and the name of its events.
_CALL_STREAMS = {
    "function_call": ("arguments", "response.function_call_arguments"),
    "custom_tool_call": ("input", "response.custom_tool_call_input"),
}


def whole(reply: Reply, request: Request) -> dict[str, Any]:
    usage = {"input_tokens": reply.input_tokens, "output_tokens": 10, "total_tokens": reply.input_tokens + 10}
    return {
        "id": new_id("resp"),
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": request.body.get("model"),
        "output": list(_items(reply, request)),
        "usage": usage,
    }


def events(whole: dict[str, Any]) -> Iterator[Event]:
    for number, event in enumerate(_events(whole)):
        yield {**event, "sequence_number": number}


def _items(reply: Reply, request: Request) -> Iterator[dict[str, Any]]:
    if request.compacts and request.history[-1].get("type") == "compaction_trigger":
        yield {"type": "compaction", "id": new_id("cmp"), "encrypted_content": new_signature()}
        return
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        yield {
            "type": "reasoning",
            "id": new_id("rs"),
            "summary": summary,
            "encrypted_content": new_signature(),
        }
    yield from map(dict, reply.made)
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        yield {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}
    yield from map(_call_item, reply.calls)


def _call_item(call: ScriptedCall) -> dict[str, Any]:
    kind, prefix = ("custom_tool_call", "ctc") if isinstance(call.arguments, str) else ("function_call", "fc")
    return {
        "type": kind,
        "id": new_id(prefix),
        "call_id": new_id("call"),
        "name": call.tool,
        "status": "completed",
        _CALL_STREAMS[kind][0]: argument_text(call),
        **({"namespace": call.namespace} if call.namespace else {}),
    }


def _events(response: dict[str, Any]) -> Iterator[Event]:
    begun: Event = {**response, "status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": begun}
    for index, item in enumerate(response["output"]):
        empty, filling = _in_pieces(item)
        yield {"type": "response.output_item.added", "output_index": index, "item": {**item, **empty}}
        yield from ({**event, "output_index": index, "item_id": item.get("id")} for event in filling)
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": response}


def _in_pieces(item: dict[str, Any]) -> tuple[dict[str, Any], list[Event]]:
    """The fields that an item starts without, and the events that fill them."""
    if item["type"] in _CALL_STREAMS:
        key, name = _CALL_STREAMS[item["type"]]
        return {key: "", "status": "in_progress"}, _streamed(name, key, item[key])
    if item["type"] != "message":
        return {}, []
    part = item["content"][0]
    filling = [
        {"type": "response.content_part.added", "part": {**part, "text": ""}},
        *_streamed("response.output_text", "text", part["text"]),
        {"type": "response.content_part.done", "part": part},
    ]
    return {"content": []}, [{**event, "content_index": 0} for event in filling]


def _streamed(name: str, key: str, text: str) -> list[Event]:
    deltas = [{"type": f"{name}.delta", "delta": part} for part in pieces(text)]
    return [*deltas, {"type": f"{name}.done", key: text}]
