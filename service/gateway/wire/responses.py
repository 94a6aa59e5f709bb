"""OpenAI Responses requests, and those of the search and picture tools that go with them."""

import re
from functools import cache
from itertools import takewhile
from typing import Any

from pii.core.errors import PiiError
from pii.core.session.attachments import SOUND, Attachment
from pii.service.gateway.wire.calls import replayed_text
from pii.service.gateway.wire.responses_replies import ResponsesReplies
from pii.service.gateway.wire.responses_results import is_still_running, masked_result
from pii.service.gateway.wire.shapes import (
    Several,
    Shape,
    attached,
    by,
    data,
    each,
    fields,
    made,
    messages,
    metadata,
    reply,
    request_fields,
    schema,
    tools,
)
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.walked import Origin
from pii.service.gateway.wire.wire import Json, Wire, without

_PART = ("type", "detail", "file_id", "encrypted_content")
_ITEM = ("type", "id", "role", "status", "phase", "call_id", "namespace", "encrypted_content")
_RESULTS = ("function_call_output", "custom_tool_call_output")
_CLIENT_RESULTS = ("computer_call_output", "local_shell_call_output", "apply_patch_call_output")
_WRITTEN = ("message", "reasoning", "function_call", "custom_tool_call")
# The provider encrypts what one agent tells another, inside the call's arguments.
_ENCRYPTED_TASK = re.compile(r'"message":\s*"[A-Za-z0-9_+/=-]{100,}"')
_RUNNING_CALLS = 8
_PREAMBLE_ROLES = ("system", "developer")


def _attachment(walk: Walk, part: Json) -> Any:
    encoded = part.get("image_url") or part.get("file_data")
    if not isinstance(encoded, str) or encoded.startswith(("http:", "https:")):
        return fields(*_PART)(walk, part)
    detail = {"detail": part["detail"]} if "detail" in part else {}

    def picture(attachment: Attachment) -> Json:
        return {"type": "input_image", "image_url": attachment.data_url, **detail}

    return attached(walk, part, encoded, picture, type="input_text")


def _audio(walk: Walk, part: Json) -> Json:
    return {"type": "input_text", "text": SOUND.text}


_part = by(
    "type",
    {"input_image": _attachment, "input_file": _attachment, "input_audio": _audio},
    fields(*_PART, text=data),
)


@cache
def _item_fields(*protocol: str, **shapes: Shape) -> Shape:
    stamp = fields("turn_id", "create_time", "content_item_kinds")
    return fields(*_ITEM, *protocol, internal_chat_message_metadata_passthrough=stamp, **shapes)


def _function_call(walk: Walk, item: Json) -> Any:
    if item.get("namespace") == "collaboration" and _ENCRYPTED_TASK.search(str(item.get("arguments"))):
        return _item_fields("name", "arguments")(walk, item)
    name, text = replayed_text(walk, item.get("call_id"), item.get("name"), item.get("arguments"))
    return {**_item_fields("name", "arguments")(walk, item), "name": name, "arguments": text}


def _custom_call(walk: Walk, item: Json) -> Json:
    name, arguments = walk.call(item.get("call_id"), item.get("name"), {"input": item.get("input")})
    return {**_item_fields("name", "input")(walk, item), "name": name, **arguments}


def _result(walk: Walk, item: Json, origin: Origin) -> Json:
    def text(walk: Walk, value: Any) -> Any:
        return masked_result(walk, value, origin)

    shape = each(by("type", {"input_text": fields(*_PART, text=text)}, _part), otherwise=text)
    output = walk.replayed(item.get("call_id")).refusal or shape(walk, item.get("output"))
    return {**_item_fields("name", "output")(walk, item), "output": output}


def _tool(walk: Walk, tool: Any) -> Any:
    # An MCP tool's address and login are for the provider to use.
    protocol = ("type", "name", "format", "server_label", "server_url", "authorization", "headers")
    shapes = dict.fromkeys(("parameters", "output_schema"), schema)
    return fields(*protocol, description=data, tools=each(_tool), **shapes)(walk, tool)


