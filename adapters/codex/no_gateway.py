"""Without the gateway. A hook cannot rewrite a prompt or a result, but it can block one and give a reason."""

import json
from collections.abc import Iterator
from typing import Any

from pii.adapters.codex.tool_calls import restored_into
from pii.core.events import Hook, Output
from pii.core.mask.masker import Block
from pii.core.restore.arguments import strings
from pii.core.session.attachments import SOUND, is_data_url, mask_attachment
from pii.core.session.note import NOTE
from pii.core.session.session import Session

INTRODUCTION = (
    f"{NOTE} A tool result that holds placeholders arrives as an error that starts with `[pii]`. "
    "The call did run, so do not repeat it; in a script, catch the error to go on. "
    "Placeholders do not work in `write_stdin` or `workdir`."
)
_REPLACED = "[pii] The call ran. This is its result, with placeholders:"
_NO_PICTURE = "[The picture cannot be shown, since it holds protected values.]"


def replace_result(hook: Hook, session: Session) -> Output:
    response = hook.payload.get("tool_response")
    parts = list(_parts(response))
    notes = [note for part in parts if (note := _attachment_note(session, part))]
    texts = [_text_of(part) for part in parts if not _encoded_media(part)]
    blocks = [Block(text, echoes=restored_into(hook, session)) for text in texts if text]
    masked = session.mask(blocks, dict.fromkeys(blocks, "\n".join(strings(hook.payload.get("tool_input")))))
    if not notes and all(masked[block] == block.text for block in blocks):
        return None
    return {"decision": "block", "reason": "\n".join([_REPLACED, *map(masked.__getitem__, blocks), *notes])}


def _parts(response: Any) -> Iterator[Any]:
    """A result is a text, a list of parts, or an MCP result with such a list and other fields."""
    if isinstance(response, dict) and isinstance(response.get("content"), list):
        yield from response["content"]
        if rest := {key: value for key, value in response.items() if key != "content" and value}:
            yield rest
    else:
        yield from response if isinstance(response, list) else [response]


def _text_of(part: Any) -> str:
    if isinstance(part, dict) and part.keys() == {"type", "text"}:
        part = part["text"]
    return part if isinstance(part, str) else json.dumps(part, ensure_ascii=False)


def _encoded_media(part: Any) -> str:
    if not isinstance(part, dict):
        return ""
    if part.get("type") in ("image", "audio"):
        return str(part.get("data", ""))
    url = str(part.get("image_url", ""))
    return url if is_data_url(url) else ""


def _attachment_note(session: Session, part: Any) -> str:
    """Empty if the part may go as it is."""
    encoded = _encoded_media(part)
    if encoded and part.get("type") == "audio":
        return SOUND.text
    attachment = mask_attachment(session, encoded) if encoded else None
    if not attachment or not attachment.text:
        return ""
    return f"{_NO_PICTURE}\n{attachment.text}" if attachment.picture else attachment.text
