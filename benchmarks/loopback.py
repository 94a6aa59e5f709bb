"""A provider that does no work, and a growing conversation to send to it as Claude Code would."""

import json
import threading
import time
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from typing import Any, Self

import httpx

from benchmarks.corpora import corpus

_RESULT_SIZE = 4000
_CHUNKS = 100
_TOOLS = [{"name": "Bash", "input_schema": {"type": "object"}}]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        streams = b'"stream":true' in body[:40]
        self.send_response(451 if self.server.forbidden and self.server.forbidden in body else 200)
        self.send_header("content-type", "text/event-stream" if streams else "application/json")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        for chunk in _timed_events() if streams else [json.dumps({"content": [self.server.says]}).encode()]:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")


def _timed_events() -> Iterator[bytes]:
    """Each piece of text says when it left, and holds a placeholder to look up."""
    yield b'data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}\n\n'
    for _ in range(_CHUNKS):
        time.sleep(0.01)
        delta = {"type": "text_delta", "text": f"{time.perf_counter()} PII_EMAIL_k7q2ab9x "}
        yield (
            b"data: %b\n\n" % json.dumps({"type": "content_block_delta", "index": 0, "delta": delta}).encode()
        )


class IdleProvider(ThreadingHTTPServer):
    forbidden = b""
    """A request that holds this fails, and the benchmark with it."""
    says: dict[str, Any] = {"type": "text", "text": "Done."}

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Conversation:
    """About `size` characters of tool calls and their results. Each request holds the whole history."""

    def __init__(self, project: Path, size: int = 0) -> None:
        self.id = str(uuid.uuid4())
        self._system = f"Working directory: {project}"
        self._messages = [json.dumps({"role": "user", "content": "Look into it."})]
        for seed, kind in zip(range(size // _RESULT_SIZE), cycle(("code", "logs", "code", "table", "prose"))):
            self.add(corpus(kind, _RESULT_SIZE, seed))
        self._encode()

    def add(self, result: str, command: str = "make check") -> Self:
        call_id = f"call_{time.time_ns()}"
        call = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
        answer = {"type": "tool_result", "tool_use_id": call_id, "content": result}
        self._messages += (
            json.dumps({"role": role, "content": [part]})
            for role, part in (("assistant", call), ("user", answer))
        )
        self._encode()
        return self

    def send(self, client: httpx.Client) -> None:
        headers = {"x-claude-code-session-id": self.id}
        client.post("/v1/messages", content=self.body, headers=headers).raise_for_status()

    def _encode(self) -> None:
        head = json.dumps({"model": "m", "system": self._system, "tools": _TOOLS})[:-1]
        self.body = f'{head}, "messages": [{",".join(self._messages)}]}}'.encode()
        self.body = self.body.replace(rb"\udcff\udc80", b"\xff\x80")  # These stand for invalid UTF-8.


def chunk_delays(client: httpx.Client) -> Iterator[float]:
    with client.stream("POST", "/v1/messages", content=b'{"stream":true,"messages":[]}') as response:
        for line in response.iter_lines():
            if "text_delta" in line:
                yield time.perf_counter() - float(json.loads(line[6:])["delta"]["text"].split()[0])
