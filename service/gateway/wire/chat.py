"""OpenAI Chat Completions."""

from typing import Any

from pii.core.events import Exchange
from pii.core.session.attachments import SOUND, Attachment
from pii.service.gateway.wire.calls import replayed_text, settle_text
from pii.service.gateway.wire.reply_text import ReplyText
from pii.service.gateway.wire.shapes import (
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
    thinking,
    tools,
)
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.wire import Json, Wire, without

_PART = ("type", "cache_control")
# Compatible providers sign or replay these, under names of their own.
_REASONING = {
    **dict.fromkeys(("reasoning", "reasoning_content", "reasoning_text", "reasoning_opaque"), thinking),
    **dict.fromkeys(("reasoning_details", "thinking_blocks"), each(signed_thinking)),
}


def _picture(attachment: Attachment) -> Json:
    return {"type": "image_url", "image_url": {"url": attachment.data_url}}


def _attachment(walk: Walk, part: Json) -> Any:
    holder = part.get(part["type"])
    encoded = holder.get("url") or holder.get("file_data") if isinstance(holder, dict) else holder
    if not isinstance(encoded, str) or encoded.startswith(("http:", "https:")):
        return fields(*_PART)(walk, part)
    return attached(walk, part, encoded, _picture, type="text")


def _audio(walk: Walk, part: Json) -> Json:
    return {"type": "text", "text": SOUND.text}


def _call(walk: Walk, call: Any) -> Any:
    function = call.get("function") if isinstance(call, dict) else None
    if not isinstance(function, dict):
        return fields("id", "type")(walk, call)
    name, text = replayed_text(walk, call.get("id"), function.get("name"), function.get("arguments"))
    rest = fields("id", "type", "index", "extra_content", "function")(walk, call)
    return {**rest, "function": {"name": name, "arguments": text}}


def _result(walk: Walk, message: Json) -> Any:
    text = result_of(walk.replayed(message.get("tool_call_id")).origin)
    content = each(by("type", {"text": fields(*_PART, text=text)}, _part), otherwise=text)
    return fields("role", "tool_call_id", "name", content=content)(walk, message)


_part = by(
    "type", {"image_url": _attachment, "file": _attachment, "input_audio": _audio}, fields(*_PART, text=data)
)
_reply_content = each(
    by("type", {"text": fields(*_PART, text=reply), "thinking": thinking}, _part), otherwise=reply
)
_message = by(
    "role",
    {
        "assistant": made(fields("role", content=_reply_content, tool_calls=each(_call), **_REASONING)),
        "tool": _result,
    },
    fields("role", content=each(_part)),
)
_request = request_fields(
    *("model", "stream", "stream_options", "max_tokens", "max_completion_tokens", "temperature", "top_p"),
    *("seed", "logit_bias", "frequency_penalty", "presence_penalty", "tool_choice", "reasoning_effort"),
    *("n", "prompt_cache_key", "promptCacheKey", "service_tier"),
    messages=messages(_message),
    tools=tools(fields("type", function=fields("name", description=data, parameters=schema))),
    response_format=schema,
    **dict.fromkeys(("metadata", "user", "safety_identifier"), metadata),
)


def _made(reply: Json) -> Any:
    parts = [choice.get("message") or choice.get("delta") or {} for choice in reply.get("choices") or ()]
    calls = [without(call, "function") for part in parts for call in part.get("tool_calls") or ()]
    return calls, [without(part, "content", "tool_calls", *_REASONING) for part in parts]


def _add_note(body: Json, note: str) -> Json:
    """Inside the first system message if there is one, since some models take no second."""
    first, *others = body.get("messages") or [None]
    if not isinstance(first, dict):
        return body
    if first.get("role") not in ("system", "developer"):
        return {**body, "messages": [{"role": "system", "content": note}, first, *others]}
    content = first.get("content") or ""
    noted = (
        [*content, {"type": "text", "text": note}] if isinstance(content, list) else f"{content}\n\n{note}"
    )
    return {**body, "messages": [{**first, "content": noted}, *others]}


class ChatReplies:
    """Restores text. No hook guards a Chat client's tools, so its calls keep their placeholders."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._texts: dict[Any, ReplyText] = {}
        self._calls: dict[tuple[Any, Any], list[Json]] = {}
        self._last: Json = {}

    def whole(self, body: Json) -> Json:
        for choice in body.get("choices") or ():
            message = choice.get("message") or {}
            if isinstance(message.get("content"), str):
                message["content"] = ReplyText(self._exchange).whole(message["content"])
            for call in message.get("tool_calls") or ():
                self._remember([call])
        return body

    def event(self, event: Json) -> list[Json] | None:
        if not event.get("choices"):
            return None
        self._last = event
        for choice in event["choices"]:
            index, delta = choice.get("index", 0), choice.get("delta") or {}
            if isinstance(delta.get("content"), str):
                text = self._texts.setdefault(index, ReplyText(self._exchange))
                delta["content"] = text.feed(delta["content"])
            for piece in delta.get("tool_calls") or ():
                self._calls.setdefault((index, piece.get("index")), []).append(piece)
            if choice.get("finish_reason") and (tail := self._finish(index)):
                choice["delta"] = {**delta, "content": (delta.get("content") or "") + tail}
        return [event]

    def close(self) -> list[Json]:
        tails = {index: self._finish(index) for index in list(self._texts)}
        choices = [{"index": index, "delta": {"content": tail}} for index, tail in tails.items() if tail]
        return [{**self._last, "choices": choices}] if choices else []

    def _finish(self, index: Any) -> str:
        for key in [key for key in self._calls if key[0] == index]:
            self._remember(self._calls.pop(key))
        return self._texts.pop(index).close() if index in self._texts else ""

    def _remember(self, pieces: list[Json]) -> None:
        functions = [piece.get("function") or {} for piece in pieces]
        text = "".join(function.get("arguments") or "" for function in functions)
        call_id, name = str(pieces[0].get("id")), functions[0].get("name", "")
        settle_text(self._exchange, call_id, name, text, runs_locally=False)


WIRE = Wire(
    endpoints=("/chat/completions",),
    request=_request,
    add_note=_add_note,
    origin="https://api.openai.com",
    replies=ChatReplies,
    history="messages",
    made=_made,
)
