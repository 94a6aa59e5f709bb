"""Rewrites a stream of server-sent events, however its bytes are cut."""

import json
import re

from pii.service.gateway.wire.encoding import encode
from pii.service.gateway.wire.wire import Json, Replies

_EVENT_END = re.compile(rb"\r?\n\r?\n")
_DATA = re.compile(rb"^data: ?(.*?)\r?$", re.MULTILINE)


class EventStream:
    def __init__(self, replies: Replies) -> None:
        self._replies = replies
        self._buffer = bytearray()
        self._named = False

    def feed(self, chunk: bytes) -> bytes:
        searched = max(len(self._buffer) - 3, 0)
        self._buffer += chunk
        frames = []
        start = 0
        while end := _EVENT_END.search(self._buffer, max(start, searched)):
            frames.append(bytes(self._buffer[start : end.end()]))
            start = end.end()
        del self._buffer[:start]
        return b"".join(map(self._rewritten, frames))

    def close(self, broken: bool = False) -> bytes:
        """A stream that ends well may lack its last empty line. Half an event of a broken one is dropped."""
        last = b"" if broken or not self._buffer.strip() else self._rewritten(bytes(self._buffer) + b"\n\n")
        self._buffer.clear()
        return last + self._framed(self._replies.close())

    def _rewritten(self, frame: bytes) -> bytes:
        payload = b"\n".join(_DATA.findall(frame))
        if payload == b"[DONE]":
            return self._framed(self._replies.close()) + frame
        try:
            event = json.loads(payload)
        except ValueError:
            return frame
        self._named = frame.startswith(b"event:") or b"\nevent:" in frame
        events = self._replies.event(event) if isinstance(event, dict) else None
        return frame if events is None else self._framed(events)

    def _framed(self, events: list[Json]) -> bytes:
        return b"".join(
            (f"event: {event['type']}\n".encode() if self._named else b"")
            + b"data: "
            + encode(event)
            + b"\n\n"
            for event in events
        )
