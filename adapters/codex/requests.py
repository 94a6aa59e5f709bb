"""What a request tells about why Codex sent it, and where it belongs."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pii.core.events import ProviderRequest

_METADATA = "x-codex-turn-metadata"
CHATGPT_URL = "https://chatgpt.com/backend-api/codex"
API_URL = "https://api.openai.com/v1"
_WORKING_FOLDER = re.compile(r"<environment_context>.*?<cwd>(.+?)</cwd>", re.DOTALL)
_TOOL_ENDPOINTS = ("/alpha/search", "/images/generations", "/images/edits")


class Purpose(NamedTuple):
    """The fields of Codex's turn metadata that matter to us."""

    session_id: str
    """Subagents share it with their parent."""
    turn_id: str
    root_turn_id: str
    request_kind: str
    thread_source: str
    subagent_kind: str
    turn_trigger: str

    @property
    def is_turn(self) -> bool:
        """False for titles, summaries, approval reviews and other work that Codex does by itself."""
        return self.request_kind == "turn" and self.thread_source in ("", "user", "subagent")

    @property
    def retells(self) -> bool:
        """Titles, recaps and approval reviews quote the conversation as one text, values restored."""
        own_thread = self.thread_source not in ("", "user", "subagent", "tui_side_chat")
        own_request = self.request_kind not in ("", "turn", "compaction")
        return own_thread or own_request or self.subagent_kind == "guardian"

    @property
    def has_no_prompt(self) -> bool:
        return self.turn_trigger == "goal"

    @property
    def is_for_the_screen(self) -> bool:
        return self.request_kind == "turn" and self.subagent_kind in ("", "review")


def purpose_of(request: ProviderRequest) -> Purpose:
    body = request.body if isinstance(request.body, dict) else {}
    known: dict[str, Any] = {"session_id": request.headers.get("session-id")}
    for holder in (request.headers, body.get("client_metadata")):
        with suppress(LookupError, TypeError, ValueError):
            known |= json.loads(holder[_METADATA])  # type: ignore[index]
    if request.path.endswith("/responses"):
        known.setdefault("request_kind", "turn")
    return Purpose._make(str(known.get(name) or "") for name in Purpose._fields)


def is_from_a_tool(request: ProviderRequest) -> bool:
    return request.path.endswith(_TOOL_ENDPOINTS)


def has_workspace(request: ProviderRequest) -> bool:
    return "chatgpt-account-id" in request.headers


def default_url(request: ProviderRequest) -> str:
    """Each kind of login has its own service."""
    base_url = CHATGPT_URL if has_workspace(request) else API_URL
    return base_url + request.path.removeprefix("/v1")


def working_folder(request: ProviderRequest) -> str | None:
    found = [match[1] for match in map(_WORKING_FOLDER.match, user_texts(request.body)) if match]
    return found[-1] if found else None


def user_texts(body: Any) -> Iterator[str]:
    items = body.get("input") if isinstance(body, dict) else None
    for item in items if isinstance(items, list) else ():
        if isinstance(item, Mapping) and item.get("role") == "user" and isinstance(item.get("content"), list):
            yield from (part.get("text") or "" for part in item["content"])
