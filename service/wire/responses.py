"""OpenAI Responses requests."""

from itertools import takewhile
from typing import Any

from pii.core.placeholders import NOTE
from pii.core.session.attachments import withheld
from pii.service.wire.calls import replayed_text
from pii.service.wire.shapes import Several, by, data, each, fields, keep, metadata, reply, schema
from pii.service.wire.walk import Walk, data_url
from pii.service.wire.wire import Json, Wire

_PART = ("type", "detail", "file_id", "encrypted_content")
_ITEM = ("type", "id", "role", "status", "phase", "call_id", "name", "namespace", "encrypted_content")
_PREAMBLE_ROLES = ("system", "developer")


def _attachment(walk: Walk, part: Json) -> Any:
    encoded = part.get("image_url") or part.get("file_data")
    if not isinstance(encoded, str) or encoded.startswith(("http:", "https:")):
        return fields(*_PART)(walk, part)
    attachment = walk.attachment(encoded)
    if attachment is None:
        return part
    parts: list[Json] = []
    if attachment.picture:
        detail = {"detail": part["detail"]} if "detail" in part else {}
        parts.append({"type": "input_image", "image_url": data_url(attachment), **detail})
    if attachment.text:
        parts.append({"type": "input_text", "text": attachment.text})
    return Several(parts)


def _audio(walk: Walk, part: Json) -> Json:
    return {"type": "input_text", "text": withheld("pii cannot check sound.").text}


_part = by(
    "type",
    {"input_image": _attachment, "input_file": _attachment, "input_audio": _audio},
    fields(*_PART, text=data),
)


def _function_call(walk: Walk, item: Json) -> Json:
    name, text = replayed_text(walk, item.get("call_id"), item.get("name"), item.get("arguments"))
    return {**fields(*_ITEM, "arguments")(walk, item), "name": name, "arguments": text}


def _custom_call(walk: Walk, item: Json) -> Json:
    name, text = walk.call(item.get("call_id"), item.get("name"), item.get("input"))
    return {**fields(*_ITEM, "input")(walk, item), "name": name, "input": text}


def _result(walk: Walk, item: Json) -> Any:
    def text(walk: Walk, value: Any) -> Any:
        return walk.data(value, echoes=walk.echoes(item.get("call_id")))

    output = each(by("type", {"input_text": fields(*_PART, text=text)}, _part), otherwise=text)
    return fields(*_ITEM, output=output)(walk, item)


def _tool(walk: Walk, tool: Any) -> Any:
    # An MCP tool's address and login are for the provider to use.
    protocol = ("type", "name", "format", "server_label", "server_url", "authorization", "headers")
    shapes = dict.fromkeys(("parameters", "output_schema"), schema)
    return fields(*protocol, description=data, tools=each(_tool), **shapes)(walk, tool)


_reply_content = each(by("type", {"output_text": fields(*_PART, text=reply)}, _part), otherwise=reply)
_any_item = by(
    "role",
    {"assistant": fields(*_ITEM, content=_reply_content)},
    fields(*_ITEM, content=each(_part), tools=each(_tool)),
)
_item = by(
    "type",
    {
        "reasoning": keep,
        "function_call": _function_call,
        "custom_tool_call": _custom_call,
        **dict.fromkeys(("function_call_output", "custom_tool_call_output"), _result),
    },
    _any_item,
)
_request = fields(
    *("model", "stream", "stream_options", "store", "include", "reasoning", "tool_choice", "service_tier"),
    *(
        "max_output_tokens",
        "temperature",
        "top_p",
        "prompt_cache_key",
        "previous_response_id",
        "conversation",
    ),
    instructions=data,
    input=each(_item),
    tools=each(_tool),
    text=schema,
    **dict.fromkeys(("metadata", "client_metadata", "user", "safety_identifier"), metadata),
)


def _add_note(body: Json) -> Json:
    """Beside the client's own instructions, wherever it keeps them."""
    items = body["input"] if isinstance(body.get("input"), list) else []
    preamble = list(
        takewhile(lambda item: isinstance(item, dict) and item.get("role") in _PREAMBLE_ROLES, items)
    )
    if instructions := body.get("instructions"):
        return {**body, "instructions": f"{instructions}\n\n{NOTE}"}
    if not preamble:
        return {**body, "instructions": NOTE}
    note = {
        "type": "message",
        "role": preamble[-1]["role"],
        "content": [{"type": "input_text", "text": NOTE}],
    }
    return {**body, "input": [*preamble, note, *items[len(preamble) :]]}


WIRE = Wire(
    name="responses",
    endpoints=("/responses", "/responses/compact", "/responses/input_tokens"),
    request=_request,
    add_note=_add_note,
    origin="https://api.openai.com",
)
