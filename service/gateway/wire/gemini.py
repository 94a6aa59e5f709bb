"""Gemini's `generateContent` requests, on Google's own API and on Vertex."""

from typing import Any

from pii.core.session.attachments import Attachment
from pii.service.gateway.wire.shapes import (
    Several,
    attached,
    by,
    data,
    each,
    fields,
    made,
    messages,
    reply,
    schema,
    thinking,
)
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.walked import NO_CALL
from pii.service.gateway.wire.wire import Json, Wire, without

# The API takes each name in both spellings.
_PART = ("thought", "thoughtSignature", "thought_signature", "mediaResolution", "media_resolution")
_MEDIA = ("inlineData", "inline_data")
_CALLS = ("functionCall", "function_call")
_RESULTS = ("functionResponse", "function_response")
_INSTRUCTIONS = ("systemInstruction", "system_instruction")


def _key_in(part: Any, spellings: tuple[str, ...]) -> str:
    return next((key for key in spellings if isinstance(part, dict) and isinstance(part.get(key), dict)), "")


def _picture(attachment: Attachment) -> Json:
    return {"inlineData": {"mimeType": attachment.media_type, "data": attachment.picture}}


def _part(walk: Walk, part: Any) -> Any:
    if key := _key_in(part, _MEDIA):
        return attached(walk, part, part[key]["data"], _picture)
    return fields(*_PART, text=data)(walk, part)


def _from_model(walk: Walk, content: Json) -> Any:
    """Calls need not have ids, so it carries their origins by name, for the results that follow."""
    walk.carried = {}
    return made(fields("role", parts=each(_model_part)))(walk, content)


def _from_user(walk: Walk, content: Any) -> Any:
    return fields("role", parts=each(_user_part))(walk, content)


def _model_part(walk: Walk, part: Any) -> Any:
    if not isinstance(part, dict) or _key_in(part, _MEDIA):
        return _part(walk, part)
    text = thinking if part.get("thought") else reply
    return fields(*_PART, text=text, **dict.fromkeys(_CALLS, _call))(walk, part)


def _call(walk: Walk, call: Json) -> Json:
    name, replayed = call.get("name"), call.get("args", {})
    _, arguments = walk.call(name, name, replayed)
    walk.carried[name] = walk.carried.get(name, NO_CALL) | walk.replayed(name).origin
    return {**fields("id", "name", "args")(walk, call), "args": arguments}


def _user_part(walk: Walk, part: Any) -> Any:
    if not (key := _key_in(part, _RESULTS)):
        return _part(walk, part)
    result = part[key]
    origin = (walk.carried or {}).get(result.get("name"), NO_CALL)

    def response(walk: Walk, value: Any) -> Any:
        # Clients repeat the tool's name here, where it is no person's.
        if isinstance(value, dict) and "name" in value and value["name"] == result.get("name"):
            rest = {key: item for key, item in value.items() if key != "name"}
            return {"name": value["name"], **walk.data(rest, origin=origin)}
        return walk.data(value, origin=origin)

    masked = fields("id", "name", response=response, parts=each(_part))(walk, result)
    # A result's own parts can only be media, so the text of its attachments follows it.
    texts = [item for item in masked.get("parts", ()) if "text" in item]
    if texts:
        masked["parts"] = [item for item in masked["parts"] if "text" not in item]
    return Several([{**fields(*_PART, key)(walk, part), key: masked}, *texts])


_contents = messages(by("role", {"model": _from_model}, _from_user))
_declaration = fields("name", description=data, parameters=schema, parametersJsonSchema=schema)


def _enveloped(walk: Walk, value: Any) -> Any:
    """With a Google login, the request stands inside another, beside the project that pays."""
    return _request(walk, value)


_request = fields(
    *(
        "model",
        "cachedContent",
        "cached_content",
        "safetySettings",
        "project",
        "user_prompt_id",
        "session_id",
    ),
    request=_enveloped,
    contents=_contents,
    **dict.fromkeys(_INSTRUCTIONS, fields("role", parts=each(_part))),
    tools=each(
        fields(**dict.fromkeys(("functionDeclarations", "function_declarations"), each(_declaration)))
    ),
    toolConfig=fields("functionCallingConfig"),
    **dict.fromkeys(("generationConfig", "generation_config"), schema),
)


def _made(reply: Json) -> Any:
    contents = (one.get("content") or {} for one in reply.get("response", reply).get("candidates") or ())
    return [without(part, "text", *_CALLS) for content in contents for part in content.get("parts") or ()]


def _add_note(body: Json, note: str) -> Json:
    if isinstance(body.get("request"), dict):
        return {**body, "request": _add_note(body["request"], note)}
    if "cachedContent" in body or "cached_content" in body:
        return body  # The API refuses instructions beside a cache.
    key = _key_in(body, _INSTRUCTIONS) or _INSTRUCTIONS[0]
    instruction = body.get(key) or {}
    return {
        **body,
        key: {**instruction, "parts": [*instruction.get("parts", ()), {"text": note}]},
    }


WIRE = Wire(
    endpoints=(":generateContent", ":streamGenerateContent"),
    request=_request,
    add_note=_add_note,
    origin="https://generativelanguage.googleapis.com",
    made=_made,
)
