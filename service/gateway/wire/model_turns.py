"""Decides which of the model's earlier turns can no longer go back as they came.

Signed thinking is bound to all that came before it, so the provider refuses it after any change there.
A model that saw unmasked text may have repeated it, which no other conversation or provider may get.
"""

import hashlib
from collections.abc import Container, Hashable, Sequence
from math import inf
from typing import Any

from pii.core.mask.masker import Block
from pii.core.restore.arguments import strings
from pii.core.session.history import Fact
from pii.core.session.session import Session

_WITHDRAWN = Fact("withdrawn", list[str])
_NOTE_FOLLOWS = Fact[list[Any]]("note follows", list)
_TOLD = Fact("told", bool)
_COST = "The provider reads the conversation afresh once, and the model loses its earlier thinking."
_CHANGED = f"pii now masks more of what this conversation sent earlier. {_COST}"
_FROM_BEFORE = f"This conversation began without pii, which now masks its earlier turns too. {_COST}"


class ModelTurns:
    """Good for one request. Only one that sends something new has more to do than list its turns."""

    def __init__(self, session: Session, takes_late_note: bool) -> None:
        self._session, self._takes_late_note = session, takes_late_note
        self._distrusts_all = not {"", session.recipient}.issuperset(session.conversation.unmasked_for)
        self._stored = set(session.history.get(_WITHDRAWN, session.recipient) or ())
        self._withdrawn = set(self._stored)
        self._turns: dict[tuple[int, str], None] = {}
        self._changed_at: float = inf
        self._withdraws_all = False
        self._notice = ""

    @property
    def has_news(self) -> bool:
        """Whether a change came to light after thinking that it concerns may have been passed."""
        return min(self._session.changed_places, default=inf) < self._changed_at

    @property
    def settled(self) -> Hashable | None:
        """All that decides about earlier turns, unless this request changes that."""
        is_changing = self._withdraws_all or self._changed_at < inf
        return None if is_changing else (self._distrusts_all, frozenset(self._stored))

    @property
    def late_note_place(self) -> int | None:
        """In a conversation that began without pii, the note must not stand before what was sent then."""
        place, name = self._session.history.get(_NOTE_FOLLOWS) or (0, "")
        is_held = name and any(at == place and _name(turn) == name for at, turn in self._turns)
        return place + 1 if is_held and self._takes_late_note else None

    def is_withdrawn(self, place: int, part: Any, is_turn: bool = False, is_bound: bool = False) -> bool:
        """A turn is a reply's text or a call's id. Any other part is thinking."""
        if is_turn:
            self._turns[place, part] = None
        if self._withdraws_all or (is_bound and place > self._changed_at):
            self._withdrawn.add(_name(part))
        return self._distrusts_all or bool(self._withdrawn and _name(part) in self._withdrawn)

    def before_masking(self, missing: Sequence[Block]) -> None:
        """Looks for turns that a fork has taken over from a pause, or from a looser policy."""
        last, _ = max(self._turns, default=(0, ""))
        if any(0 <= block.place < last for block in missing):
            turns = [turn for _, turn in self._turns if _name(turn) not in self._withdrawn]
            self._withdraws_all |= any(self._source_of(turn) == "after a pause" for turn in turns)
            self._withdraws_all |= self._session.masking.has_tightened_since(turns)

    def after_masking(self, masked_places: Sequence[int], call_ids: Container[str]) -> None:
        if self.has_news:
            self._changed_at, self._notice = min(self._session.changed_places), _CHANGED
        if not self._began_without_us():
            return
        last, turn = max(self._turns)
        # Nothing may stand between a call and its result.
        ends_in_call = any(it in call_ids for place, it in self._turns if place == last)
        if min(masked_places, default=inf) <= last or ends_in_call or not self._takes_late_note:
            self._withdraws_all, self._notice = True, _FROM_BEFORE
        else:
            self._session.history.put(_NOTE_FOLLOWS, value=[last, _name(turn)])

    def _began_without_us(self) -> bool:
        first, _ = min(self._turns, default=(0, ""))
        if not any(0 <= place < first for place in self._session.new_places):
            return False
        if self._session.history.began_in_format_1():
            return False  # It left no mark on its turns.
        sources = [self._source_of(turn) for _, turn in self._turns]
        return sources[0] == "unknown" and "here" not in sources

    def _source_of(self, turn: str) -> str:
        return self._session.history.source_of(turn.strip())

    def save(self) -> None:
        if self._withdrawn != self._stored:
            now = self._withdrawn.union(self._session.history.get(_WITHDRAWN, self._session.recipient) or ())
            self._session.history.put(_WITHDRAWN, self._session.recipient, value=sorted(now))
        # A side request or a subagent can meet the same change again.
        occasion = self._notice, self._session.policy.fingerprint
        if self._notice and not self._session.history.get(_TOLD, *occasion):
            self._session.history.put(_TOLD, *occasion, value=True)
            self._session.update(lambda now: now._replace(notice=self._notice))


def _name(part: Any) -> str:
    """By its longest string, since clients add fields and reorder them."""
    longest = max(strings(part), key=len, default="")
    return hashlib.sha256(longest.encode(errors="surrogatepass")).hexdigest()[:16]
