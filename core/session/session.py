"""Masks and restores text for one conversation, under the policy in force."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pii.core.detect.overlaps import merged
from pii.core.detect.vocabulary import is_distinctive
from pii.core.mask.masker import Block, Swap, swapped, without
from pii.core.placeholders import Entry
from pii.core.policy import Policy
from pii.core.policy.source import InForce, PolicySource
from pii.core.restore.text import opens_json, substituted, written_placeholders
from pii.core.session.audit import mask_events
from pii.core.session.conversation import Conversation
from pii.core.session.history import History
from pii.core.session.resources import Resources, Storage
from pii.core.spans import Span
from pii.core.store.log import Event


class Session:
    def __init__(self, conversation: Conversation, resources: Resources, policies: PolicySource) -> None:
        self.conversation = conversation
        self.resources = resources
        self.policies = policies

    @property
    def in_force(self) -> InForce:
        return self.policies.current(self.conversation.root, self.conversation.cwd)

    @cached_property
    def policy(self) -> Policy:
        policy = self.in_force.policy
        corrections = self.resources.storage(policy).stores.corrections
        never, always = corrections.values("never"), corrections.values("always")
        if never or always:
            policy = replace(
                policy, never_mask=policy.never_mask + never, always_mask=policy.always_mask + always
            )
        return replace(policy, detector="rules") if self.conversation.rules_only else policy

    @cached_property
    def storage(self) -> Storage:
        return self.resources.storage(self.policy)

    @cached_property
    def history(self) -> History:
        return History(self.storage.stores, self.conversation.id, self.policy)

    def wait_for_models(self, seconds: float = float("inf")) -> bool:
        if self.policy.detector == "rules":
            return True
        ready = self.resources.models.wait(lambda: not self.conversation.rules_only, seconds)
        if self.conversation.rules_only:
            del self.policy
            self.__dict__.pop("history", None)
        return ready

    def recall(self, block: Block) -> str | None:
        """The masked text, if this conversation sent the block lately."""
        masked: str | None = self.storage.recent.get((self.conversation.id, self.policy.fingerprint, block))
        return masked

    def mask(self, blocks: Iterable[Block]) -> dict[Block, str]:
        wanted = list(dict.fromkeys(blocks))
        swaps = self.history.frozen(wanted)
        unseen = [block for block in wanted if block not in swaps]
        if self.conversation.paused:
            return {block: block.text for block in unseen} | self._sent(swaps)
        if unseen:
            swaps |= self._mask_afresh(unseen)
        return self._sent(swaps)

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

    def mask_except(self, text: str, readable: Collection[str] | None) -> None:
        """Settles how a prompt will be sent: with the `readable` values as they are, or all of it."""
        blocks = list({Block(text), Block(text.strip())})
        if readable is None:
            self.history.freeze(swaps := {block: list[Swap]() for block in blocks})
            self.log([Event("release", rule="typed-prompt")])
        else:
            swaps = self._mask_afresh(blocks, readable)
        self._sent(swaps)

    def _mask_afresh(
        self, blocks: Sequence[Block], readable: Collection[str] = ()
    ) -> dict[Block, list[Swap]]:
        self.wait_for_models()
        found = self.storage.masker.find(blocks, self.policy)
        if self.conversation.home_readable:
            readable = {*readable, Path.home().name}
        if readable:
            found = [without(spans, block.text, readable) for block, spans in zip(blocks, found, strict=True)]
        swaps = dict(zip(blocks, self.storage.masker.swaps(blocks, found), strict=True))
        if self.conversation.id:
            self.history.remember_words(_ordinary_words(swaps), str(self.conversation.cwd))
        self.history.freeze(swaps)
        self.log(mask_events(swap for some in swaps.values() for swap in some))
        return swaps

    def _sent(self, swaps: dict[Block, list[Swap]]) -> dict[Block, str]:
        masked = {block: swapped(block.text, found) for block, found in swaps.items()}
        if self.conversation.id:
            for block, text in masked.items():
                key = self.conversation.id, self.policy.fingerprint, block
                self.storage.recent.put(key, text, len(block.text) + len(text))
                self.conversation.masked.update((swap.placeholder, swap.category) for swap in swaps[block])
        return masked

    def preview(self, text: str, policy: Policy | None = None) -> list[Span]:
        """What masking would find. Nothing is stored."""
        self.wait_for_models()
        return self._with_known(text, self.resources.detectors.find([text], policy or self.policy)[0])

    def find(self, text: str) -> list[Span]:
        """Like `preview`, but quick, since it runs no model. With `lookup`, it is what the guard needs."""
        return self._with_known(text, self.resources.detectors.find_by_rules(text, self.policy))

    def _with_known(self, text: str, spans: list[Span]) -> list[Span]:
        known = self.storage.finder.known([text], self.policy)[0]
        return self.storage.masker.outside_placeholders(text, merged([*spans, *known]))

    def lookup(self, placeholder: str) -> Entry | None:
        return self.storage.stores.vault.lookup(placeholder)

    def entries_in(self, text: str) -> dict[str, Entry]:
        return self.storage.stores.vault.lookup_all(written_placeholders(text))

    def show(self, written: str, words: bool = True, in_json: bool = False) -> str:
        """Text for the screen. Without `words`, only the values that are masked wherever they recur."""
        entries = self._shown_in(written, words)
        self.note_words(entries.values())
        return substituted(written, entries, "decoded", in_json)

    def show_reply(self, written: str, words: bool = True) -> str:
        """Like `show`, for a whole reply that the host will store and send back."""
        shown = self.show(written, words, opens_json(written))
        if not self.conversation.paused:
            self.history.remember_reply(shown, written)
        entries = self._shown_in(written, words).values()
        self.log(Event("restore", entry.category, "screen", 1, entry.placeholder) for entry in entries)
        return shown

    def note_words(self, restored: Iterable[Entry]) -> None:
        """Not the user's name, which is found again in each home path."""
        words = {one.placeholder for one in restored if _is_word(one) and one.decoded != Path.home().name}
        if words and self.conversation.id:
            self.history.remember_words(words, str(self.conversation.cwd))

    def words(self) -> tuple[str, ...]:
        """What a text may repeat once it has lost the field or the call that showed a word to be a value."""
        return tuple(self.history.words(str(self.conversation.cwd)))

    def words_in(self, text: str) -> tuple[str, ...]:
        """Those of `words` that the text held when it was first sent. A later one must not change it."""
        key = self.conversation.id, "words", text
        if (words := self.storage.recent.get(key)) is not None:
            return tuple(words)
        if (words := self.history.get("words", text)) is None:
            words = held_in(text, self.storage.stores.vault.lookup_all(self.words()))
            if self.conversation.paused:
                return words
            self.history.put("words", text, value=words)
        self.storage.recent.put(key, words, len(text))
        return tuple(words)

    def _shown_in(self, written: str, words: bool) -> dict[str, Entry]:
        return {
            name: entry for name, entry in self.entries_in(written).items() if words or not _is_word(entry)
        }

    def log(self, events: Iterable[Event]) -> None:
        self.resources.log(self.conversation.host, events, self.policy)


def held_in(text: str, entries: Mapping[str, Entry]) -> tuple[str, ...]:
    return tuple(sorted(name for name, one in entries.items() if one.exact in text or one.decoded in text))


def _is_word(entry: Entry) -> bool:
    return not is_distinctive(entry.decoded, entry.category)


def _ordinary_words(swaps: dict[Block, list[Swap]]) -> set[str]:
    """Not the user's name in a home path, which is found again wherever it stands."""
    return {
        swap.placeholder
        for block, found in swaps.items()
        for swap in found
        if not is_distinctive(block.text[swap.start : swap.end], swap.category)
        and not block.text.endswith(("/home/", "/Users/"), 0, swap.start)
    }
