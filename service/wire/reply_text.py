"""One run of text in a reply."""

from pii.core.events import Exchange
from pii.core.masking.restoring import StreamRestorer


class ReplyText:
    """Restores it if it is for the screen. Either way it is remembered, to go back as it was written."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._stream = StreamRestorer(exchange.session.show if exchange.shows_text else str)

    def feed(self, piece: str) -> str:
        return self._stream.feed(piece)

    def close(self) -> str:
        self.whole(self._stream.written)
        return self._stream.close()

    def whole(self, written: str) -> str:
        session = self._exchange.session
        if self._exchange.shows_text:
            return session.show_reply(written)
        if not session.conversation.paused:
            session.history.remember_reply(written, written)
        return written
