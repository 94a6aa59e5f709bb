"""The hooks and the gateway vouch for each other, turn by turn. The marks outlive a restart."""

import re
import zlib
from pathlib import Path

from pii.adapters.codex import HOST
from pii.adapters.codex.hook_state import codex_home, hooks_are_on
from pii.adapters.codex.requests import Purpose
from pii.adapters.codex.setup import user_folder
from pii.core.errors import PiiError
from pii.core.events import Hook
from pii.core.session.history import Fact, History
from pii.core.session.session import Session

_KEPT_PROMPTS = 50
_OPENING_WORDS = 12

HOOKS, GATEWAY = Fact("hooks", bool), Fact("gateway", bool)
_CODEX_HOME = Fact("codex-home", str)
# Format 1 kept each opening as text.
_PROMPTS = Fact[list[tuple[list[int], str]]](
    "prompts",
    lambda rows: [(_checksums(start) if isinstance(start, str) else start, cwd) for start, cwd in rows],
)


class HooksAreOff(PiiError):
    def __init__(self) -> None:
        super().__init__(
            "pii's hooks did not run in this turn, so placeholders would be written over real data.",
            "Run `pii doctor`: the hooks are untrusted or switched off.",
        )


def quoted_folder(session: Session, request_text: str) -> str | None:
    """A recap names no conversation or folder. It is known by a prompt that it quotes, or is the latest's."""
    recent, quoted = _of_all(session).get(_PROMPTS) or [], set(_checksums(request_text))
    folders = [cwd for opening, cwd in recent if quoted.issuperset(opening)] or [cwd for _, cwd in recent]
    return folders[0] if folders else None


def note_prompt(session: Session, prompt: str, cwd: str) -> None:
    recent = [(_checksums(prompt)[:_OPENING_WORDS], cwd), *(_of_all(session).get(_PROMPTS) or ())]
    _of_all(session).put(_PROMPTS, value=recent[:_KEPT_PROMPTS])


def _checksums(text: str) -> list[int]:
    """Of each word, and too short to give it back: a prompt can hold a value."""
    return [zlib.crc32(word.encode()) >> 12 for word in re.findall(r"\w+", text)]


def _of_all(session: Session) -> History:
    return session.shared_history(HOST.name)


def check_in(session: Session, hook: Hook) -> None:
    """For the hooks that start a conversation or a turn."""
    session.history.put(_CODEX_HOME, value=str(codex_home(hook)))
    note(session, HOOKS, hook.payload.get("turn_id", ""))


def home_of(session: Session) -> Path:
    """Codex's folder, as its hooks last told it."""
    return Path(session.history.get(_CODEX_HOME) or user_folder())


def note(session: Session, witness: Fact[bool], turn_id: str) -> None:
    if turn_id and not has_seen(session, witness, turn_id):
        session.history.put(witness, turn_id, value=True)


def has_seen(session: Session, witness: Fact[bool], turn_id: str) -> bool:
    return bool(session.history.get(witness, turn_id))


def hooks_run(session: Session, purpose: Purpose) -> bool:
    if has_seen(session, HOOKS, purpose.turn_id):
        return True
    if purpose.has_no_prompt:
        # No hook marks the start of such a turn, and it can follow a resume with other settings.
        home = session.history.get(_CODEX_HOME)
        return home is not None and hooks_are_on(Path(home), session.cwd or Path.home())
    return bool(purpose.subagent_kind) and has_seen(session, HOOKS, purpose.root_turn_id)
