"""Keeps a conversation's masked history the same bytes on every turn, and after a restart."""

import json
import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from pii.core.mask.masker import Block, Swap
from pii.core.restore.arguments import strings
from pii.core.restore.text import substituted, written_placeholders
from pii.core.spans import Span
from pii.core.store.items import Key
from pii.core.store.stores import Stores

Value = TypeVar("Value")

# A forked conversation has a new id, and must not send back what we restored either.
_ANY_CONVERSATION = ""
_QUOTING = re.compile(r"""[\s'"\\]+""")


@dataclass(frozen=True)
class Fact(Generic[Value]):
    """A kind of thing that is noted about a conversation, as JSON. It must hold no protected value."""

    name: str
    read: Callable[[Any], Value]


class WrittenCall(NamedTuple):
    name: str
    written: Any
    """The input as the model wrote it."""
    refusal: str = ""


class History:
    def __init__(self, stores: Stores, conversation_id: str, folder: str = "") -> None:
        self._vault = stores.vault
        self._items = stores.conversations
        self._id = conversation_id
        self._folder = folder
        self._is_fork = False

    def get(self, fact: Fact[Value], *key: str) -> Value | None:
        stored = self._items.get(("fact", self._id, fact.name, *key))
        return None if stored is None else fact.read(stored)

    def put(self, fact: Fact[Value], *key: str, value: Value) -> None:
        self._items.put({("fact", self._id, fact.name, *key): value})

    def frozen(self, blocks: Sequence[Block], fingerprint: str) -> dict[Block, list[Swap]]:
        """The swaps of the blocks that were sent before, under a policy that masks alike."""
        stored = self._items.get_all(self._block_key(block, fingerprint) for block in blocks if self._id)
        pairs = zip(blocks, stored, strict=False)
        return {block: [Swap(*it) for it in swaps] for block, swaps in pairs if swaps is not None}

    def freeze(self, swaps: Mapping[Block, list[Swap]], fingerprint: str) -> None:
        if self._id:
            self._items.put({self._block_key(block, fingerprint): found for block, found in swaps.items()})

    def _block_key(self, block: Block, fingerprint: str) -> Key:
        return "block", self._id, fingerprint, block.label + " id" * block.is_id, *block.echoes, block.text

    def remember_findings(self, spans: Mapping[Block, list[Span]]) -> None:
        """After a change of policy a block is masked afresh, perhaps by detectors that find less."""
        items = {self._findings_key(block): found for block, found in spans.items() if found}
        self._items.put(items, overwrite=False, for_good=True)

    def findings(self, blocks: Sequence[Block]) -> list[list[Span]]:
        stored = self._items.get_all(map(self._findings_key, blocks))
        return [list(map(Span._make, spans or ())) for spans in stored]

    def _findings_key(self, block: Block) -> Key:
        return "found", self._id, block.label, block.text

    def remember_reply(self, shown: str, written: str) -> None:
        """`shown` is what the host will replay, perhaps trimmed; `written` is what the model wrote."""
        owners = (self._id, _ANY_CONVERSATION) if shown != written else (self._id,)
        forms = {shown.strip(): written.strip(), shown: written}
        items: dict[Key, Any] = {
            ("reply", owner, key): text for owner in owners for key, text in forms.items()
        }
        self._items.put(items, overwrite=False)

    def reply_as_written(self, shown: str) -> str | None:
        written: str | None = self._items.get(("reply", self._id, shown))
        return self._inherited(("reply", _ANY_CONVERSATION, shown)) if written is None else written

    def _inherited(self, key: Key) -> str | None:
        """From the conversation that this one was forked from, whose words it then takes over."""
        stored: str | None = self._items.get(key)
        if stored is not None and not self._is_fork:
            self._is_fork = True
            self.words()
        return stored

    def remember_call(self, call_id: str, call: WrittenCall, given: Any, by_name: bool = False) -> None:
        """By id and input, since some providers reuse ids, and by id alone, since hosts tidy the input.

        `given` is the input as the host got it. `by_name` is for a format that replays no ids.
        """
        key, item = self._items.call_item(call.name, call.written, given, call.refusal)
        ids = (call_id, call.name) if by_name else (call_id,)
        ways = [way for one in ids for form in (call.written, given) for way in self._call_keys(one, form)]
        self._items.put({**item, **dict.fromkeys([*ways, ("call", self._id, call_id)], key)})

    def call_as_written(self, call_id: str, replayed: Any) -> WrittenCall | None:
        own, shared = self._call_keys(call_id, replayed)
        if not (key := self._items.get(own)):
            latest, key = self._items.get(("call", self._id, call_id)), self._inherited(shared)
            if (call := latest and self._items.get(("written", latest))) and self._is_tidied(replayed, call):
                self._items.put(dict.fromkeys((own, shared), key := latest))
        call = key and self._items.get(("written", key))
        return WrittenCall(call[0], call[1], call[3]) if call else None

    def _call_keys(self, call_id: str, arguments: Any) -> list[Key]:
        content = json.dumps([call_id, arguments], sort_keys=True)
        return [("call", owner, content) for owner in (self._id, _ANY_CONVERSATION)]

    def _is_tidied(self, replayed: Any, call: list[Any]) -> bool:
        """Some providers reuse ids, and a user can edit a call. Tidying only adds defaults and drops text."""
        _, written, given_outline, _ = call
        text = "\0".join(strings(written))
        entries = self._vault.lookup_all(written_placeholders(text))
        restored = _QUOTING.sub("", substituted(text, entries, "decoded"))

        def fits(node: Any, given: Any) -> bool:
            if isinstance(node, dict) and isinstance(given, dict):
                keys = {key: hashed for key in node if (hashed := self._items.outline(key)) in given}
                return bool(keys or not given) and all(fits(node[key], given[keys[key]]) for key in keys)
            if isinstance(node, list) and isinstance(given, list):
                return len(node) == len(given) and all(map(fits, node, given))
            if isinstance(node, str) and isinstance(given, str):
                return self._items.outline(node) == given or _QUOTING.sub("", node) in restored
            return True

        return replayed == written or fits(replayed, given_outline)

    def remember_words(self, placeholders: Set[str]) -> None:
        with self._items.database.transaction():
            for key in (("words", self._id), ("words in", self._folder)):
                known = self._items.get(key)
                if known is None or not placeholders <= set(known):
                    self._items.put({key: sorted(placeholders | set(known or ()))}, for_good=True)

    def words(self) -> list[str]:
        """The placeholders of the ordinary words, such as `Will`, that this conversation masked or restored.

        One that has sent nothing yet may be a fork of any other in its folder, so it takes over theirs.
        """
        if (words := self._items.get(("words", self._id))) is None:
            words = self._items.get(("words in", self._folder)) or ()
            self.remember_words(set(words))
        return list(words)
