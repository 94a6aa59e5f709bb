"""Masks and restores text for one conversation, under the policy in force."""

import copy
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pii.core.describe.answer import describe, with_answers
from pii.core.detect.overlaps import merged
from pii.core.detect.text.meaning import meaning
from pii.core.errors import PiiError
from pii.core.mask.evidence import Evidence
from pii.core.mask.masker import RESTORED, Block, Masker, Swap, still_masked, swapped, without
from pii.core.placeholders import Entry
from pii.core.policy import Policy
from pii.core.policy.source import InForce, PolicySource
from pii.core.restore.text import opens_json, substituted, written_placeholders
from pii.core.session.audit import Audit, Masked
from pii.core.session.history import Fact, History, Sent, WrittenCall
from pii.core.session.ordinary_words import OrdinaryWords, is_word, word_swaps
from pii.core.session.read_back import as_written
from pii.core.session.resources import Resources, Storage
from pii.core.session.sources import Sources
from pii.core.session.tightening import Tightening
from pii.core.spans import Span
from pii.core.store.conversations import Conversation
from pii.core.store.log import Event
from pii.core.store.stores import Stores
from pii.core.system.crashes import explain
from pii.core.system.git import root_of

LONGEST_PAUSE_MINUTES = 240
_WORDS_IN_TEXT = Fact[tuple[str, ...]]("words", tuple)
_DESCRIBED = Fact("described", str)
_HEADERS = Fact[list[list[str]]]("headers", list)
_State = TypeVar("_State")


