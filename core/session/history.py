"""Keeps a conversation's masked history the same bytes on every turn, and after a restart."""

import json
import threading
from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from pii.core.mask.masker import Block, Swap
from pii.core.policy import Policy
from pii.core.store.cache import Key
from pii.core.store.stores import Stores

_WORDS_LOCK = threading.Lock()


class WrittenCall(NamedTuple):
    name: str
    written: Any
    """The input as the model wrote it."""
    given: Any
    """The input as the host got it."""
    refusal: str = ""


class History:
    def __init__(self, stores: Stores, conversation_id: str, policy: Policy) -> None:
        self._stores = stores
        self._id = conversation_id
        self._policy = policy

    def frozen(self, blocks: Sequence[Block]) -> dict[Block, list[Swap]]:
        """The swaps of blocks sent before, if all their values are still in the vault."""
        stored = self._stores.cache.get_all(map(self._block_key, blocks)) if self._id else ()
        found = {
            block: list(map(Swap._make, swaps))
            for block, swaps in zip(blocks, stored, strict=False)
            if swaps is not None
        }
        live = self._stores.vault.lookup_all({swap.placeholder for swaps in found.values() for swap in swaps})
        return {block: swaps for block, swaps in found.items() if all(s.placeholder in live for s in swaps)}

    def freeze(self, swaps: dict[Block, list[Swap]]) -> None:
        if self._id:
            self._stores.cache.put({self._block_key(block): found for block, found in swaps.items()})

    def remember_reply(self, shown: str, written: str) -> None:
        """`shown` is what the host will replay, perhaps trimmed; `written` is what the model wrote."""
        # A forked conversation has a new id, and must not send back what we restored either.
        owners = (self._id, "") if shown != written else (self._id,)
        forms = {shown.strip(): written.strip(), shown: written}
        items: dict[Key, Any] = {
            ("reply", owner, key): text for owner in owners for key, text in forms.items()
        }
        self._stores.cache.put(items, overwrite=False)

    def reply_as_written(self, shown: str) -> str | None:
        for owner in (self._id, ""):
            if (written := self._stores.cache.get(("reply", owner, shown))) is not None:
                return str(written)
        return None

    def remember_call(self, call_id: str, call: WrittenCall) -> None:
        """By id and input, since some providers reuse ids, and by id alone, since hosts tidy the input."""
        self.remember_inputs(call_id, call, call.written, call.given)
        self._stores.cache.put({("call", self._id, call_id): call})

    def remember_inputs(self, call_id: str, call: WrittenCall, *inputs: Any) -> None:
        """A format that replays no ids has the tool's name for one."""
        self._stores.cache.put({key: call for one in inputs for key in self._call_keys(call_id, one)})

    def call_as_written(self, call_id: str, replayed: Any) -> WrittenCall | None:
        own, shared = self._call_keys(call_id, replayed)
        if stored := self._stores.cache.get(own):
            return WrittenCall(*stored)
        latest, forked = self._stores.cache.get_all([("call", self._id, call_id), shared])
        call = WrittenCall(*latest) if latest else None
        if call and (replayed == call.written or _is_tidied(replayed, call.given)):
            self.remember_inputs(call_id, call, replayed)
            return call
        return WrittenCall(*forked) if forked else None

    def _call_keys(self, call_id: str, arguments: Any) -> list[Key]:
        content = json.dumps([call_id, arguments], sort_keys=True)
        return [("call", owner, content) for owner in (self._id, "")]

    def remember_words(self, placeholders: Set[str], folder: str) -> None:
        with _WORDS_LOCK:
            for key in (("words", self._id), ("words in", folder)):
                known = self._stores.cache.get(key)
                if known is None or not placeholders <= set(known):
                    self._stores.cache.put({key: sorted(placeholders | set(known or ()))})

    def words(self, folder: str) -> list[str]:
        """The placeholders of the ordinary words, such as `Will`, that this conversation masked or restored.

        One that has sent nothing yet may be a fork of any other in its folder, so it takes over theirs.
        """
        if (words := self._stores.cache.get(("words", self._id))) is None:
            words = self._stores.cache.get(("words in", folder)) or ()
            self.remember_words(set(words), folder)
        return list(words)

    def get(self, *key: str) -> Any:
        """A fact about this conversation that must outlive a restart."""
        return self._stores.cache.get(("fact", self._id, *key))

    def put(self, *key: str, value: object) -> None:
        self._stores.cache.put({("fact", self._id, *key): value})

    def _block_key(self, block: Block) -> Key:
        return "block", self._id, self._policy.fingerprint, block.label, *block.echoes, block.text


def _is_tidied(replayed: Any, given: Any) -> bool:
    """Some providers reuse ids, and a user can edit a call. Tidying only adds defaults and drops text."""
    if isinstance(replayed, dict) and isinstance(given, dict):
        shared = replayed.keys() & given.keys()
        return bool(shared or not given) and all(_is_tidied(replayed[key], given[key]) for key in shared)
    if isinstance(replayed, list) and isinstance(given, list):
        return len(replayed) == len(given) and all(map(_is_tidied, replayed, given))
    if isinstance(replayed, str) and isinstance(given, str):
        return replayed == given or "".join(replayed.split()) in "".join(given.split())
    return True
