"""A model provider on 127.0.0.1 that follows a script and records what it is sent."""

import base64
import gzip
import io
import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, Self

import zstandard
from PIL import Image

from pii.installer.verify import anthropic, chat, gemini, responses
from pii.installer.verify.request import Request
from pii.installer.verify.script import Event, Reply, Step, fail, say


def _one_pixel() -> str:
    picture = io.BytesIO()
    Image.new("L", (1, 1)).save(picture, "PNG")
    return base64.b64encode(picture.getvalue()).decode()


_FORMATS = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    ":generateContent": gemini,
    ":streamGenerateContent": gemini,
}
_FIXED_ANSWERS: Mapping[str, Any] = {
    "/count_tokens": {"input_tokens": 100},
    ":countTokens": {"totalTokens": 100},
    "/models": {"object": "list", "data": [], "models": []},
    "/alpha/search": {"output": "The search found nothing."},
    "/images/generations": {"created": 0, "data": [{"b64_json": _one_pixel()}]},
}


class Provider(ThreadingTCPServer):
    """It is also the sandbox's proxy, and as such leads only to itself: nothing gets to a real provider."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.requests: list[Request] = []
        self.refused: list[Request] = []
        """What came to it as a proxy and was meant for another address, such as the gateway's."""
        self.steps: deque[Step] = deque()
        self.side_step: Step = say("A short summary.")
        """Answers titles, summaries and other requests that spend no step."""
        self.closed = threading.Event()
        self._error: BaseException | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()
        self.shutdown()
        self.server_close()
        self.raise_error()

    def script(self, *steps: Step) -> None:
        """Replaces the steps that are left. After the last one, the model says `Done.`"""
        self.steps = deque(steps)

    @property
    def turns(self) -> list[Request]:
        return [request for request in self.requests if request.is_turn]

    def received(self, values: Iterable[str]) -> list[str]:
        """Those of `values` that are in any request's address, headers or body."""
        requests = (*self.requests, *self.refused)
        return [value for value in values if any(request.holds(value) for request in requests)]

    def reply_to(self, request: Request) -> Reply:
        step = self.side_step
        if request.is_turn:
            step = say("Done.")
            with suppress(IndexError):
                step = self.steps.popleft()
        try:
            return step(request) if callable(step) else step
        except Exception as error:  # A step runs in a server thread, where its failure would go unseen.
            self._error = self._error or error
            return fail(HTTPStatus.BAD_REQUEST, "A step of the script failed.")

    def answer(self, wire: Any, request: Request) -> tuple[Reply, dict[str, Any]]:
        """The reply, and its body in the format `wire`."""
        reply = self.reply_to(request)
        return reply, wire.whole(reply, request)

    def raise_error(self) -> None:
        """Raises, once, what a step raised."""
        error, self._error = self._error, None
        if error:
            raise error


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Provider

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """The default prints each address, which can hold a value."""

    def _serve(self) -> None:
        headers = {name.lower(): ", ".join(self.headers.get_all(name, ())) for name in self.headers}
        if self.command == "CONNECT" and f"http://{self.path}" == self.server.url:
            self.close_connection = False
            self.send_response(HTTPStatus.OK)
            return self.end_headers()
        request = Request(self.command, self.path.removeprefix(self.server.url), headers, self._body())
        if not request.path.startswith("/"):
            self.server.refused.append(request)
            return self._send_error(fail(HTTPStatus.FORBIDDEN, "This sandbox is offline."))
        self.server.requests.append(request)
        if "upgrade" in headers:
            return self._send_error(fail(HTTPStatus.UPGRADE_REQUIRED, "Use HTTP."))
        if fixed := _by_ending(_FIXED_ANSWERS, request):
            return self._send_json(fixed, Reply())
        if not (wire := _by_ending(_FORMATS, request)):
            return self._send_error(fail(HTTPStatus.NOT_FOUND, "No such endpoint."))
        reply, body = self.server.answer(wire, request)
        if reply.status != HTTPStatus.OK:
            self._send_error(reply)
        elif request.body.get("stream") or request.endpoint.endswith(":streamGenerateContent"):
            self._send([_frame(event) for event in wire.events(body)], "text/event-stream", reply)
        else:
            self._send_json(body, reply)

    do_CONNECT = do_DELETE = do_GET = do_HEAD = do_PATCH = do_POST = do_PUT = _serve

    def _body(self) -> bytes:
        if self.headers.get("transfer-encoding") == "chunked":
            raw = b"".join(self._chunks())
        else:
            raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        encoding = self.headers.get("content-encoding")
        if encoding == "zstd":
            return zstandard.ZstdDecompressor().decompressobj().decompress(raw)
        return gzip.decompress(raw) if encoding == "gzip" else raw

    def _chunks(self) -> Iterator[bytes]:
        while size := int(self.rfile.readline(), 16):
            yield self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()

    def _send_error(self, reply: Reply) -> None:
        kind = "api_error" if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR else "invalid_request_error"
        self._send_json({"type": "error", "error": {"type": kind, "message": reply.text}}, reply)

    def _send_json(self, body: Any, reply: Reply) -> None:
        self._send([json.dumps(body).encode()], "application/json", reply)

    def _send(self, chunks: list[bytes], content_type: str, reply: Reply) -> None:
        self.send_response(reply.status)
        headers = {"content-type": content_type, "transfer-encoding": "chunked", **reply.headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "HEAD":
            return
        for index, chunk in enumerate([*chunks, b""]):
            if index == len(chunks) // 2 and (self.server.closed.wait(reply.stall_seconds) or reply.drops):
                self.close_connection = True
                return
            self.server.closed.wait(reply.seconds / len(chunks))
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))


def _by_ending(table: Mapping[str, Any], request: Request) -> Any:
    return next((entry for ending, entry in table.items() if request.endpoint.endswith(ending)), None)


def _frame(event: Event | str) -> bytes:
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    # Providers send UTF-8 as it is. A lone surrogate becomes its JSON escape.
    return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode(errors="backslashreplace")
