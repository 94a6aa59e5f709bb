"""Anthropic Messages requests."""

from typing import Any

from pii.core.session.attachments import Attachment
from pii.service.gateway.wire.anthropic_replies import CALLS, AnthropicReplies
from pii.service.gateway.wire.shapes import (
    Several,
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
    result_of,
    schema,
    signed_thinking,
    tools,
)
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.wire import Json, Wire, without

_BILLING_MARKER = "x-anthropic-billing-header:"
_BLOCK_PROTOCOL = (
    *("type", "id", "tool_use_id", "tool_name", "server_name", "caller", "is_error", "cache_control"),
    *("signature", "encrypted_content", "encrypted_index", "encrypted_stdout", "file_id", "media_type"),
)
_CAPTIONS = ("title", "context")
_STREAMED = ("text_delta", "thinking_delta", "input_json_delta", "thinking", *CALLS)


def _nested(walk: Walk, value: Any) -> Any:
    return each(_block, otherwise=_block)(walk, value)


_any_block = fields(*_BLOCK_PROTOCOL, text=data, content=_nested, source=_nested, citations=_nested)


def _picture(attachment: Attachment) -> Json:
    source = {"type": "base64", "media_type": attachment.media_type, "data": attachment.picture}
    return {"type": "image", "source": source}


def _attachment(walk: Walk, block: Json) -> Any:
    source = block.get("source")
    if not isinstance(source, dict) or source.get("type") != "base64":
        return _any_block(walk, block)
    blocks = attached(walk, block, source["data"], _picture, type="text")
    if not isinstance(blocks, Several):
        return block
    blocks[:0] = ({"type": "text", "text": walk.data(block[key])} for key in _CAPTIONS if block.get(key))
    if "cache_control" in block:
        blocks[-1]["cache_control"] = block["cache_control"]
    return blocks


def _call(walk: Walk, block: Json) -> Json:
    name, arguments = walk.call(block.get("id"), block.get("name"), block.get("input"))
    return {**fields(*_BLOCK_PROTOCOL, "name", "input")(walk, block), "name": name, "input": arguments}


def _result(walk: Walk, block: Json) -> Any:
    call_id = block.get("tool_use_id")
    if refusal := walk.replayed(call_id).refusal:
        return {**fields(*_BLOCK_PROTOCOL, "content")(walk, block), "content": refusal, "is_error": True}
    text = result_of(walk.replayed(call_id).origin)
    content = each(by("type", {"text": fields(*_BLOCK_PROTOCOL, text=text)}, _block), otherwise=text)
    return fields(*_BLOCK_PROTOCOL, content=content)(walk, block)


def _system_text(walk: Walk, block: Any) -> Any:
    text = block.get("text") if isinstance(block, dict) else None
    is_marker = isinstance(text, str) and text.startswith(_BILLING_MARKER) and "\n" not in text
    return block if is_marker else _block(walk, block)


_block = by(
    "type",
    {
        **dict.fromkeys(("image", "document"), _attachment),
        **dict.fromkeys(CALLS, _call),
        "tool_result": _result,
    },
    _any_block,
)


def _web_result(walk: Walk, block: Json) -> Any:
    """The first release noted the provider's call, and nothing of its result."""
    return block if walk.replayed(block.get("tool_use_id")).is_trusted else _block(walk, block)


_reply_block = by(
    "type",
    {
        "text": fields(*_BLOCK_PROTOCOL, text=reply, citations=_nested),
        # OpenCode keeps it as a text, whose values pii restores.
        "compaction": fields(*_BLOCK_PROTOCOL, content=reply),
        **dict.fromkeys(("thinking", "redacted_thinking"), signed_thinking),
        **dict.fromkeys(("web_search_tool_result", "web_fetch_tool_result"), _web_result),
    },
    _block,
)
_message = by(
    "role",
    {"assistant": made(fields("role", content=each(_reply_block, otherwise=reply)))},
    fields("role", content=each(_block), output_config=schema),
)
_request = request_fields(
    *("model", "max_tokens", "stream", "temperature", "top_k", "top_p", "thinking", "tool_choice"),
    *("service_tier", "container", "cache_control", "anthropic_version", "anthropic_beta"),
    system=each(_system_text),
    messages=messages(_message),
    tools=tools(fields("name", "type", "cache_control", description=data, input_schema=schema)),
    mcp_servers=each(fields("type", "name", "url", "authorization_token")),
    metadata=metadata,
    **dict.fromkeys(("output_config", "output_format", "context_management"), schema),
)


def _made(reply: Json) -> Any:
    parts = [reply.get("content_block"), reply.get("delta"), *(reply.get("content") or ())]
    blocks = [part for part in parts if isinstance(part, dict) and part.get("type") not in _STREAMED]
    return [without(block, "text") for block in blocks], without(reply, "content", "content_block", "delta")


def _add_note(body: Json, note: str) -> Json:
    system = body.get("system") or ""
    if isinstance(system, list):
        return {**body, "system": [*system, {"type": "text", "text": note}]}
    return {**body, "system": f"{system}\n\n{note}" if system else note}


WIRE = Wire(
    endpoints=("/messages", "/messages/count_tokens", ":rawPredict", ":streamRawPredict"),
    request=_request,
    add_note=_add_note,
    origin="https://api.anthropic.com",
    replies=AnthropicReplies,
    history="messages",
    made=_made,
)
