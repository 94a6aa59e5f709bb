"""One conversation under the policy in force: the door to core for the service and the adapters."""

import copy
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pii.core.detect.overlaps import merged
from pii.core.errors import PiiError
from pii.core.mask.masker import Block, Masker
from pii.core.placeholders import Entry
from pii.core.policy import Policy
from pii.core.policy.source import InForce, PolicySource
from pii.core.restore.text import opens_json, substituted, written_placeholders
from pii.core.session.audit import Audit
from pii.core.session.describing import describe
from pii.core.session.history import History, WrittenCall
from pii.core.session.live import Live
from pii.core.session.masking import Masking
from pii.core.session.ordinary_words import OrdinaryWords, is_word
from pii.core.session.records import Records
from pii.core.session.resources import Resources, Storage
from pii.core.session.sources import Sources
from pii.core.spans import Span
from pii.core.store.conversations import Conversation
from pii.core.store.stores import Stores
from pii.core.system.git import root_of

LONGEST_PAUSE_MINUTES = 240


@dataclass(eq=False, repr=False)
class Session:
    """Good for one request or event, through which it holds one policy.

    `resources`, `storage` and `stores` are for core alone.
    """

    host: str
    id: str
    """Empty for the command line, which has no history to keep stable."""
    resources: Resources
    policies: PolicySource
    told: Mapping[str, Any]
    """Fields of the conversation that the host has just named."""
    live: Live = field(default_factory=Live)
    recipient: str = ""
    """The provider that this request goes to. Only what went to one must keep its bytes."""
    retells: bool = False
    """Whether this request only quotes the conversation, as one for a title does."""
    starts_anew: bool = False
    """Whether it only shares its id with an earlier conversation, by beginning alike."""
    new_places: set[int] = field(default_factory=set)
    """Of the blocks that this request sends for the first time."""
    changed_places: set[int] = field(default_factory=set)
    """Of those that it sends otherwise than before."""

    @cached_property
    def storage(self) -> Storage:
        return self.resources.storage(self.policies.current().policy)

    @property
    def stores(self) -> Stores:
        return self.storage.stores

    @property
    def records(self) -> Records:
        return Records(self.stores)

    @cached_property
    def project(self) -> Path:
        folder = self.conversation.root or self.conversation.cwd or Path.home()
        return root_of(folder) or folder

    @cached_property
    def masker(self) -> Masker:
        return Masker(self.storage.finder, self.stores.vault, self.project)

    @cached_property
    def history(self) -> History:
        return History(self.stores, self.id, bool(self.conversation.unmasked_for))

    def shared_history(self, name: str) -> History:
        """For facts that belong to no one conversation."""
        return History(self.stores, name)

    @property
    def masking(self) -> Masking:
        return Masking(self)

    @cached_property
    def words(self) -> OrdinaryWords:
        return OrdinaryWords(self.storage, self.history, (self.conversation.cwd, self.conversation.root))

    @property
    def audit(self) -> Audit:
        return Audit(self.stores, self.host, self.id, self.project, self.live.of(Sources), self.policy.log)

    @cached_property
    def conversation(self) -> Conversation:
        if not self.id:
            return Conversation(**self.told)
        return self.stores.conversations.update(self.host, self.id, lambda was: was._replace(**self.told))

    def update(self, edit: Callable[[Conversation], Conversation]) -> Conversation:
        """Edits the record as it is now, which another request may have changed."""
        before = self.conversation
        self.conversation = (
            self.stores.conversations.update(self.host, self.id, edit) if self.id else edit(before)
        )
        if self.conversation != before:
            for derived in ("policy", "history", "words"):
                self.__dict__.pop(derived, None)
        return self.conversation

    @property
    def cwd(self) -> Path | None:
        """Known without the record too, for the commands that mend a broken config or vault."""
        try:
            return self.conversation.cwd
        except PiiError:
            return self.told.get("cwd")

    @property
    def paused(self) -> bool:
        return 0 < self.conversation.paused_until - time.time() <= 60 * LONGEST_PAUSE_MINUTES

    @property
    def in_force(self) -> InForce:
        return self.policies.current(self.conversation.root, self.conversation.cwd)

    @cached_property
    def policy(self) -> Policy:
        return self.in_force.policy

    def under(self, policy: Policy) -> "Session":
        other = copy.copy(self)
        other.policy = policy
        return other

    def by_rules(self) -> "Session":
        """The same conversation without the tagger, for text that it has read or that no model gets."""
        return self.under(replace(self.policy, detector="rules"))

    def recall(self, key: Hashable) -> Any:
        """What was remembered lately under this policy, such as a block's masked text; or None."""
        return self.storage.recent.get((self.id, self.recipient, self.policy.fingerprint, key))

    def remember(self, key: Hashable, result: Any, characters: int) -> None:
        self.storage.recent.put((self.id, self.recipient, self.policy.fingerprint, key), result, characters)

    def note_unmasked(self) -> None:
        self.update(lambda now: now._replace(unmasked_for=tuple(sorted({*now.unmasked_for, self.recipient}))))

    def take_notice(self) -> str:
        if notice := self.conversation.notice:
            self.update(lambda now: now._replace(notice=""))
        return notice

    def was_made(self, text: str) -> bool:
        """Whether the provider sent us this very string."""
        key = self.id, self.recipient, "made", text
        if self.storage.recent.get(key):
            return True
        if was_made := self.history.was_made(text, self.recipient):
            self.storage.recent.put(key, True, len(text))
        return was_made

    def mask(self, blocks: Iterable[Block], calls: Mapping[Block, str] = {}) -> dict[Block, str]:
        """For a block of a tool's result, `calls` has the text of that call's arguments."""
        return self.masking.mask(blocks, calls)

    def mask_text(self, text: str, encoding: str = "utf_8") -> str:
        block = Block(text, encoding=encoding)
        return self.mask([block])[block]

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        """By the detectors alone. Nothing is stored."""
        return self.resources.detectors.find(texts, self.policy)

    def find(self, text: str) -> list[Span]:
        """For the guard: with no model and no weak value. Nothing is stored."""
        by_rules = self.resources.detectors.find_by_rules(text, self.policy)
        [known] = self.storage.finder.known([text], self.policy, None)
        return self.masker.outside_placeholders(text, merged([*by_rules, *known]))

    def describe(self, names: Sequence[str]) -> str:
        return describe(self, names)

    def lookup(self, placeholder: str) -> Entry | None:
        return self.stores.vault.lookup(placeholder)

    def lookup_all(self, placeholders: Collection[str]) -> dict[str, Entry]:
        return self.stores.vault.lookup_all(placeholders)

    def entries_in(self, text: str) -> dict[str, Entry]:
        return self.lookup_all(written_placeholders(text))

    def show(self, written: str, words: bool = True, in_json: bool = False) -> str:
        """Text for the screen. Without `words`, only the values that are masked wherever they recur."""
        entries = self._shown_in(written, words)
        self.words.note_restored(entries.values())
        return substituted(written, entries, "decoded", in_json)

    def _shown_in(self, written: str, words: bool) -> dict[str, Entry]:
        return {name: one for name, one in self.entries_in(written).items() if words or not is_word(one)}

    def take_reply(self, written: str, is_shown: bool = True, words: bool = True) -> str:
        """A whole reply as the host gets it. It will go back to the model as it was written."""
        given = self.show(written, words, opens_json(written)) if is_shown else written
        self.history.remember_reply(given, written, self.policy)
        if is_shown:
            self.audit.restored(self._shown_in(written, words).values(), "screen")
        return given

    def take_call(self, call_id: str, call: WrittenCall, given: Any, by_name: bool = False) -> None:
        self.history.remember_call(call_id, call, given, by_name, self.policy)
