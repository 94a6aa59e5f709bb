"""What the mod asks when there is no gateway. Its events arrive as those of settings hooks do."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pii.adapters.claude_code import HOST
from pii.adapters.claude_code.no_gateway_output import map_texts
from pii.core.calls import Decision, ToolKind
from pii.core.events import Output
from pii.core.mask.masker import Block
from pii.core.restore.arguments import strings
from pii.core.session import calls
from pii.core.session.attachments import mask_attachment
from pii.core.session.history import Fact
from pii.core.session.session import Session

Payload = Mapping[str, Any]

_MASKED_PROMPT = Fact("mod-prompt", bool)
_CHECKED = Fact("checked", bool)
_PLACEHOLDERS_IN_CALL = Fact[tuple[str, ...]]("mod-call", tuple)
_CALL_TEXT = Fact("mod-call-text", str)
_IN_AUTO_MODE = (
    "[auto-mode] pii cannot put real values into a call in auto mode, so this one did not run. Do without "
    "the placeholder, or tell the user to switch to the default mode or to accept edits (shift+tab)."
)
_PAINTED_COPY = (
    "[If this picture's file is named here, reading it gives the picture with its values covered.]"
)


def has_masked(session: Session, prompt: str) -> bool:
    return bool(session.history.get(_MASKED_PROMPT, prompt))


def has_judged(session: Session, call_id: str) -> bool:
    """The mod lets no call through that the guard has not judged."""
    return session.history.get(_PLACEHOLDERS_IN_CALL, call_id) is not None


def echoes(session: Session, call_id: str) -> tuple[str, ...]:
    """The placeholders that went into a call, and whose values its result may repeat."""
    return session.history.get(_PLACEHOLDERS_IN_CALL, call_id) or ()


def note_checked(session: Session, call_id: str) -> None:
    if not session.paused:
        session.history.put(_CHECKED, call_id, value=True)


def _was_checked(session: Session, payload: Payload) -> bool:
    return bool(payload.get("checked") or session.history.get(_CHECKED, payload.get("tool_use_id", "")))


def _prompt(session: Session, payload: Payload) -> Output:
    session.audit.note_prompt(payload["prompt"])
    masked = session.mask_text(payload["prompt"])
    # It passes the settings hook and then becomes a row. What the user left readable must stay so.
    session.masking.send_as_it_is(masked)
    session.history.put(_MASKED_PROMPT, masked, value=True)
    return {"text": masked}


def _texts(session: Session, payload: Payload) -> Output:
    """The host frames text that was masked before. The tagger need not read it again."""
    reader = session.by_rules() if _was_checked(session, payload) else session
    repeated = echoes(session, payload.get("tool_use_id", ""))
    blocks = [Block(text, echoes=repeated) for text in payload["texts"]]
    call = session.history.get(_CALL_TEXT, payload.get("tool_use_id", ""))
    masked = reader.mask(blocks, dict.fromkeys(blocks, call) if call else {})
    return {"texts": [masked[block] for block in blocks]}


def _media(session: Session, payload: Payload) -> Output:
    """The text that takes the place of a picture or PDF. With none, it goes as it is."""
    is_painted = "tool_use_id" in payload and _was_checked(session, payload)
    masked = None if is_painted else mask_attachment(session, payload["data"])
    if not masked or not masked.text:
        return {"text": ""}
    return {"text": f"{masked.text}\n{_PAINTED_COPY}" if masked.picture else masked.text}


def _call(session: Session, payload: Payload) -> Output:
    """Settles a call that may not be rewritten. The mod takes any other to the session API."""
    call = HOST.call(payload["tool"], payload["arguments"], Path(payload["cwd"]))
    entries = session.entries_in(json.dumps(call.arguments))
    session.history.put(_PLACEHOLDERS_IN_CALL, payload["id"], value=tuple(sorted(entries)))
    session.history.put(_CALL_TEXT, payload["id"], value="\n".join(strings(call.arguments)))
    # In auto mode the host refuses a rewritten call, and quotes it to the model.
    if payload.get("mode") not in ("auto", None) or not entries or call.kind is ToolKind.MODEL:
        return None
    if call.kind is ToolKind.SCREEN:
        return {"action": "allow", "arguments": call.arguments}
    decision = Decision("block", call.arguments, _IN_AUTO_MODE, ("auto-mode",))
    return {"action": "block", "reason": calls.judge(session, call, decision).for_model}


def _show(session: Session, payload: Payload) -> Output:
    return {"props": map_texts(payload["props"], lambda text, _: session.show(text))}


EVENTS: Mapping[str, Callable[[Session, Payload], Output]] = {
    "mod.prompt": _prompt,
    "mod.texts": _texts,
    "mod.media": _media,
    "mod.call": _call,
    "mod.show": _show,
}
