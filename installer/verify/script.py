"""The steps of a scripted model, in no provider's format."""

import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pii.core.trial import ScriptedCall
from pii.installer.verify.request import Request

# Shorter than a placeholder's prefix and tag, so that every placeholder arrives split.
_PIECE_LENGTH = 5

Event = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Reply:
    text: str = ""
    calls: tuple[ScriptedCall, ...] = ()
    thinking: str = ""
    made: tuple[Mapping[str, Any], ...] = ()
    """Blocks of the provider's own, in its format, such as the result of a tool that it ran."""
    input_tokens: int = 100
    """A huge count makes a host compact."""
    status: int = 200
    """With any other status, `text` is the error's message."""
    headers: Mapping[str, str] = field(default_factory=dict)
    seconds: float = 0
    """How long the whole stream takes, at an even pace."""
    stall_seconds: float = 0
    drops: bool = False
    """Stalling and dropping happen halfway through a stream."""


Step = Reply | Callable[[Request], Reply]


def say(text: str, thinking: str = "") -> Reply:
    return Reply(text, thinking=thinking)


def call(tool: str, arguments: Mapping[str, Any] | str) -> Reply:
    return Reply(calls=(ScriptedCall(tool, arguments),))


def together(*replies: Reply) -> Reply:
    """One reply with all the text, and the calls in parallel."""
    return Reply(
        text="".join(reply.text for reply in replies),
        calls=tuple(scripted for reply in replies for scripted in reply.calls),
        thinking="".join(reply.thinking for reply in replies),
    )


def fail(status: int, message: str = "A scripted error.", headers: Mapping[str, str] | None = None) -> Reply:
    """Each of a host's retries spends a step."""
    return Reply(message, status=status, headers=headers or {})


def stall(reply: Reply, seconds: float) -> Reply:
    return replace(reply, stall_seconds=seconds)


def drop(reply: Reply) -> Reply:
    return replace(reply, drops=True)


def pieces(text: str) -> list[str]:
    return [text[start : start + _PIECE_LENGTH] for start in range(0, len(text), _PIECE_LENGTH)]


def argument_text(scripted: ScriptedCall) -> str:
    return scripted.arguments if isinstance(scripted.arguments, str) else json.dumps(scripted.arguments)


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"


def new_signature() -> str:
    """As random as a real one, so that a detector which looks at it would take it for a secret."""
    return secrets.token_urlsafe(120)
