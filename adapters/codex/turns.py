"""The hooks and the gateway vouch for each other, turn by turn. The marks outlive a restart."""

from pathlib import Path

from pii.adapters.codex import HOST
from pii.adapters.codex.hook_state import codex_home, hooks_are_on
from pii.adapters.codex.requests import Purpose
from pii.core.errors import PiiError
from pii.core.events import Hook
from pii.core.session.history import History
from pii.core.session.session import Session
from pii.core.session.sessions import Sessions

_KEPT_PROMPTS = 50
_OPENING_LENGTH = 80


class HooksAreOff(PiiError):
    def __init__(self) -> None:
        super().__init__(
            "pii's hooks did not run in this turn, so placeholders would be written over real data.",
            "Run `pii doctor`: the hooks are untrusted or switched off.",
        )


def open_session(sessions: Sessions, session_id: str, fallback_cwd: str | None) -> Session:
    """A tool hook's folder is the model's choice, so the project's policy comes from the last prompt's."""
    session = sessions.session(HOST.name, session_id)
    if session.conversation.cwd:
        return session
    return sessions.session(HOST.name, session_id, session.history.get("cwd") or fallback_cwd)


def quoted_folder(session: Session, request_text: str) -> str | None:
    """A recap names no conversation or folder. It is known by a prompt that it quotes, or is the latest's."""
    recent: list[tuple[str, str | None]] = _of_all(session).get("prompts") or [("", None)]
    return next((cwd for opening, cwd in recent if opening in request_text), recent[0][1])


def note_prompt(session: Session, prompt: str, cwd: str) -> None:
    history = _of_all(session)
    recent = [(prompt.strip()[:_OPENING_LENGTH], cwd), *(history.get("prompts") or ())]
    history.put("prompts", value=recent[:_KEPT_PROMPTS])


def _of_all(session: Session) -> History:
    return History(session.storage.stores, HOST.name, session.policy)


def check_in(session: Session, hook: Hook) -> None:
    """For the hooks that start a conversation or a turn."""
    session.history.put("cwd", value=hook.payload["cwd"])
    session.history.put("codex-home", value=str(codex_home(hook)))
    note(session, "hooks", hook.payload.get("turn_id", ""))


def note(session: Session, witness: str, turn_id: str) -> None:
    if turn_id and not has_seen(session, witness, turn_id):
        session.history.put(witness, turn_id, value=True)


def has_seen(session: Session, witness: str, turn_id: str) -> bool:
    return bool(session.history.get(witness, turn_id))


def hooks_run(session: Session, purpose: Purpose) -> bool:
    if has_seen(session, "hooks", purpose.turn_id):
        return True
    if purpose.has_no_prompt:
        # No hook marks the start of such a turn, and it can follow a resume with other settings.
        home = session.history.get("codex-home")
        return bool(home) and hooks_are_on(Path(home), session.conversation.cwd or Path.home())
    return bool(purpose.subagent_kind) and has_seen(session, "hooks", purpose.root_turn_id)
