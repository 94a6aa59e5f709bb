"""OpenAI Responses replies. A text comes in deltas and then whole, four times; each copy is restored."""

from typing import Any

from pii.core.events import Exchange
from pii.service.gateway.wire.calls import settle, settle_text
from pii.service.gateway.wire.reply_text import ReplyText
from pii.service.gateway.wire.wire import Json

_ENDINGS = ("response.completed", "response.incomplete", "response.failed", "error")


class ResponsesReplies:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._texts: dict[tuple[Any, Any], ReplyText] = {}
        self._last_deltas: dict[tuple[Any, Any], Json] = {}
        self._calls: dict[Any, Json] = {}

    def whole(self, body: Json) -> Json:
        if not isinstance(body.get("output"), list):
            return body
        return {**body, "output": [self._item(index, item) for index, item in enumerate(body["output"])]}

    def event(self, event: Json) -> list[Json] | None:
        kind = event.get("type")
        key = index, _ = event.get("output_index"), event.get("content_index", 0)
        if kind == "response.output_text.delta":
            self._last_deltas[key] = event
            return [{**event, "delta": self._text(key).feed(event["delta"])}]
        if kind == "response.output_text.done":
            return [*self._tails(index), {**event, "text": self._text(key).whole(event["text"])}]
        if kind == "response.content_part.done":
            return [*self._tails(index), {**event, "part": self._part(key, event["part"])}]
        if kind == "response.output_item.done":
            return [*self._tails(index), {**event, "item": self._item(index, event["item"])}]
        if kind in _ENDINGS:
            response = {"response": self.whole(event["response"])} if event.get("response") else {}
            return [*self.close(), {**event, **response}]
        return None

    def close(self) -> list[Json]:
        return [tail for index, _ in list(self._last_deltas) for tail in self._tails(index)]

    def _text(self, key: tuple[Any, Any]) -> ReplyText:
        return self._texts.setdefault(key, ReplyText(self._exchange))

    def _tails(self, index: Any) -> list[Json]:
        """What an item's deltas held back as the possible start of a placeholder."""
        keys = [key for key in self._last_deltas if key[0] == index]
        tails = [{**self._last_deltas.pop(key), "delta": self._texts[key].close()} for key in keys]
        return [tail for tail in tails if tail["delta"]]

    def _part(self, key: tuple[Any, Any], part: Json) -> Json:
        if part.get("type") != "output_text":
            return part
        return {**part, "text": self._text(key).whole(part["text"])}

    def _item(self, index: Any, item: Json) -> Json:
        if item.get("type") == "message":
            parts = enumerate(item.get("content") or ())
            return {**item, "content": [self._part((index, number), part) for number, part in parts]}
        if item.get("type") not in ("function_call", "custom_tool_call"):
            return item
        if item["call_id"] not in self._calls:
            self._calls[item["call_id"]] = self._settled(item)
        return {**item, **self._calls[item["call_id"]]}

    def _settled(self, call: Json) -> Json:
        """A free-form call is settled as if its text were the one argument `input`."""
        call_id, name = call["call_id"], call["name"]
        if call["type"] == "function_call":
            name, text = settle_text(self._exchange, call_id, name, call["arguments"])
            return {"name": name, "arguments": text}
        name, arguments, _ = settle(self._exchange, call_id, name, {"input": call["input"]})
        return {"name": name, **arguments}
