"""A provider that does no work, and a growing conversation to send to it."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from typing import Self

import httpx

from benchmarks.corpora import corpus
from benchmarks.throughput import Installation

_RESULT_SIZE = 4000
_CHUNKS = 100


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
        for chunk in _timed_events() if streams else [b'{"content":[{"type":"text","text":"Done."}]}']:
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


@contextmanager
def idle_provider(forbidden: bytes = b"") -> Iterator[str]:
    """A request that holds `forbidden` fails, and the benchmark with it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.forbidden = forbidden
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def gateway_of(installation: Installation, provider: str) -> httpx.Client:
    url = installation.run("service", "url", "--upstream", provider)[0].strip()
    return httpx.Client(base_url=url, trust_env=False, timeout=None)


class Conversation:
    """About `size` characters of tool calls and their results."""

    def __init__(self, size: int) -> None:
        self._messages: list[object] = [{"role": "user", "content": "Look into it."}]
        for seed, kind in zip(range(size // _RESULT_SIZE), cycle(("code", "logs", "code", "table", "prose"))):
            self.add(corpus(kind, _RESULT_SIZE, seed))
        self._encode()

    def add(self, result: str, keep: int = 10**6) -> Self:
        """`keep` stands in for compaction: older messages are dropped."""
        call_id = f"call_{time.time_ns()}"
        call = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": "cat next"}}
        answer = {"type": "tool_result", "tool_use_id": call_id, "content": result}
        self._messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [answer]}]
        del self._messages[1:-keep]
        self._encode()
        return self

    def send(self, client: httpx.Client) -> None:
        client.post("/v1/messages", content=self._body).raise_for_status()

    def _encode(self) -> None:
        self._body = json.dumps({"model": "m", "messages": self._messages}).encode()
        self._body = self._body.replace(rb"\udcff\udc80", b"\xff\x80")  # These stand for invalid UTF-8.

    @staticmethod
    def chunk_delays(client: httpx.Client) -> Iterator[float]:
        with client.stream("POST", "/v1/messages", content=b'{"stream":true,"messages":[]}') as response:
            for line in response.iter_lines():
                if "text_delta" in line:
                    yield time.perf_counter() - float(json.loads(line[6:])["delta"]["text"].split()[0])
