"""Secrets that span lines: private keys, whole or cut anywhere, and the data of a Kubernetes Secret."""

import re
from base64 import b64decode
from collections.abc import Iterator
from itertools import pairwise

from pii.core.detect.document import Document
from pii.core.detect.secrets.tokens import GUESS
from pii.core.detect.secrets.values import is_literal
from pii.core.spans import Span

_ARMOUR = r"[A-Z0-9 ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|Static key V1) ?-{4,5}"
_OPENING = re.compile(
    rf"""-\ ?BEGIN\ (?-x:{_ARMOUR})(?:\s*+(?:Proc-Type|DEK-Info|Version|Comment):\ [^\n\\]*+)*+
    | Private-Lines:\ \d++""",
    re.VERBOSE,
)
_CLOSING = re.compile(rf"---[- ]END {_ARMOUR}")
# How the DER of an RSA, PKCS #8 or EC key and an OpenSSH key begin, for a key that has lost its armour.
_BARE = re.compile(
    r"MII[A-Za-z0-9+/]{3}IBA(?:AK[BC]|DANBgkq)|MH[cQ]CAQEEI|MI[GH][A-Za-z]AgEBB[DE]|MIG[A-Za-z]AgEAM|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXk"
)
# Between the lines of a key in source code: quotes, commas, joining operators and comment marks.
_FORWARDS = re.compile(r"""(?:\\+[nr]|[\s"'`,#>*\\]|[+.](?=[\s"'])|//\s|b(?=["']))*+([A-Za-z0-9+/=]++)""")
_BACKWARDS = re.compile(r"""(?:[nr]\\+|[\s"'`,#>*\\]|[+.](?=[\s"']))*+((?:[A-Za-z0-9+/=](?!\\))++)""")
FULL_LINE, LONGEST_KEY = 32, 20_000
# PEM and OpenSSH wrap at 64 and 70 characters; mail and `base64` at 76.
_MIDDLE = re.compile(r"\n(?:(?: *+[A-Za-z0-9+/]{64}\n){2,}+|(?: *+[A-Za-z0-9+/]{70}\n){2,}+)")
_ARMOUR_BELOW = re.compile(r"(?: *+[A-Za-z0-9+/=]++\n){0,2} *+----")

_IS_SECRET = re.compile(r"""kind["']?: *["']?Secret\b""")
_NEXT_OBJECT = re.compile(r"""^(?:---|[ \t]*+(?:- |")?apiVersion\b)""", re.MULTILINE)
_DATA = re.compile(
    r"""^([ \t]*+)(?:data|stringData):[ \t]*+\n((?:\1[ \t].*+\n?)++)|"(?:data|stringData)": ?\{([^{}]*+)""",
    re.MULTILINE,
)
_YAML_VALUE = re.compile(r"""^[ \t]++(?!#)(?:[\w.-]++:(?: ++|$))?+["']?+(.*[^\s"'])""", re.MULTILINE)
_JSON_VALUE = re.compile(r'": ?"([^"]++)')


def private_keys(document: Document) -> Iterator[Span]:
    text = document.text
    starts = [*(it.end() for it in _OPENING.finditer(text)), *(it.start() for it in _BARE.finditer(text))]
    reached = 0
    for position in sorted(starts):
        for start, end in _key_lines(text, position) if position >= reached else ():
            reached = end
            yield Span(start, end, "secret", "private-key")
    previous = 0
    for closing in _CLOSING.finditer(text):
        top = max(previous, closing.start() - LONGEST_KEY)
        foot = top + len(above := text[top : closing.start()].rstrip("-"))
        for start, end in _last_lines(above):
            yield Span(foot - end, foot - start, "secret", "private-key")
        previous = closing.end()


def key_middles(document: Document) -> Iterator[Span]:
    """With neither end in sight, it may as well be a certificate. Hiding that does no harm."""
    text = f"\n{document.text}\n"
    for block in _MIDDLE.finditer(text):
        has_armour = "----" in text[max(block.start() - 100, 0) : block.start()]
        if has_armour or _ARMOUR_BELOW.match(text, block.end()) or len(block[0]) > LONGEST_KEY:
            continue
        is_hex = block[0].islower() or block[0].isupper()
        if not is_hex and not b64decode("".join(block[0].split())[:128]).isascii():
            yield Span(block.start(), block.end() - 2, "secret", "key-lines", GUESS)


def _key_lines(text: str, position: int) -> Iterator[tuple[int, int]]:
    """Full lines, then one that may be short. A short first line must be all that is left of the text."""
    seen = False
    while line := _FORWARDS.match(text, position):
        position = line.end()
        if len(line[1]) < FULL_LINE:
            closes = re.match(r"""["'\\]|\s*+(?:-|=|\Z|Private-MAC)""", text[position : position + 20])
            if (closes and seen) or (len(line[1]) >= 16 and not line[1].isalpha()):
                yield line.span(1)
            return
        seen = True
        yield line.span(1)


def _last_lines(above: str) -> list[tuple[int, int]]:
    """Counted back from the closing line. Its last line and a PGP checksum may be short."""
    backwards, position = above[::-1], 0
    lines: list[tuple[int, int]] = []
    while (line := _BACKWARDS.match(backwards, position)) and (
        len(line[1]) >= FULL_LINE or not lines or (len(lines) == 1 and backwards[position - 1] == "=")
    ):
        lines.append(line.span(1))
        position = line.end()
    is_key = any(end - start >= 16 or backwards[start] == "=" for start, end in lines)
    return lines if is_key else []


def kubernetes_secrets(document: Document) -> Iterator[Span]:
    text = document.text
    if not _IS_SECRET.search(text):
        return
    borders = [0, *(found.start() for found in _NEXT_OBJECT.finditer(text)), len(text)]
    for start, end in pairwise(borders):
        for block in _DATA.finditer(text, start, end) if _IS_SECRET.search(text, start, end) else ():
            values = _YAML_VALUE if block[2] else _JSON_VALUE
            for value in values.finditer(text, *block.span(block.lastindex or 0)):
                if is_literal(value[1]):
                    yield Span(*value.span(1), "secret", "kubernetes-secret")
