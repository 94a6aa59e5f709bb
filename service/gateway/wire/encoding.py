"""Writes JSON as the hosts do."""

import json
from functools import cached_property
from typing import Any


def encode(value: Any) -> bytes:
    """As JavaScript would write it: compact, in UTF-8, with a lone surrogate as its escape."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


class Repeated(dict[str, Any]):
    """A masked message or tool, which every later request holds too. Nothing may change it."""

    @cached_property
    def encoded(self) -> bytes:
        return encode(self)


def encode_request(value: Any, depth: int = 3) -> bytes:
    """The same as `encode`, without writing the history anew. `depth` is how far down that may stand."""
    if isinstance(value, dict) and depth:
        pairs = (b"%b:%b" % (encode(str(key)), encode_request(it, depth - 1)) for key, it in value.items())
        return b"{%b}" % b",".join(pairs)
    if isinstance(value, list) and any(isinstance(it, Repeated) for it in value[-1:]):
        return b"[%b]" % b",".join(it.encoded if isinstance(it, Repeated) else encode(it) for it in value)
    return encode(value)
