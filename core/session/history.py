"""Keeps a conversation's masked history the same bytes on every turn, and after a restart."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pii.core.mask.masker import KEYWORD, Block, Swap
from pii.core.policy import Policy
from pii.core.restore.arguments import strings
from pii.core.restore.text import substituted, written_placeholders
from pii.core.spans import Span
from pii.core.store.items import Key
from pii.core.store.stores import Stores

Value = TypeVar("Value")

# A forked conversation has a new id, and must not send back what we restored either.
_ANY_CONVERSATION = ""
# A model that has seen unmasked text may repeat it, which no other conversation may send unchecked.
_ANY_AFTER_A_PAUSE = "after a pause"
_SECRET_SETTINGS = ("always_mask", "always_mask_patterns")
_DEFAULT = Policy()
_QUOTING = re.compile(r"""[\s'"\\]+""")


@dataclass(frozen=True)
class Fact(Generic[Value]):
    """A kind of thing that is noted about a conversation, as JSON. It must hold no protected value."""

    name: str
    read: Callable[[Any], Value]


class Sent(NamedTuple):
    swaps: list[Swap] | None
    """None if it went out in a pause, and has not been searched since."""
    policy: str
    """The fingerprint of the policy that it follows."""


class WrittenCall(NamedTuple):
    name: str
    written: Any
    """The input as the model wrote it."""
    refusal: str = ""


class History:
    def __init__(self, stores: Stores, conversation_id: str, was_paused: bool = False) -> None:
        self._vault = stores.vault
        self._items = stores.conversations
        self.id = conversation_id
        self._shared = _ANY_AFTER_A_PAUSE if was_paused else _ANY_CONVERSATION

    def get(self, fact: Fact[Value], *key: str) -> Value | None:
        stored = self._items.get(("fact", self.id, fact.name, *key))
        return None if stored is None else fact.read(stored)

    def put(self, fact: Fact[Value], *key: str, value: Value) -> None:
        self._items.put({("fact", self.id, fact.name, *key): value})

    def frozen(self, blocks: Sequence[Block], recipient: str, policy: Policy) -> dict[Block, Sent]:
        """How blocks went to `recipient`, under any policy. Without one, how they were masked under this."""
        keys = (self._block_key(block, recipient, policy.fingerprint) for block in blocks if self.id)
        pairs = zip(blocks, self._items.get_all(keys), strict=False)
        found = {block: _sent(stored, policy) for block, stored in pairs if stored is not None}
        # A prompt hook knows no recipient. Nor did format 1, which had no label for keywords either.
        ways = [(policy, "")] if recipient else []
        if recipient and self.began_in_format_1():
            ways = [(then, lacked) for then in (policy, _DEFAULT) for lacked in ("", KEYWORD)]
        for then, lacked in ways:
            olds = {it: it._replace(label=it.label.removeprefix(lacked)) for it in blocks if it not in found}
            settled = self.frozen(list(olds.values()), "", then)
            taken = {block: settled[old] for block, old in olds.items() if old in settled}
            self.freeze(taken, recipient, policy)
            found |= taken
        return found

    def freeze(self, sent: Mapping[Block, Sent], recipient: str, policy: Policy) -> None:
        if self.id and sent:
            items: dict[Key, Any] = {
                self._block_key(block, recipient, it.policy): it._asdict() if recipient else it.swaps
                for block, it in sent.items()
            }
            self._items.put(items | {("sent under", self.id, recipient, policy.fingerprint): True})
            self.remember_policy(policy)

    def _block_key(self, block: Block, recipient: str, fingerprint: str) -> Key:
        scope = f"{recipient} {block.place}" if recipient else fingerprint
        return "block", self.id, scope, block.label + " id" * block.is_id, *block.echoes, block.text

    def remember_policy(self, policy: Policy) -> None:
        if self._items.get(key := ("policy", policy.fingerprint)) is None:
            hashed = {name: self._items.outline(list(getattr(policy, name))) for name in _SECRET_SETTINGS}
            self._items.put({key: asdict(policy) | hashed})

    def policy_then(self, fingerprint: str, now: Policy) -> Policy:
        """Of its always rules, only those that still hold. A setting that it lacked counts as it is now."""
        stored = self._items.get(("policy", fingerprint)) or asdict(_DEFAULT)
        for name in _SECRET_SETTINGS:
            stored[name] = [it for it in getattr(now, name) if self._items.outline(it) in stored[name]]
        known: dict[str, Any] = {
            name: tuple(it) if isinstance(it, list) else it
            for name, it in stored.items()
            if hasattr(now, name)
        }
        return replace(now, **known)

    def remember_findings(self, spans: Mapping[Block, list[Span]]) -> None:
        """In another place a block is masked afresh, perhaps without what gave its ordinary words away."""
        items = {self._findings_key(block): found for block, found in spans.items() if found}
        self._items.put(items, overwrite=False, for_good=True)

    def findings(self, blocks: Sequence[Block]) -> list[list[Span]]:
        stored = self._items.get_all(map(self._findings_key, blocks))
        return [list(map(Span._make, spans or ())) for spans in stored]

    def _findings_key(self, block: Block) -> Key:
        return "found", self.id, block.label, block.text

    def remember_categories(self, swaps: Iterable[Swap]) -> None:
        """A placeholder tells only the first category that its value was masked as. This notes the others."""
        others = (it for it in swaps if it.category.upper() not in it.placeholder)
        items: dict[Key, Any] = {("masked as", it.placeholder, it.category): True for it in others}
        if items:
            self._items.put(items, overwrite=False, for_good=True)

    def was_also_masked_as(self, placeholder: str, category: str) -> bool:
        return bool(self._items.get(("masked as", placeholder, category)))

    def remember_reply(self, shown: str, written: str, policy: Policy) -> None:
        """`shown` is what the host will replay, perhaps trimmed; `written` is what the model wrote."""
        owners = (self.id, _ANY_CONVERSATION) if shown != written else (self.id,)
        forms = {shown.strip(): written.strip(), shown: written}
        items: dict[Key, Any] = {
            ("reply", owner, key): text for owner in owners for key, text in forms.items()
        }
        self._items.put(items, overwrite=False)
        self._items.put(self._turn_marks(policy, shown.strip()))

    def _turn_marks(self, policy: Policy, *turns: str) -> dict[Key, Any]:
        owners = self.id, self._shared
        return {("turn", owner, turn): policy.fingerprint for owner in owners for turn in turns}

    def policies_new_to(self, recipient: str, turns: Iterable[str]) -> set[str]:
        """Those under which the model wrote these turns, and this conversation sent `recipient` nothing."""
        marks = {self._items.get(("turn", _ANY_CONVERSATION, turn.strip())) for turn in turns}
        policies = (it for it in marks if isinstance(it, str))
        return {it for it in policies if not self._items.get(("sent under", self.id, recipient, it))}

    def source_of(self, turn: str) -> Literal["here", "after a pause", "elsewhere", "unknown"]:
        """Where the model wrote a reply's text, or the call with this id."""
        if self._items.get(("turn", self.id, turn)):
            return "here"
        if self._items.get(("turn", _ANY_AFTER_A_PAUSE, turn)):
            return "after a pause"
        return "elsewhere" if self._items.get(("turn", _ANY_CONVERSATION, turn)) else "unknown"

    def remember_made(self, texts: Iterable[str], recipient: str) -> None:
        """Strings of a provider's own, such as a signature or the result of a tool that it ran."""
        owners = f"{self.id} {recipient}", self._shared
        self._items.put({("made", owner, text): True for text in texts for owner in owners})

    def was_made(self, text: str, recipient: str) -> bool:
        return any(
            self._items.get(("made", it, text)) for it in (f"{self.id} {recipient}", _ANY_CONVERSATION)
        )

    def reply_as_written(self, shown: str) -> str | None:
        written: str | None = self._items.get(("reply", self.id, shown))
        return self._items.get(("reply", _ANY_CONVERSATION, shown)) if written is None else written

    def remember_call(
        self, call_id: str, call: WrittenCall, given: Any, by_name: bool, policy: Policy
    ) -> None:
        """By id and input, since some providers reuse ids, and by id alone, since hosts tidy the input.

        `given` is the input as the host got it. `by_name` is for a format that replays no ids.
        """
        key, item = self._items.call_item(call.name, call.written, given, call.refusal)
        ids = (call_id, call.name) if by_name else (call_id,)
        ways = [way for one in ids for form in (call.written, given) for way in self._call_keys(one, form)]
        self._items.put(
            {
                **item,
                **dict.fromkeys([*ways, ("call", self.id, call_id)], key),
                **self._turn_marks(policy, *ids),
            }
        )

    def call_as_written(self, call_id: str, replayed: Any) -> WrittenCall | None:
        own, shared = self._call_keys(call_id, replayed)
        if not (key := self._items.get(own)):
            latest, key = self._items.get(("call", self.id, call_id)), self._items.get(shared)
            if (call := latest and self._items.get(("written", latest))) and self._is_tidied(replayed, call):
                self._items.put(dict.fromkeys((own, shared), key := latest))
        call = key and self._items.get(("written", key))
        return WrittenCall(call[0], call[1], call[3]) if call else None

    def _call_keys(self, call_id: str, arguments: Any) -> list[Key]:
        content = json.dumps([call_id, arguments], sort_keys=True)
        return [("call", owner, content) for owner in (self.id, _ANY_CONVERSATION)]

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

    def began_in_format_1(self) -> bool:
        """Only that format kept a list of each conversation's words."""
        return self._items.get(("words", self.id)) is not None


def _sent(stored: Any, policy: Policy) -> Sent:
    swaps, fingerprint = stored.values() if isinstance(stored, dict) else (stored, policy.fingerprint)
    return Sent(swaps and [Swap(*it) for it in swaps], fingerprint)