@dataclass(repr=False)
class Live:
    """What is only in memory. The next request rebuilds it, and without it pii is stricter, never looser."""

    blocked_by: str = ""
    """Why the last request was refused, until one goes through."""
    masked: dict[str, str] = field(default_factory=dict)
    """The category of each placeholder sent so far."""
    _kept: dict[type, Any] = field(default_factory=dict)

    @contextmanager
    def noting_refusal(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.blocked_by = explain(error)
            raise
        self.blocked_by = ""

    def of(self, kind: type[_State]) -> _State:
        """An adapter's own state."""
        state: _State = self._kept.setdefault(kind, kind())
        return state


@dataclass(eq=False, repr=False)
class Session:
    """Good for one request or event, through which it holds one policy. `resources` is for core alone."""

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
        """For the commands and pages that show what is stored."""
        return self.storage.stores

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

    @property
    def audit(self) -> Audit:
        return Audit(self.stores, self.host, self.id, self.project, self.live.of(Sources), self.policy.log)

    def masked_values(self, limit: int = 50, everywhere: bool = False) -> list[Masked]:
        """Newest first, with their real text: for the user alone."""
        return self.audit.masked_values(limit, everywhere)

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
            for derived in ("policy", "history"):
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

    def by_rules(self) -> "Session":
        """The same conversation without the tagger, for text that it has read or that no model gets."""
        other = copy.copy(self)
        other.policy = replace(self.policy, detector="rules")
        return other

    def recall(self, key: Hashable) -> Any:
        """What was remembered lately under this policy, such as a block's masked text; or None."""
        return self.storage.recent.get((self.id, self.recipient, self.policy.fingerprint, key))

    def remember(self, key: Hashable, result: Any, characters: int) -> None:
        self.storage.recent.put((self.id, self.recipient, self.policy.fingerprint, key), result, characters)

    def mask(self, blocks: Iterable[Block], calls: Mapping[Block, str] = {}) -> dict[Block, str]:
        """For a block of a tool's result, `calls` has the text of that call's arguments."""
        wanted = list(dict.fromkeys(blocks))
        sent = self.history.frozen(wanted, self.recipient, self.policy)
        if self.starts_anew:
            sent = {block: it for block, it in sent.items() if it.policy == self.policy.fingerprint}
        self.masker.store_again({block: it.swaps for block, it in sent.items() if it.swaps})
        self.new_places.update(block.place for block in wanted if block not in sent)
        if not self.paused:
            sent |= self._search(
                [it for it in wanted if it not in sent or sent[it].swaps is None], sent, calls
            )
        elif unseen := [block for block in wanted if block not in sent]:
            self.audit.sent_in_pause(unseen, calls)
            if self.recipient:
                self.note_unmasked()
                self._freeze(dict.fromkeys(unseen))
        return {block: block.text for block in wanted} | self._sent(self._tightened(sent, calls))

    def _search(
        self, blocks: list[Block], sent: Mapping[Block, Sent], calls: Mapping[Block, str]
    ) -> dict[Block, Sent]:
        """What went out in a pause stays as it went. Its values are still learned, to be masked elsewhere."""
        found = self._mask_afresh(blocks, calls=calls) if blocks else {}
        self._learn_words({block: swaps for block, swaps in found.items() if block in sent})
        now = {block: Sent(swaps, self.policy.fingerprint) for block, swaps in found.items()}
        now |= {block: Sent([], sent[block].policy) for block in blocks if block in sent}
        self.history.freeze(now, self.recipient, self.policy)
        return now

    def _tightened(self, sent: Mapping[Block, Sent], calls: Mapping[Block, str]) -> dict[Block, list[Swap]]:
        swaps = {block: it.swaps for block, it in sent.items() if it.swaps is not None}
        for fingerprint in {it.policy for it in sent.values()} - {self.policy.fingerprint}:
            if not (tightening := self.tightening_since(fingerprint)):
                continue
            blocks = [block for block in swaps if sent[block].policy == fingerprint]
            masked = {block: [swap.span for swap in swaps[block]] for block in blocks}
            changed = tightening.concerned(masked, self._by_source(blocks, calls))
            swaps |= self._swaps(changed, calls)
            self._freeze({block: swaps[block] for block in blocks})
            self.note_changed(block.place for block in changed)
        return swaps

    def tightening_since(self, fingerprint: str) -> Tightening:
        before = self.history.policy_then(fingerprint, self.policy)
        return Tightening(before, self.policy, self.masker, self.resources.detectors)

    def _freeze(self, swaps: Mapping[Block, list[Swap] | None]) -> None:
        sent = {block: Sent(found, self.policy.fingerprint) for block, found in swaps.items()}
        self.history.freeze(sent, self.recipient, self.policy)

    def note_changed(self, places: Iterable[int]) -> None:
        if changed := set(places):
            self.changed_places |= changed
            # The former bytes would come back with the former policy.
            self.storage.recent.clear()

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

    def mask_text(self, text: str, encoding: str = "utf_8") -> str:
        block = Block(text, encoding=encoding)
        return self.mask([block])[block]

    def mask_once_and_for_all(self, text: str, encoding: str = "utf_8") -> str:
        """For text that may be fed in again, where placeholders would change what its words seem to be."""
        masked = self.mask_text(text, encoding)
        # Text that a pause or `pii!` let through unchanged was never checked.
        if masked != text:
            self.storage.finder.declare_clean(masked, self.policy)
        return masked

    def mask_except(self, text: str, readable: Collection[str]) -> None:
        """Settles that a prompt will be sent with the `readable` values as they are."""
        self._settle(self._mask_afresh(list({Block(text), Block(text.strip())}), readable), bool(readable))

    def send_as_it_is(self, text: str) -> None:
        if not self.paused:
            self._settle({Block(form): [] for form in (text, text.strip())}, True)

    def _settle(self, swaps: dict[Block, list[Swap]], releases: bool) -> None:
        if releases:
            self.note_unmasked()
        self._freeze(swaps)
        self._sent(swaps)

    def _mask_afresh(
        self, blocks: Sequence[Block], readable: Collection[str] = (), calls: Mapping[Block, str] = {}
    ) -> dict[Block, list[Swap]]:
        by_source = self._by_source(blocks, calls)
        found = self.masker.find(blocks, self.policy, bool(self.id), by_source)
        readable = {*readable, Path.home().name} if self.conversation.home_readable else readable
        for index, earlier in enumerate(self.history.findings(blocks)):
            text = blocks[index].text
            spans = (
                merged([*found[index], *still_masked(earlier, text, self.policy)])
                if earlier
                else found[index]
            )
            found[index] = without(spans, text, readable) if readable else spans
        return self._swaps(dict(zip(blocks, found, strict=True)), calls)

    def _swaps(
        self, found: Mapping[Block, list[Span]], calls: Mapping[Block, str]
    ) -> dict[Block, list[Swap]]:
        issued = self.masker.swaps(list(found), list(found.values()), self.policy.masks("title"))
        swaps = as_written(self.history, dict(zip(found, issued, strict=True)))
        self.audit.masked(swaps, calls)
        return swaps

    def _by_source(self, blocks: Sequence[Block], calls: Mapping[Block, str]) -> dict[Block, list[Span]]:
        if not self.id:
            return {}
        folders = list(dict.fromkeys(filter(None, (self.conversation.cwd, self.conversation.root))))
        seen = self.history.get(_HEADERS) or []
        evidence = Evidence(folders, seen, lambda text: self.storage.finder.detected([text], self.policy)[0])
        found = {
            block: evidence.find(block.text, substituted(call, self.entries_in(call), "decoded"))
            for block, call in ((block, calls.get(block, "")) for block in blocks)
        }
        if evidence.seen != seen:
            self.history.put(_HEADERS, value=evidence.seen)
        return found

    def _sent(self, swaps: dict[Block, list[Swap]]) -> dict[Block, str]:
        masked = {block: self._answered(swapped(block.text, found)) for block, found in swaps.items()}
        self._learn_words(swaps)
        for block, text in masked.items() if self.id else ():
            self.remember(block, text, len(block.text) + len(text))
            self.live.masked.update((swap.placeholder, swap.category) for swap in swaps[block])
        return masked

    def _learn_words(self, swaps: Mapping[Block, list[Swap]]) -> None:
        if self.id and swaps:
            words = {block: word_swaps(block.text, found) for block, found in swaps.items()}
            self._words.add(
                (form, swap.placeholder)
                for block, found in words.items()
                for swap in found
                for form in (block.text[swap.start : swap.end], meaning(block.text, swap.start, swap.end))
            )
            self.history.remember_findings(
                {block: [one.span for one in found if one.rule != RESTORED] for block, found in words.items()}
            )

    def detect(self, texts: Sequence[str], policy: Policy | None = None) -> list[list[Span]]:
        """By the detectors alone. Nothing is stored."""
        return self.resources.detectors.find(texts, policy or self.policy)

    def preview(self, text: str, policy: Policy | None = None) -> list[Span]:
        """What masking would find. Nothing is stored."""
        return self._with_known(text, self.detect([text], policy)[0], self.project)

    def find(self, text: str) -> list[Span]:
        """Like `preview`, but with no model and no weak value. With `lookup`, it is what the guard needs."""
        return self._with_known(text, self.resources.detectors.find_by_rules(text, self.policy), None)

    def _with_known(self, text: str, spans: list[Span], project: Path | None) -> list[Span]:
        known = self.storage.finder.known([text], self.policy, project)[0]
        return self.masker.outside_placeholders(text, merged([*spans, *known]))

    def describe(self, names: Sequence[str]) -> str:
        return describe(names, self.stores, self.project, tuple(self.storage.by_model))

    def _answered(self, masked: str) -> str:
        def first_answer(names: list[str]) -> str:
            if (answer := self.history.get(_DESCRIBED, *names)) is None:
                self.history.put(_DESCRIBED, *names, value=(answer := self.describe(names)))
            return answer

        return with_answers(masked, first_answer) if self.id else masked

    def lookup(self, placeholder: str) -> Entry | None:
        return self.stores.vault.lookup(placeholder)

    def entries_in(self, text: str) -> dict[str, Entry]:
        return self.stores.vault.lookup_all(written_placeholders(text))

    def show(self, written: str, words: bool = True, in_json: bool = False) -> str:
        """Text for the screen. Without `words`, only the values that are masked wherever they recur."""
        entries = self._shown_in(written, words)
        self.note_words(entries.values())
        return substituted(written, entries, "decoded", in_json)

    def _shown_in(self, written: str, words: bool) -> dict[str, Entry]:
        return {name: one for name, one in self.entries_in(written).items() if words or not is_word(one)}

    def take_reply(self, written: str, is_shown: bool = True, words: bool = True) -> str:
        """A whole reply as the host gets it. It will go back to the model as it was written."""
        given = self.show(written, words, opens_json(written)) if is_shown else written
        self.history.remember_reply(given, written)
        entries = self._shown_in(written, words).values() if is_shown else ()
        self.log(Event("restore", entry.category, "screen", 1, entry.placeholder) for entry in entries)
        return given

    def take_call(self, call_id: str, call: WrittenCall, given: Any, by_name: bool = False) -> None:
        self.history.remember_call(call_id, call, given, by_name)

    def note_words(self, restored: Iterable[Entry]) -> None:
        """Not the user's name, which is found again in each home path."""
        words = [one for one in restored if self.id and is_word(one) and one.decoded != Path.home().name]
        self._words.add((form, one.placeholder) for one in words for form in (one.exact, one.decoded))

    @property
    def _words(self) -> OrdinaryWords:
        return OrdinaryWords(self.stores, self.id, (self.conversation.cwd, self.conversation.root))

    def words_in(self, text: str, is_final: bool = True) -> tuple[str, ...] | None:
        """The ordinary words that a text may repeat, once it has lost the field or call that gave them away.

        The first answer that `is_final` stays, so that a word learned later does not change the text.
        """
        key = self.id, "words", text
        words: tuple[str, ...] | None = self.storage.recent.get(key)
        if words is None and (words := self.history.get(_WORDS_IN_TEXT, text)) is None:
            if not is_final:
                return None
            words = self._words.held_by(text)
            self.history.put(_WORDS_IN_TEXT, text, value=words)
        self.storage.recent.put(key, words, len(text))
        return words

    def log(self, events: Iterable[Event]) -> None:
        self.audit.count(events)
