"""One run of text in a reply."""

from pii.core.events import Exchange
from pii.core.restore.text import StreamRestorer, opens_json

_OPENING_LENGTH = 100


class ReplyText:
    """Restores it if it is for the screen. Either way it is remembered, to go back as it was written."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._stream = StreamRestorer(self._show if exchange.shows_text else str)
        self._opening = ""
        self._wholes: dict[str, str] = {}

    def feed(self, piece: str) -> str:
        self._opening = (self._opening + piece)[:_OPENING_LENGTH]
        return self._stream.feed(piece)

    def close(self) -> str:
        self.whole(self._stream.written)
        return self._stream.close()

    def whole(self, written: str) -> str:
        """Some formats repeat the whole text in several events. It counts once."""
        if written not in self._wholes:
            exchange = self._exchange
            self._wholes[written] = exchange.session.take_reply(
                written, exchange.shows_text, exchange.shows_words
            )
        return self._wholes[written]

    def _show(self, written: str) -> str:
        return self._exchange.session.show(written, self._exchange.shows_words, opens_json(self._opening))
