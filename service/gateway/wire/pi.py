"""Pi's transcript, from which it builds the request for any provider."""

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
    thinking,
)
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.wire import Json, Wire

_MESSAGE = ("role", "timestamp", "durationMs", "usage")
_FROM_THE_PROVIDER = (
    *("api", "provider", "model", "responseModel", "responseId", "deferred"),
    *("providerThinkingLevel", "thinkingLevel", "stopReason", "rawStopReason"),
)
_SIGNING_APIS = ("anthropic-messages", "bedrock-converse-stream")
# Pi keeps these for its screen. They hold real values, such as an edit's diff, and no model needs them.
_FOR_THE_SCREEN = ("details", "nestedCalls")


def _picture(attachment: Attachment) -> Json:
    return {"type": "image", "data": attachment.picture, "mimeType": attachment.media_type}


def _attachment(walk: Walk, part: Json) -> Any:
    return attached(walk, part, part["data"], _picture, type="text")


_part = by("type", {"image": _attachment}, fields("type", text=data))


def _pictures_only(walk: Walk, parts: Any) -> Any:
    """A classifier takes no text here."""
    return [part for part in each(_part)(walk, parts) if part.get("type") == "image"]


def _call(walk: Walk, call: Json) -> Json:
    _, arguments = walk.call(call.get("id"), call.get("name"), call.get("arguments"))
    rest = fields("type", "id", "name", "namespace", "thoughtSignature", "arguments")(walk, call)
    return {**rest, "arguments": arguments}


def _result(walk: Walk, message: Json) -> Any:
    text = result_of(walk.replayed(message.get("toolCallId")).origin)
    content = each(by("type", {"text": fields("type", text=text)}, _part), otherwise=text)
    for_the_model = {key: value for key, value in message.items() if key not in _FOR_THE_SCREEN}
    return fields(*_MESSAGE, "toolCallId", "toolName", content=content)(walk, for_the_model)


def _reply(thoughts: Shape) -> Shape:
    parts = {"text": fields("type", "textSignature", text=reply), "thinking": thoughts, "toolCall": _call}
    return fields(*_MESSAGE, *_FROM_THE_PROVIDER, content=each(by("type", parts, _part)))


_tool = fields("name", "constrainedSampling", description=data, parameters=schema)
_message = by(
    "role",
    {
        "system": fields(
            *_MESSAGE, "toolsRemoved", content=each(_part), sections=schema, toolsAdded=each(_tool)
        ),
        "assistant": by("api", dict.fromkeys(_SIGNING_APIS, _reply(signed_thinking)), _reply(thinking)),
        "toolResult": _result,
    },
    fields(*_MESSAGE, content=each(_part)),
)
# Image models take `input`, and classifiers `images`.
_request = fields(messages=messages(_message), input=each(_part), images=_pictures_only)


def _add_note(body: Json, note: str) -> Json:
    if not body.get("messages"):
        return body
    first, *others = body["messages"]
    if first.get("role") != "system":
        first, others = {"role": "system", "content": "", "timestamp": 0}, body["messages"]
    sections = {**(first.get("sections") or {}), "pii": note}
    return {**body, "messages": [{**first, "sections": sections}, *others]}


WIRE = Wire(
    endpoints=("/pi/transcript",), request=_request, add_note=_add_note, origin="", history="messages"
)
