"""Gives texts to the models' child process in short calls, and remembers the answers."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pii.core.detect.models.guesses import Guess, Reader
from pii.core.system.worker import Worker

# A call holds up every other conversation, so it must end in a fraction of a second.
_CALL_BYTES = 4000
_REMEMBERED = 50_000


class Reading:
    """Threads can share one. It keeps hashes and offsets, and no text."""

    def __init__(self, folder: Path) -> None:
        self._worker = Worker("the models", "pii.core.detect.models.readers:Readers", folder)
        self._answers: OrderedDict[bytes, Sequence[Guess]] = OrderedDict()
        self._lock = threading.Lock()
        self._has_answered = False

    @property
    def loaded(self) -> bool:
        return self._has_answered and self._worker.running

    def warm(self) -> None:
        self._ask("privacy", ["Ready."])

    def close(self) -> None:
        self._worker.close()

    def read(self, reader: Reader, texts: Iterable[str]) -> dict[str, Sequence[Guess]]:
        keys = {text: hashlib.blake2b(f"{reader}:{text}".encode(), digest_size=16).digest() for text in texts}
        with self._lock:
            found = {text: self._answers[key] for text, key in keys.items() if key in self._answers}
        for call in _calls(sorted((text for text in keys if text not in found), key=len)):
            found.update(zip(call, map(tuple, self._ask(reader, call)), strict=True))
        with self._lock:
            for text, key in keys.items():
                self._answers[key] = found[text]
                self._answers.move_to_end(key)
            while len(self._answers) > _REMEMBERED:
                self._answers.popitem(last=False)
        return found

    def _ask(self, reader: Reader, texts: list[str]) -> list[list[Guess]]:
        self._has_answered = self.loaded
        answers: list[list[Guess]] = self._worker.call("read", reader, texts)
        self._has_answered = True
        return answers


def _calls(texts: Iterable[str]) -> Iterator[list[str]]:
    call: list[str] = []
    size = 0
    for text in texts:
        call.append(text)
        size += len(text.encode())
        if size >= _CALL_BYTES:
            yield call
            call, size = [], 0
    if call:
        yield call
