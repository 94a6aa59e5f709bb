"""What a request's body tells about why Claude Code sent it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pii.core.events import ProviderRequest

Body = Mapping[str, Any]

_WORKING_FOLDER = re.compile(r"^ *(?:- Primary w|W)orking directory: (.+)$", re.MULTILINE)
_SUMMARY_REQUEST = re.compile(r"Your task is to create a detailed summary of ")


def working_folder(body: Body) -> Path | None:
    holders = [{"content": body.get("system")}, *_messages(body, "system")]
    found = (_WORKING_FOLDER.search(text) for holder in holders for text in _texts(holder))
    return next((Path(match[1]) for match in found if match), None)


def asks_for_summary(body: Body) -> bool:
    return any(
        _SUMMARY_REQUEST.search(text) for message in _messages(body, "user")[-1:] for text in _texts(message)
    )


def retells(body: Body) -> bool:
    """Titles and other side requests quote the conversation as one text, with its values restored."""
    return not (body.get("tools") or _messages(body, "assistant") or working_folder(body))


def is_web_search(body: Body) -> bool:
    """The WebSearch tool works by a request of its own, whose one tool is the provider's search."""
    tools = body.get("tools") or []
    return len(tools) == 1 and str(tools[0].get("type")).startswith("web_search")


def is_tool_work(body: Body) -> bool:
    """WebSearch and WebFetch have a model write their results."""
    texts = (text for message in _messages(body, "user")[:1] for text in _texts(message))
    return is_web_search(body) or (
        not body.get("tools") and any("Web page content:" in text for text in texts)
    )


def turn_opening(request: ProviderRequest) -> str | None:
    """A mark of the prompt, if this request is the first of a turn. A retry has the same mark."""
    if not request.body.get("tools") or is_web_search(request.body) or request.path.endswith("count_tokens"):
        return None
    users = _messages(request.body, "user")
    typed = [text for last in users[-1:] for text in _texts(last) if not text.startswith("<system-reminder>")]
    return hashlib.sha256(ascii((len(users), typed)).encode()).hexdigest() if typed else None


def _messages(body: Body, role: str) -> list[Body]:
    return [message for message in body.get("messages") or () if message.get("role") == role]


def _texts(message: Body) -> Iterator[str]:
    content = message.get("content") or ()
    if isinstance(content, str):
        yield content
    else:
        yield from (block["text"] for block in content if block.get("type") == "text")
