"""Finds a known secret inside a longer word, or a part of it, as `cut`, `head -c` or `key[:12]` print it."""

import re
from collections.abc import Iterator
from os.path import commonprefix

from ahocorasick_rs import AhoCorasick, Implementation

from pii.core.detect.secrets.randomness import wordiness
from pii.core.spans import Span
from pii.core.store.marks import Mark
from pii.core.store.vault import Vault

# Any piece of 11 characters holds one window, and so do the first and the last 8.
_WINDOW, _STRIDE = 8, 4
_SHORTEST_TO_CUT = 12
# `sk-ant-api03-` and `github_pat_` say only who issued a key.
_WORDY = 0.5
# People make passwords of these.
_WORD_OR_DATE = re.compile(r"[A-Z]?[a-z]{,9}\W?|[\d\W_]{,10}")
_RUN = re.compile(rb"(?<![\w+/-])(?=[!-~]{8})(?=(([\w+/-]++)[!-~]{0,10}))")
_MIXED = re.compile(rb"\d\W?[A-Za-z]|[A-Za-z]\W?\d|[a-z][A-Z][a-z]?[A-Z]|[A-Z]{2}[a-z]")


def marks_of(secret: str) -> Iterator[Mark]:
    """A passphrase has none, since its pieces are words."""
    if len(secret) >= _WINDOW and secret.isascii() and " " not in secret:
        last = len(secret) - _WINDOW
        yield from (
            Mark(secret[at : at + _WINDOW].encode(), 0, "") for at in (*range(0, last, _STRIDE), last)
        )


def find(text: str, vault: Vault) -> Iterator[Span]:
    """Only the ends of words that look like keys are looked up."""
    windows: set[bytes] = set()
    for run, word in set(_RUN.findall(text.encode(errors="replace"))):
        if _MIXED.search(run):
            last = len(word) - _WINDOW
            starts = (*range(_STRIDE), *range(max(last - _STRIDE + 1, 0), last + 1))
            windows.update([run[at : at + _WINDOW] for at in starts if at + _WINDOW <= len(run)])
    held = vault.marks.held([Mark(window, 0, "") for window in vault.marks.shapes(windows)])
    entries = vault.lookup_all({placeholder for _, placeholder in held.values()})
    found = [(mark.anchor.decode(), entries[name]) for mark, (_, name) in held.items() if name in entries]
    automaton = AhoCorasick([window for window, _ in found], implementation=Implementation.NoncontiguousNFA)
    for index, start, _ in automaton.find_matches_as_indexes(text, overlapping=True) if found else ():
        window, entry = found[index]
        secret = entry.decoded if window in entry.decoded else entry.exact
        first, last = _piece_around(text, start, secret, max(secret.find(window), 0))
        if last - first == len(secret) or (len(secret) >= _SHORTEST_TO_CUT and _is_cut(text, first, last)):
            yield Span(first, last, "secret", "known-value" if last - first == len(secret) else "known-piece")


def _piece_around(text: str, start: int, secret: str, offset: int) -> tuple[int, int]:
    """How far the text agrees with the secret, whose window at `offset` seems to stand at `start`."""
    before = commonprefix([text[max(start - offset, 0) : start][::-1], secret[:offset][::-1]])
    after = commonprefix([text[start : start + len(secret) - offset], secret[offset:]])
    return start - len(before), start + len(after)


def _is_cut(text: str, start: int, end: int) -> bool:
    """Inside a longer word it is chance, or the header that a private key shares with its certificate."""
    piece = text[start:end]
    if len(piece) < _WINDOW or text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
        return False
    return wordiness(piece) < _WORDY and not _WORD_OR_DATE.fullmatch(piece)
