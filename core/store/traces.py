"""Recognises an erased value when it is seen again, by keyed hashes. Histories still hold such values."""

import json
import re
from collections import defaultdict
from sqlite3 import Connection

from pii.core.placeholders import Entry
from pii.core.spans import Span
from pii.core.store.cipher import Cipher

# A value's first word tells where to look: `start` characters before it, for `length` characters.
SCHEMA = """
CREATE TABLE IF NOT EXISTS traces (
    word INTEGER, start INTEGER, length INTEGER, digest BLOB, placeholder TEXT NOT NULL,
    PRIMARY KEY (word, start, length, digest)
) WITHOUT ROWID
"""
_WORD = re.compile(r"\d+|[^\W\d_\u0e00-\U0010ffff]+|[^\W_]")


def leave_traces(connection: Connection, cipher: Cipher, entry: Entry) -> None:
    for form in {entry.exact, entry.decoded}:
        if first := _WORD.search(form):
            row = _short(cipher, first[0]), first.start(), len(form), cipher.digest("trace", form)
            connection.execute("REPLACE INTO traces VALUES (?, ?, ?, ?, ?)", (*row, entry.placeholder))


def find_traces(connection: Connection, cipher: Cipher, text: str) -> list[tuple[Span, str]]:
    """Each place of a value that is still erased, and its placeholder."""
    if not connection.execute("SELECT 1 FROM traces LIMIT 1").fetchone():
        return []
    hashes = {word: _short(cipher, word) for word in set(_WORD.findall(text))}
    shapes = defaultdict(list)
    query = "SELECT DISTINCT word, start, length FROM traces WHERE word IN (SELECT value FROM json_each(?))"
    for word, *shape in connection.execute(query, (json.dumps(list(hashes.values())),)):
        shapes[word].append(shape)
    places = defaultdict(list)
    for match in _WORD.finditer(text) if shapes else ():
        for start, length in shapes.get(word := hashes[match[0]], ()):
            if (at := match.start() - start) >= 0:
                places[word, start, length, text[at : at + length]].append(at)
    query = """
        SELECT category, placeholder FROM traces JOIN entries USING (placeholder)
        WHERE (word, start, length, traces.digest) = (?, ?, ?, ?) AND sealed = x''
    """
    return [
        (Span(at, at + len(form), category, "erased-value"), placeholder)
        for (*shape, form), starts in places.items()
        for category, placeholder in connection.execute(query, (*shape, cipher.digest("trace", form)))
        for at in starts
    ]


def _short(cipher: Cipher, word: str) -> int:
    return int.from_bytes(cipher.digest("trace", word)[:3])
