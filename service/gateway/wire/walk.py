"""One pass over a request, which swaps each string that is masked already and lists those that are not."""

import json
import re
from collections.abc import Callable, Hashable
from typing import Any

from pii.core.events import Exchange
from pii.core.mask.masker import KEYWORD, LONGEST_LABELLED, Block
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.arguments import strings
from pii.core.session.attachments import Attachment, is_data_url, is_encoded_media, mask_attachment, withheld
from pii.service.gateway.wire.encoding import Repeated
from pii.service.gateway.wire.model_turns import ModelTurns
from pii.service.gateway.wire.walked import NO_CALL, EarlierLists, Origin, ReplayedCall, Walked

_HEX_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32,}+"
# In a URL's login or query, such as a git remote's, the same form is a token.
_OPAQUE_ID = re.compile(rf'((?<![=0-9a-f])(?<!//)(?:{_HEX_ID})(?!@)|(?<=_ms":)\d+)')
# The user's name is in nearly every path, and may be a word.
_OUTSIDE_HOME_PATH = re.compile(rf"(?<!/home/)(?<!(?i:/Users/))(?<!(?i:\\Users\\\\)){PLACEHOLDER.pattern}")
_ID_NAME = re.compile(r"(?i)(?:\b|_)(?:id|state)$|session|request|trace")


class Walk:
    def __init__(self, exchange: Exchange, format_name: Hashable, takes_late_note: bool) -> None:
        self.session = exchange.session
        self.place = -1
        """The number of the message that it is in."""
        self.from_provider = False
        """Whether it is in a part that the provider may have made."""
        self.carried: Any = None
        """What a format passes from one message to the next. Each message must set a new one or leave it."""
        self._exchange = exchange
        self._format_name = format_name
        self._earlier = EarlierLists(self.session)
        self._item = Walked(None)
        self._turns = ModelTurns(self.session, takes_late_note)
        self._released = {one.placeholder: one.decoded for one in exchange.released if one.placeholder}
        self._masked: dict[Block, str] = {}
        self._missing: list[Block] = []
        self._attachments: dict[tuple[int, str], Attachment | None] = {}
        self._replayed: dict[str, ReplayedCall] = {}
        self._calls: dict[Block, str] = {}
        self._is_first_pass = True
        self._lacks_words = False

    def until_masked(self, one_pass: Callable[[], Any]) -> Any:
        """A repeated request takes one pass. New strings are masked together, and then it takes another."""
        while True:
            self._earlier.discard()
            result = one_pass()
            if not self._missing and not self._lacks_words and not self._turns.has_news:
                self._turns.save()
                if not self.session.paused and all(it.is_final for it in self._attachments.values() if it):
                    self._earlier.save()
                return result
            self._turns.before_masking(self._missing)
            self._masked |= self.session.mask(self._missing, self._calls)
            masked = [block.place for block in self._missing if self._masked[block] != block.text]
            masked += [place for (place, _), attachment in self._attachments.items() if attachment]
            self._turns.after_masking(masked, self._replayed)
            self._missing.clear()
            self._is_first_pass = self._lacks_words = False

    @property
    def late_note_place(self) -> int | None:
        return self._turns.late_note_place

    def in_order(
        self, items: list[Any], shape: Callable[["Walk", Any], Any], are_messages: bool
    ) -> list[Any]:
        """Masks the messages or the tools, from the first that differs from the last request's."""
        is_usual = not (self._released or self._exchange.verbatim or self._exchange.retells)
        name = self._format_name, are_messages, self._turns.settled
        walked = self._earlier.start_of(name, items) if is_usual and self._turns.settled else []
        for place, one in enumerate(walked):
            self._replayed |= one.calls
            for turn in one.turns:
                self._turns.is_withdrawn(place, turn, is_turn=True)
        self.carried = walked[-1].carried if walked else None
        for item in items[len(walked) :]:
            self.place, self._item = len(walked) if are_messages else -1, Walked(item)
            masked = shape(self, item)
            self._item.masked = Repeated(masked) if isinstance(masked, dict) else masked
            self._item.carried = self.carried
            walked.append(self._item)
        self.place, self._item = -1, Walked(None)
        return [one.masked for one in walked]

    def _is_turn_withdrawn(self, turn: str) -> bool:
        self._item.turns.append(turn)
        return self._turns.is_withdrawn(self.place, turn, is_turn=True)

    def _words_in(self, text: str) -> tuple[str, ...]:
        """Waits for the rest of the request, which can be all that is left to give a word away."""
        words = self.session.words.in_text(text, is_final=not self._is_first_pass)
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
        masked: str | None = self._masked.get(block) or self.session.recall(block)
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
        if not self._is_turn_withdrawn(shown) and written is not None:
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
        is_trusted = not self._is_turn_withdrawn(str(call_id)) and known is not None
        if not is_trusted:
            arguments = self.data(arguments, "", Origin(self._words_in("\n".join(strings(arguments)))))
        echoes = tuple(sorted(set(_OUTSIDE_HOME_PATH.findall(json.dumps(arguments)))))
        call = ReplayedCall(Origin(echoes, (arguments,)), known.refusal if known else "", is_trusted)
        self._replayed[str(call_id)] = self._item.calls[str(call_id)] = call
        return name, arguments

    def replayed(self, call_id: Any) -> ReplayedCall:
        return self._replayed.get(str(call_id), ReplayedCall())

    def attachment(self, encoded: str) -> Attachment | None:
        """None means that it goes as it is."""
        if (key := (self.place, encoded)) not in self._attachments:
            is_made = self._was_made(encoded)
            self._attachments[key] = None if is_made else mask_attachment(self.session, encoded, self.place)
        return self._attachments[key]
