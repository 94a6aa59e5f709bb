"""Quoted-printable text, in the body of a mail and in the encoded words of its headers."""

import re
from collections.abc import Iterator

from pii.core.detect.text.rewrite import Edit

_ACCENTED = r"=[CD][0-9A-F]=[89AB][0-9A-F]|=E[0-9A-F](?:=[89AB][0-9A-F]){2}"
_SIGN = re.compile(f"{_ACCENTED}|=3D[\"'\\w]")
# Not every escape: a file of settings can follow the mail, and `MODE=D3` must stay as it is.
_LATIN_1 = r"(?<=[A-Za-z])(?<![A-Z]{2})(?<!pass)(?<!word)=[C-F][0-9A-F](?=[a-z]*+(?![\w+/]))"
_ESCAPE = re.compile(rf"{_ACCENTED}|{_LATIN_1}|=3D|=20(?=\n)|=\n")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]++")
_SHORTEST_WRAPPED, _LONGEST_WRAPPED = 60, 76
_WORD = re.compile(r"(=\?[\w-]{2,20}\?[Qq]\?)([!->@-~]{1,200}+)\?=")
_IN_WORD = re.compile(rf"{_ACCENTED}|=[0-9A-F]{{2}}|_")


def header_edits(text: str) -> list[Edit]:
    return [edit for word in _WORD.finditer(text) for edit in _word_edits(word)]


def _word_edits(word: re.Match[str]) -> Iterator[Edit]:
    yield (*word.span(1), "")
    for escape in _IN_WORD.finditer(word.string, *word.span(2)):
        yield (*escape.span(), " " if escape[0] == "_" else _meaning(escape[0]))
    yield (word.end(2), word.end(), "")


def body_edits(text: str) -> list[Edit]:
    is_mail = "ncoding: quoted-printable" in text or ("=\n" in text and _SIGN.search(text))
    escapes = _ESCAPE.finditer(text) if is_mail else ()
    return [
        (*escape.span(), _meaning(escape[0]))
        for escape in escapes
        if escape[0] != "=\n" or _is_wrapped(text, escape.start())
    ]


def _is_wrapped(text: str, end: int) -> bool:
    """A short line that ends in `=` is an empty setting, and an unbroken one is base64."""
    line = text[max(end - _LONGEST_WRAPPED - 1, 0) : end].rpartition("\n")[2]
    return _SHORTEST_WRAPPED <= len(line) <= _LONGEST_WRAPPED and not _BASE64.fullmatch(line)


def unquoted(value: str) -> str:
    return re.sub(_ACCENTED, lambda escape: _meaning(escape[0]), value)


def _meaning(escape: str) -> str:
    raw = bytes.fromhex(escape.replace("=", ""))
    return raw.decode("latin-1" if len(raw) == 1 else "utf-8", "replace")
