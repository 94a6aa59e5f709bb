"""Bedrock's Converse requests. Only those with an API key get here: a signed one cannot be changed."""

from typing import Any

from pii.core.session.attachments import Attachment
from pii.service.gateway.wire.shapes import (
    Shape,
    attached,
    by,
    data,
    each,
    fields,
    messages,
    reply,
    result_of,
    schema,
    signed_thinking,
)
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.wire import Json, Wire

_MEDIA = ("image", "document", "video", "audio")


def _picture(attachment: Attachment) -> Json:
    picture_format = attachment.media_type.removeprefix("image/")
    return {"image": {"format": picture_format, "source": {"bytes": attachment.picture}}}


def _blocks(**shapes: Shape) -> Shape:
    """A block is an object whose one key names its kind."""

    def block(walk: Walk, value: Any) -> Any:
        for kind in _MEDIA if isinstance(value, dict) else ():
            if encoded := value.get(kind, {}).get("source", {}).get("bytes"):
                return attached(walk, value, encoded, _picture)
        if "reasoningContent" in shapes and isinstance(value, dict) and list(value) == ["reasoningContent"]:
            return shapes["reasoningContent"](walk, value)
        return fields("cachePoint", **shapes)(walk, value)

    return each(block)


def _call(walk: Walk, call: Json) -> Json:
    _, arguments = walk.call(call.get("toolUseId"), call.get("name"), call.get("input"))
    return {**fields("toolUseId", "name", "input")(walk, call), "input": arguments}


def _result(walk: Walk, result: Json) -> Any:
    output = result_of(walk.replayed(result.get("toolUseId")).origin)
    return fields("toolUseId", "status", content=_blocks(text=output, json=output))(walk, result)


_message = by(
    "role",
    {
        "assistant": fields(
            "role", content=_blocks(text=reply, toolUse=_call, reasoningContent=signed_thinking)
        )
    },
    fields("role", content=_blocks(text=data, toolResult=_result)),
)
_tool = fields("cachePoint", toolSpec=fields("name", description=data, inputSchema=schema))
_request = fields(
    *("inferenceConfig", "additionalModelResponseFieldPaths", "guardrailConfig", "serviceTier"),
    system=_blocks(text=data),
    messages=messages(_message),
    toolConfig=fields("toolChoice", tools=each(_tool)),
    additionalModelRequestFields=schema,
)


def _add_note(body: Json, note: str) -> Json:
    return {**body, "system": [*(body.get("system") or ()), {"text": note}]}


WIRE = Wire(
    endpoints=("/converse", "/converse-stream"),
    request=_request,
    add_note=_add_note,
    origin="",  # It depends on the region.
)
