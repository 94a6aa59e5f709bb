"""One pass over a request, which swaps each string that is masked already and lists those that are not."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pii.core.events import Exchange
from pii.core.mask.masker import KEYWORD, LONGEST_LABELLED, Block
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.arguments import strings
from pii.core.session.attachments import Attachment, is_data_url, is_encoded_media, mask_attachment, withheld
from pii.service.gateway.wire.model_turns import ModelTurns

_HEX_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32,}+"
# In a URL's login or query, such as a git remote's, the same form is a token.
_OPAQUE_ID = re.compile(rf'((?<![=0-9a-f])(?<!//)(?:{_HEX_ID})(?!@)|(?<=_ms":)\d+)')
# The user's name is in nearly every path, and may be a word.
_OUTSIDE_HOME_PATH = re.compile(rf"(?<!/home/)(?<!(?i:/Users/))(?<!(?i:\\Users\\\\)){PLACEHOLDER.pattern}")
_ID_NAME = re.compile(r"(?i)(?:\b|_)(?:id|state)$|session|request|trace")


class Origin(NamedTuple):
    """Where a text comes from."""

    echoes: tuple[str, ...] = ()
    """Placeholders whose values it may repeat, such as those that went into its call."""
    calls: tuple[Any, ...] = ()
    """The arguments of the calls that it may be the result of."""

    def __or__(self, other: "Origin") -> "Origin":
        return Origin(tuple(sorted({*self.echoes, *other.echoes})), self.calls + other.calls)


NO_CALL = Origin()


class Walk:
    def __init__(self, exchange: Exchange) -> None:
        self.session = exchange.session
        self.place = -1
        """The number of the message that it is in."""
        self.from_provider = False
        """Whether it is in a part that the provider may have made."""
        self._exchange = exchange
        self._turns = ModelTurns(self.session)
        self._released = {one.placeholder: one.decoded for one in exchange.released if one.placeholder}
        self._masked: dict[Block, str] = {}
        self._missing: list[Block] = []
        self._attachments: dict[tuple[int, str], Attachment | None] = {}
        self._origins: dict[str, Origin] = {}
        self._calls: dict[Block, str] = {}
        self._refusals: dict[str, str] = {}
        self._trusted_calls: set[str] = set()
        self._is_first_pass = True
        self._lacks_words = False

    def until_masked(self, one_pass: Callable[[], Any]) -> Any:
        """A repeated request takes one pass. New strings are masked together, and then it takes another."""
        while True:
            result = one_pass()
            if not self._missing and not self._lacks_words and not self._turns.has_news:
                self._turns.save()
                return result
            self._turns.before_masking(self._missing)
            self._masked |= self.session.mask(self._missing, self._calls)
            masked = [block.place for block in self._missing if self._masked[block] != block.text]
            self._turns.after_masking(masked + [key[0] for key, it in self._attachments.items() if it])
            self._missing.clear()
            self._is_first_pass = self._lacks_words = False

    def _words_in(self, text: str) -> tuple[str, ...]:
        """Waits for the rest of the request, which can be all that is left to give a word away."""
        words = self.session.words_in(text, is_final=not self._is_first_pass)
        self._lacks_words |= words is None
        return words or ()

    def text(self, text: str, label: str = "", origin: Origin = NO_CALL, is_id: bool = False) -> str:
        if not text or text in self._exchange.verbatim:
            return text
        for phrase in self._exchange.boilerplate:
            if phrase in text:
                return phrase.join(self.text(piece, label, origin) for piece in text.split(phrase))
        if self._exchange.retells:
            # Only those that it holds, so that a new word leaves the other blocks as they were.
            origin |= Origin(self._words_in(text))
        block = Block(text, label, origin.echoes, is_id=is_id, place=self.place)
        masked = self._masked.get(block) or self.session.recall(block)
        if masked is None:
            if self._was_made(text):
                return text
            self._missing.append(block)
            if origin.calls:
                self._calls[block] = "\n".join([*strings(list(origin.calls)), self._calls.get(block, "")])
            return text
        self._masked[block] = masked
        for placeholder, value in self._released.items():
            masked = masked.replace(placeholder, value)
        return masked

    def _was_made(self, text: str) -> bool:
        return self.from_provider and self.session.was_made(text)

    def data(self, value: Any, label: str = "", origin: Origin = NO_CALL) -> Any:
        """Any JSON: its strings, keys and numbers, with each key as evidence about its value."""
        if isinstance(value, str):
            if len(value) <= LONGEST_LABELLED:
                return self.text(value, label, origin)
            if (is_data_url(value) or is_encoded_media(value)) and not self._was_made(value):
                return withheld("It stood in a field that pii does not know.").text
            return self.text(value, "", origin)
        if isinstance(value, dict):
            return {self._key(key, origin): self.data(item, key, origin) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item, label, origin) for item in value]
        if isinstance(value, int | float) and not isinstance(value, bool):
            masked = self.text(str(value), label, origin)
            return value if masked == str(value) else masked
        return value

    def _key(self, key: str, origin: Origin) -> str:
        return self.text(key, KEYWORD if key.isidentifier() and key[0].islower() else "", origin)

    def metadata(self, text: str, name: str = "") -> str:
        """A header or the like. Providers need the ids and times in it as they are."""
        pieces, is_id = _OPAQUE_ID.split(text), bool(_ID_NAME.search(name)) and " " not in text
        label = name if len(pieces) == 1 and len(text) <= LONGEST_LABELLED else ""
        return "".join(
            piece if index % 2 else self.text(piece, label, is_id=is_id) for index, piece in enumerate(pieces)
        )

    def reply(self, shown: str) -> str:
        """Text of the model's own, which goes back as the model wrote it."""
        written = self.session.history.reply_as_written(shown)
        if not self._turns.is_withdrawn(self.place, shown, is_turn=True) and written is not None:
            return written
        # If it was cut short or edited, it may hold any ordinary word that we restored.
        text = written or shown
        return self.text(text, "", Origin(self._words_in(text)))

    def is_withdrawn(self, thinking: Any, is_bound: bool = False) -> bool:
        """Whether it can no longer go back as it came. `is_bound` if it is signed with all before it."""
        return self._turns.is_withdrawn(self.place, thinking, is_bound=is_bound)

    def call(self, call_id: Any, name: Any, replayed: Any) -> tuple[Any, Any]:
        """The name and the input of a tool call, as the model wrote them."""
        known = self.session.history.call_as_written(str(call_id), replayed)
        name, arguments = (known.name, known.written) if known else (name, replayed)
        if self._turns.is_withdrawn(self.place, str(call_id), is_turn=True) or not known:
            arguments = self.data(arguments, "", Origin(self._words_in("\n".join(strings(arguments)))))
        else:
            self._trusted_calls.add(str(call_id))
        self._refusals[str(call_id)] = known.refusal if known else ""
        echoes = tuple(sorted(set(_OUTSIDE_HOME_PATH.findall(json.dumps(arguments)))))
        self._origins[str(call_id)] = Origin(echoes, (arguments,))
        return name, arguments

    def origin(self, call_id: Any) -> Origin:
        return self._origins.get(str(call_id), NO_CALL)

    def is_trusted(self, call_id: Any) -> bool:
        return str(call_id) in self._trusted_calls

    def refusal(self, call_id: Any) -> str:
        return self._refusals.get(str(call_id), "")

    def attachment(self, encoded: str) -> Attachment | None:
        """None means that it goes as it is."""
        if (key := (self.place, encoded)) not in self._attachments:
            is_made = self._was_made(encoded)
            self._attachments[key] = None if is_made else mask_attachment(self.session, encoded, self.place)
        return self._attachments[key]