def _reasoning(walk: Walk, item: Json) -> Any:
    return _item_fields()(walk, item) if walk.is_withdrawn(item) else item


def _one_picture(walk: Walk, part: Any) -> Any:
    """Where no text can go beside a picture, or in its place."""
    masked = _attachment(walk, part) if isinstance(part, dict) else walk.data(part)
    if not isinstance(masked, Several):
        return masked
    if "image_url" not in masked[0]:
        raise PiiError("A picture in this request could not be checked.", "Use a PNG or a JPEG.")
    return {**fields(*_PART, "image_url")(walk, part), "image_url": masked[0]["image_url"]}


_reply_content = each(by("type", {"output_text": fields(*_PART, text=reply)}, _part), otherwise=reply)
_any_item = by(
    "role",
    {"assistant": _item_fields(content=_reply_content)},
    _item_fields(content=each(_part), tools=each(_tool)),
)
_item = by(
    "type",
    {
        "reasoning": _reasoning,
        "computer_call_output": _item_fields("acknowledged_safety_checks", output=_one_picture),
        "function_call": _function_call,
        "custom_tool_call": _custom_call,
        **dict.fromkeys(("mcp_call", "mcp_approval_request"), _item_fields("name", "server_label")),
    },
    _any_item,
)
_made_item = made(_item)


def _is_the_clients(item: Any) -> bool:
    if not isinstance(item, dict):
        return True
    return item.get("role", "assistant") != "assistant" or item.get("type") in _CLIENT_RESULTS


def _item_or_result(walk: Walk, item: Any) -> Any:
    """It carries the origin of the commands that still run, whose output can come with any later result."""
    if not isinstance(item, dict) or item.get("type") not in _RESULTS:
        return (_item if _is_the_clients(item) else _made_item)(walk, item)
    origin = (walk.carried or Origin()) | walk.replayed(item.get("call_id")).origin
    if is_still_running(item.get("output")):
        walk.carried = origin._replace(calls=origin.calls[-_RUNNING_CALLS:])
    return _result(walk, item, origin)


_input = messages(_item_or_result)
_request = request_fields(
    *("model", "stream", "stream_options", "store", "include", "reasoning", "tool_choice", "service_tier"),
    *("max_output_tokens", "temperature", "top_p"),
    *("prompt_cache_key", "previous_response_id", "conversation"),
    instructions=data,
    input=_input,
    tools=tools(_tool),
    text=schema,
    **dict.fromkeys(("metadata", "client_metadata", "user", "safety_identifier"), metadata),
)


def _add_note(body: Json, note: str) -> Json:
    """Beside the client's own instructions, wherever it keeps them."""
    items = body["input"] if isinstance(body.get("input"), list) else []
    preamble = list(
        takewhile(lambda item: isinstance(item, dict) and item.get("role") in _PREAMBLE_ROLES, items)
    )
    if instructions := body.get("instructions"):
        return {**body, "instructions": f"{instructions}\n\n{note}"}
    if not preamble:
        return {**body, "instructions": note}
    noted = {
        "type": "message",
        "role": preamble[-1]["role"],
        "content": [{"type": "input_text", "text": note}],
    }
    return {**body, "input": [*preamble, noted, *items[len(preamble) :]]}


def _made(reply: Json) -> Any:
    items = [reply["item"]] if reply.get("type") == "response.output_item.done" else reply.get("output") or ()
    parts = (part for item in items if item.get("type") == "message" for part in item.get("content") or ())
    others = [item for item in items if item.get("type") not in _WRITTEN]
    return others, [without(part, "text") for part in parts]


WIRE = Wire(
    endpoints=("/responses", "/responses/compact", "/responses/input_tokens"),
    request=_request,
    add_note=_add_note,
    origin="https://api.openai.com",
    replies=ResponsesReplies,
    history="input",
    made=_made,
)
TOOL_WIRE = Wire(
    endpoints=("/alpha/search", "/images/generations", "/images/edits"),
    request=fields(
        "id", "model", "max_output_tokens", input=_input, images=each(_one_picture), mask=_one_picture
    ),
    add_note=lambda body, _: body,
    origin=WIRE.origin,
)
