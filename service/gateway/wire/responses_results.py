"""Tool results that a script printed as JSON, where a command's output is one escaped string."""

import json
import re
from typing import Any

from pii.service.gateway.wire.encoding import encode
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.walked import Origin

# What stands before a tool's own text: a command's output, an MCP text part, or a picture or a sound.
_WRAPPED = re.compile(
    r'((?:(?:\{"chunk_id":"[0-9a-f]{6}",)?"wall_time_seconds":[\d.e-]{1,24},'
    r'(?:"(?:exit_code|session_id|original_token_count)":-?\d{1,9},){0,3}"output"'
    r'|\{"type":"text","text"|\{"image_url"|\{"type":"(?:image|audio)","data"):)'
    r'("(?:[^"\\\n]++|\\.)*+")'
)
_STILL_RUNNING = re.compile(r'Script running with cell ID|Process running with session ID|"session_id":\d')


def masked_result(walk: Walk, value: Any, origin: Origin) -> Any:
    """Masks a tool's text as it stands in its file, so that a value goes back there unescaped.

    Other JSON, such as a file that was printed, is masked as plain text and keeps its layout.
    """
    if not isinstance(value, str):
        return walk.data(value, origin=origin)
    pieces: list[str] = []
    position = 0
    for wrapped in _WRAPPED.finditer(value):
        if (text := _decoded(wrapped[2])) is not None:
            before = walk.text(value[position : wrapped.start()], origin=origin)
            pieces += before, wrapped[1], encode(walk.data(text, origin=origin)).decode()
            position = wrapped.end()
    return "".join([*pieces, walk.data(value[position:], origin=origin)])


def is_still_running(output: Any) -> bool:
    """Whether the rest of this call's output will come in the results of later calls."""
    parts = output if isinstance(output, list) else [output]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return any(isinstance(text, str) and _STILL_RUNNING.search(text) for text in texts)


def _decoded(literal: str) -> str | None:
    """None unless encoding it again gives the same characters."""
    try:
        text: str = json.loads(literal)
    except ValueError:
        return None
    return text if encode(text).decode() == literal else None
