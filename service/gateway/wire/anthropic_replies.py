"""Anthropic Messages replies: text is restored as it streams, and a tool call once it is whole."""

import time
from typing import Any

from pii.core.events import Exchange
from pii.service.gateway.wire.calls import settle, settle_text
from pii.service.gateway.wire.encoding import encode
from pii.service.gateway.wire.reply_text import ReplyText
from pii.service.gateway.wire.wire import Json

CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")
# A long file is written for minutes. A host gives up on a stream of nothing but pings.
_SILENT_SECONDS = 3


class AnthropicReplies:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._texts: dict[Any, ReplyText] = {}
        self._calls: dict[Any, tuple[Json, list[str]]] = {}
        self._started: dict[Any, str] = {}
        self._last_sign = time.monotonic()

    def whole(self, body: Json) -> Json:
        if not isinstance(body.get("content"), list):
            return body
        return {**body, "content": [self._whole_block(block) for block in body["content"]]}

    def _whole_block(self, block: Json) -> Json:
        if block.get("type") == "text":
            return {**block, "text": ReplyText(self._exchange).whole(block["text"])}
        if block.get("type") in CALLS:
            is_local = block["type"] == "tool_use"
            settled = settle(self._exchange, block["id"], block["name"], block["input"], is_local)
            return {**block, "name": settled.name, "input": settled.arguments}
        return block

    def event(self, event: Json) -> list[Json] | None:
        kind, index = event.get("type"), event.get("index")
        if kind == "content_block_start":
            return self._start(index, event)
        if kind == "content_block_delta":
            return self._delta(index, event["delta"])
        if kind == "content_block_stop" and index in self._calls:
            return [*self._finish_call(index), event]
        if kind == "content_block_stop" and index in self._texts:
            return [*self._finish_text(index), event]
        if kind in ("message_delta", "message_stop", "error") and self._texts:
            return [*self.close(), event]
        return None

    def close(self) -> list[Json]:
        """An unfinished call is dropped: half of one must not run."""
        return [event for index in list(self._texts) for event in self._finish_text(index)]

    def _start(self, index: Any, event: Json) -> list[Json] | None:
        block = event["content_block"]
        if block.get("type") in CALLS:
            self._calls[index], self._last_sign = (event, []), time.monotonic()
            return []
        if block.get("type") != "text":
            return None
        text = self._texts[index] = ReplyText(self._exchange)
        return [{**event, "content_block": {**block, "text": text.feed(block.get("text", ""))}}]

    def _delta(self, index: Any, delta: Json) -> list[Json] | None:
        if index in self._calls:
            self._calls[index][1].append(delta.get("partial_json", ""))
            return self._sign_of_life(index)
        if index in self._texts and delta.get("type") == "text_delta":
            return _text_deltas(index, self._texts[index].feed(delta["text"]))
        return None

    def _sign_of_life(self, index: Any) -> list[Json]:
        if time.monotonic() - self._last_sign < _SILENT_SECONDS:
            return []
        self._last_sign = time.monotonic()
        return self._call_events(index, self._calls[index][0]["content_block"]["name"], "")

    def _call_events(self, index: Any, name: str, text: str) -> list[Json]:
        """A long call that is refused opens a second time, under the name that takes its place."""
        start, _ = self._calls[index]
        opening = {**start, "content_block": {**start["content_block"], "name": name, "input": {}}}
        is_open, self._started[index] = self._started.get(index) == name, name
        delta = _delta_event(index, {"type": "input_json_delta", "partial_json": text})
        return [delta] if is_open else [opening, delta]

    def _finish_text(self, index: Any) -> list[Json]:
        return _text_deltas(index, self._texts.pop(index).close())

    def _finish_call(self, index: Any) -> list[Json]:
        start, pieces = self._calls[index]
        block = start["content_block"]
        written = "".join(pieces) or encode(block.get("input", {})).decode()
        name, text = settle_text(
            self._exchange, block["id"], block["name"], written, block["type"] == "tool_use"
        )
        events = self._call_events(index, name, text)
        del self._calls[index], self._started[index]
        return events


def _text_deltas(index: Any, text: str) -> list[Json]:
    return [_delta_event(index, {"type": "text_delta", "text": text})] if text else []


def _delta_event(index: Any, delta: Json) -> Json:
    return {"type": "content_block_delta", "index": index, "delta": delta}
