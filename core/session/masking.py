"""Masks a request's blocks. What was sent before keeps its bytes, unless a stricter policy concerns it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pii.core.detect.overlaps import merged
from pii.core.mask.evidence import Evidence
from pii.core.mask.masker import Block, Swap, still_masked, swapped, without
from pii.core.restore.text import substituted
from pii.core.session.describing import with_answers
from pii.core.session.history import Fact, Sent
from pii.core.session.read_back import as_written
from pii.core.session.tightening import Tightening
from pii.core.spans import Span

if TYPE_CHECKING:
    from pii.core.session.session import Session

Calls = Mapping[Block, str]
"""For a block of a tool's result, the text of that call's arguments."""
Swaps = dict[Block, list[Swap]]

_QUOTED_AT_MOST = 20_000
_HEADERS = Fact[list[list[str]]]("headers", list)


@dataclass(repr=False)
class Masking:
    _session: "Session"

    def mask(self, blocks: Iterable[Block], calls: Calls) -> dict[Block, str]:
        session, wanted = self._session, list(dict.fromkeys(blocks))
        sent = session.history.frozen(wanted, session.recipient, session.policy)
        if session.starts_anew:
            sent = {block: it for block, it in sent.items() if it.policy == session.policy.fingerprint}
        session.masker.store_again({block: it.swaps for block, it in sent.items() if it.swaps})
        unseen = [block for block in wanted if block not in sent]
        session.new_places.update(block.place for block in unseen)
        if not session.paused:
            unsearched = [block for block in wanted if block not in sent or sent[block].swaps is None]
            sent |= self._search(unsearched, sent, calls)
        elif unseen:
            session.audit.sent_in_pause(unseen, calls)
            if session.recipient:
                session.note_unmasked()
                self._freeze(dict.fromkeys(unseen))
        masked = self._sent(self._tightened(sent, calls))
        return {it: masked[it] if it in masked else with_answers(session, it.text, it.place) for it in wanted}

    def once_and_for_all(self, text: str, encoding: str = "utf_8") -> str:
        """For text that may be fed in again, where placeholders would change what its words seem to be."""
        masked = self._session.mask_text(text, encoding)
        # Text that a pause or `pii!` let through unchanged was never checked.
        if masked != text:
            self._session.storage.finder.declare_clean(masked, self._session.policy)
        return masked

    def all_but(self, text: str, readable: Collection[str]) -> None:
        """Settles that a prompt will be sent with the `readable` values as they are."""
        swaps = self._afresh(list({Block(text), Block(text.strip())}), {}, readable)
        self._session.audit.masked(swaps, {})
        self._settle(swaps, bool(readable))

    def learn_from(self, prompt: str) -> None:
        """A host may quote it first, as for a title, where a lone name need not look like one."""
        self._session.words.learn(self._afresh([Block(prompt[:_QUOTED_AT_MOST].strip())], {}))

    def send_as_it_is(self, text: str) -> None:
        if not self._session.paused:
            self._settle({Block(form): [] for form in (text, text.strip())}, True)

    def tightening_since(self, fingerprint: str) -> Tightening:
        session = self._session
        before = session.history.policy_then(fingerprint, session.policy)
        return Tightening(before, session.policy, session.masker, session.resources.detectors)

    def has_tightened_since(self, turns: Iterable[str]) -> bool:
        """Whether turns that a fork or another provider takes over may repeat what is now masked."""
        policies = self._session.history.policies_new_to(self._session.recipient, turns)
        return any(map(self.tightening_since, policies - {self._session.policy.fingerprint}))

    def note_changed(self, places: Iterable[int]) -> None:
        if changed := set(places):
            self._session.changed_places |= changed
            # The former bytes would come back with the former policy.
            self._session.storage.recent.clear()

    def _search(self, blocks: list[Block], sent: Mapping[Block, Sent], calls: Calls) -> dict[Block, Sent]:
        """What went out in a pause stays as it went. Its values are still learned, to be masked elsewhere."""
        if not blocks:
            return {}
        session, found = self._session, self._afresh(blocks, calls)
        in_pause = {block: found.pop(block) for block in blocks if block in sent}
        session.words.learn(in_pause)
        session.audit.found_after_pause(in_pause, calls)
        session.audit.masked(found, calls, session.retells)
        now = {block: Sent(swaps, session.policy.fingerprint) for block, swaps in found.items()}
        now |= {block: Sent([], sent[block].policy) for block in in_pause}
        session.history.freeze(now, session.recipient, session.policy)
        return now

    def _tightened(self, sent: Mapping[Block, Sent], calls: Calls) -> Swaps:
        swaps = {block: it.swaps for block, it in sent.items() if it.swaps is not None}
        for fingerprint in {it.policy for it in sent.values()} - {self._session.policy.fingerprint}:
            if not (tightening := self.tightening_since(fingerprint)):
                continue
            blocks = [block for block in swaps if sent[block].policy == fingerprint]
            masked = {block: [swap.span for swap in swaps[block]] for block in blocks}
            changed = self._swaps(tightening.concerned(masked, self._by_source(blocks, calls)))
            self._session.audit.masked(changed, calls)
            swaps |= changed
            self._freeze({block: swaps[block] for block in blocks})
            self.note_changed(block.place for block in changed)
        return swaps

    def _settle(self, swaps: Swaps, releases: bool) -> None:
        if releases:
            self._session.note_unmasked()
        self._freeze(swaps)
        self._sent(swaps)

    def _freeze(self, swaps: Mapping[Block, list[Swap] | None]) -> None:
        session = self._session
        sent = {block: Sent(found, session.policy.fingerprint) for block, found in swaps.items()}
        session.history.freeze(sent, session.recipient, session.policy)

    def _afresh(self, blocks: Sequence[Block], calls: Calls, readable: Collection[str] = ()) -> Swaps:
        session, policy = self._session, self._session.policy
        spans = session.masker.find(blocks, policy, bool(session.id), self._by_source(blocks, calls))
        found = dict(zip(blocks, spans, strict=True))
        readable = {*readable, Path.home().name} if session.conversation.home_readable else readable
        for block, earlier in zip(blocks, session.history.findings(blocks), strict=True):
            if earlier:
                found[block] = merged([*found[block], *still_masked(earlier, block.text, policy)])
            if readable:
                found[block] = without(found[block], block.text, readable)
        return self._swaps(found)

    def _swaps(self, found: Mapping[Block, list[Span]]) -> Swaps:
        session = self._session
        issued = session.masker.swaps(list(found), list(found.values()), session.policy.masks("title"))
        session.history.remember_categories(swap for swaps in issued for swap in swaps)
        return as_written(session.history, dict(zip(found, issued, strict=True)))

    def _by_source(self, blocks: Sequence[Block], calls: Calls) -> dict[Block, list[Span]]:
        session, finder = self._session, self._session.storage.finder
        if not session.id:
            return {}
        folders = list(dict.fromkeys(filter(None, (session.conversation.cwd, session.conversation.root))))
        seen = session.history.get(_HEADERS) or []
        evidence = Evidence(folders, seen, lambda text: finder.detected([text], session.policy)[0])
        found = {
            block: evidence.find(block.text, substituted(call, session.entries_in(call), "decoded"))
            for block, call in ((block, calls.get(block, "")) for block in blocks)
        }
        if evidence.seen != seen:
            session.history.put(_HEADERS, value=evidence.seen)
        return found

    def _sent(self, swaps: Swaps) -> dict[Block, str]:
        session = self._session
        masked = {it: with_answers(session, swapped(it.text, found), it.place) for it, found in swaps.items()}
        session.words.learn(swaps)
        for block, text in masked.items() if session.id else ():
            session.remember(block, text, len(block.text) + len(text))
            session.live.masked.update((swap.sent_for(block.text), swap.category) for swap in swaps[block])
        return masked
