"""Overwrites the secrets in one record of a transcript.

Every patch has the length of what it replaces. So it can be written in place, beside a host that appends
to the file, and the byte offsets that Codex keeps into its rollouts stay right.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pii.core.detect.overlaps import merged
from pii.core.mask.known import KnownValues, create_index, learn
from pii.core.placeholders import PLACEHOLDER
from pii.core.policy import Policy
from pii.core.scan.secret_finder import Range, SecretFinder
from pii.core.spans import Span, replaced
from pii.core.store.cipher import Cipher
from pii.core.store.vault import Meaning, Vault

MARK = "[REDACTED]"
_MIN_SECRET = 4
# A shorter value is overwritten only where it is recognised: elsewhere it is often just a name.
_MIN_SPREADING = 8
_MAX_LABELLED = 300
_LITERAL = re.compile(rb'("[^"\\]*+(?:\\.[^"\\]*+)*+")(\s*:\s*)?')
# What a host needs unchanged to find and resume a conversation.
_PROTOCOL = re.compile(
    r"(?i)(|call|tool_?use|tool_?call|session|message|turn|thread|parent|request|prompt|item|response|part"
    r"|leaf|agent|model|provider|aggregate|project|sourceToolAssistant)_?(uu)?id|\w*signature|\w*encrypted_?content"
    r"|type|role|cwd|directory|rollout_path|model|provider|tool|toolName|timestamp|version"
)
_BINARY = re.compile(r"(data:[\w/+.-]+;base64,)?[\w+/=-]{1000,}", re.ASCII)
_DONE = re.compile(rf"{re.escape(MARK[:-1])}|^\*+$|{PLACEHOLDER.pattern}")


class Overwrite(NamedTuple):
    offset: int
    old: bytes
    new: bytes


class _Text(NamedTuple):
    """A string of a record, with its key in front where the key may be what marks it as a secret."""

    label: str
    value: str
    start: int
    end: int
    quoted: bool

    @property
    def whole(self) -> str:
        return self.label + self.value


def is_protocol(name: str) -> bool:
    return bool(_PROTOCOL.fullmatch(name))


class Redactor:
    """`learn` must see every record first: a secret can stand without its label in an earlier one."""

    def __init__(self, policy: Policy) -> None:
        self._known = KnownValues(Vault(None, Cipher(os.urandom(32))), Path())
        create_index(self._known.vault)
        self._rules, self._recurrences = SecretFinder(policy), SecretFinder(policy, [self._known])
        self._found: dict[bytes, list[Range]] = {}
        self._completed: set[bytes] = set()

    def learn(self, record: bytes) -> None:
        texts = {key: text for text in _texts(record) if (key := _digest(text)) not in self._found}
        found = self._rules.ranges([text.whole for text in texts.values()])
        for (key, text), ranges in zip(texts.items(), found, strict=True):
            self._found[key] = _within_value(text, ranges)
            values = (text.value[start:end] for start, end in self._found[key])
            if spreading := {it: Meaning("secret", it) for it in values if len(it) >= _MIN_SPREADING}:
                vault = self._known.vault
                learn(vault, vault.lookup_all(vault.issue(spreading).values()).values(), str(Path()))

    def patches(self, record: bytes, secrets: list[str]) -> list[Overwrite]:
        """Adds each secret that the patches overwrite to `secrets`."""
        self.learn(record)
        texts = [(_digest(text), text) for text in _texts(record)]
        fresh = {key: text for key, text in texts if key not in self._completed}
        found = self._recurrences.ranges([text.whole for text in fresh.values()])
        for (key, text), ranges in zip(fresh.items(), found, strict=True):
            self._found[key] = _merged(self._found[key] + _within_value(text, ranges))
        self._completed.update(fresh)
        hits = [(text, self._found[key]) for key, text in texts if self._found[key]]
        secrets += [text.value[start:end] for text, ranges in hits for start, end in ranges]
        return [
            Overwrite(text.start, record[text.start : text.end], _overwritten(text, ranges))
            for text, ranges in hits
        ]


def _texts(record: bytes) -> Iterator[_Text]:
    try:
        is_json = isinstance(json.loads(record.decode()), dict | list)
    except (ValueError, RecursionError):
        is_json = False
    if not is_json:
        yield _Text("", record.decode(errors="surrogateescape"), 0, len(record), quoted=False)
        return
    key, value_start = "", -1
    for literal in _LITERAL.finditer(record):
        text = json.loads(literal[1])
        if literal[2]:
            key, value_start = text, literal.end()
            continue
        name = key if literal.start() == value_start else ""
        if len(text) >= _MIN_SECRET and not is_protocol(name) and not _BINARY.fullmatch(text):
            labelled = name and len(text) < _MAX_LABELLED and not re.search(r'[\s"]', text)
            yield _Text(f"{name}: " if labelled else "", text, *literal.span(), quoted=True)


def _digest(text: _Text) -> bytes:
    return hashlib.blake2b(
        f"{text.label}\0{text.value}".encode(errors="surrogatepass"), digest_size=12
    ).digest()


def _within_value(text: _Text, ranges: Sequence[Range]) -> list[Range]:
    shifted = ((max(start - len(text.label), 0), end - len(text.label)) for start, end in ranges)
    return [(start, end) for start, end in shifted if end > start and not _DONE.search(text.value[start:end])]


def _merged(ranges: Sequence[Range]) -> list[Range]:
    return [(span.start, span.end) for span in merged(Span(*one, "secret", "") for one in ranges)]


def _overwritten(text: _Text, ranges: Sequence[Range]) -> bytes:
    errors = "backslashreplace" if text.quoted else "surrogateescape"

    def cover(start: int, end: int) -> tuple[int, int, str]:
        size = len(text.value[start:end].encode(errors=errors))
        return start, end, (MARK if size >= len(MARK) else "").ljust(size, "*")

    value = replaced(text.value, (cover(*one) for one in ranges))
    written = json.dumps(value, ensure_ascii=False) if text.quoted else value
    # The host may have escaped more than we do. JSON allows spaces after a string.
    return written.encode(errors=errors).ljust(text.end - text.start)
