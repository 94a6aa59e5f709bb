"""One request as the provider received it, and ways to search it."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlsplit

from pii.core.placeholders import PLACEHOLDER

_SUMMARY_ORDERS = (
    "Your task is to create a detailed summary",
    "CONTEXT CHECKPOINT COMPACTION",
    "compaction_trigger",
)


@dataclass(frozen=True, repr=False)
class Request:
    method: str
    path: str
    headers: Mapping[str, str]
    """By lower-case name."""
    raw: bytes
    """The body's bytes, decompressed."""

    def __repr__(self) -> str:
        return f"<{self.method} {self.endpoint}, {len(self.raw)} bytes>"

    @property
    def endpoint(self) -> str:
        return urlsplit(self.path).path

    @cached_property
    def body(self) -> dict[str, Any]:
        parsed = _parsed(self.raw)
        return parsed if isinstance(parsed, dict) else {}

    @property
    def history(self) -> list[Any]:
        """The conversation's messages, whatever the format calls them."""
        found = self.body.get("messages") or self.body.get("input") or self.body.get("contents") or []
        return found if isinstance(found, list) else [found]

    @cached_property
    def text(self) -> str:
        """Every string of the request, with JSON inside strings decoded as well, and the history last."""
        body = [self.body, self.history] if self.body else self.raw.decode(errors="replace")
        return "\n".join(_strings([self.path, dict(self.headers), body]))

    @property
    def compacts(self) -> bool:
        """Whether it asks for a summary while it still offers tools."""
        latest = "\n".join(_strings(self.history[-1:]))
        return any(order in latest for order in _SUMMARY_ORDERS)

    @property
    def is_turn(self) -> bool:
        """False for titles, summaries, token counts and the like."""
        items = [item for item in self.history if isinstance(item, dict)]
        has_tools = any(part.get("tools") for part in (self.body, *items))
        wants_json = "format" in (self.body.get("text") or {})
        aside = self.endpoint.endswith(("/count_tokens", ":countTokens", "/search"))
        return has_tools and not (wants_json or aside or self.compacts)

    def holds(self, value: str) -> bool:
        """Also when the value is escaped for JSON or a URL."""
        forms = (value, quote(value), json.dumps(value)[1:-1], json.dumps(value, ensure_ascii=False)[1:-1])
        return any(form in self.text for form in forms)

    def after(self, label: str) -> str:
        """The rest of the last line that holds `label`: a value, or the placeholder in its place."""
        rests: list[str] = re.findall(f"{re.escape(label)}(.*)", self.text)
        if not rests:
            raise LookupError("The request does not hold the label.")
        return rests[-1]

    def placeholders(self, category: str = "") -> list[str]:
        """Those in the history, each once, in the order of their first use."""
        found = PLACEHOLDER.findall("\n".join(_strings(self.history)))
        return [name for name in dict.fromkeys(found) if name.startswith(f"PII_{category.upper()}")]


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _strings(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        for pair in node.items():
            yield from _strings(list(pair))
    elif isinstance(node, list):
        for item in node:
            yield from _strings(item)
    elif node is not None:
        yield str(node)
        if isinstance(node, str) and node.startswith(("{", "[", '"')):
            yield from _strings(_parsed(node))
