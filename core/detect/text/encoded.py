"""Finds text that is written as base64, as hex or as a dump, and decodes it."""

import binascii
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from pii.core.policy.patterns import occurs

MAX_INFLATION = 40
_GZIP = b"\x1f\x8b"
_STANDARD = str.maketrans("-_", "+/", "= \t\n")

_BASE64 = re.compile(r"(?<![\w+/-])[\w+/-]{16,}+", re.ASCII)
_NEXT_LINE = re.compile(r"""\n[ \t]*+([\w+/-]++={0,2}+)(?=["'\n]|\Z)""", re.ASCII)
_WRAP_WIDTHS = (60, 64, 72, 76, 80)
_HEX = re.compile(r"(?:0x|x)?((?:[0-9a-fA-F]{2})++)")
_NEXT_BYTE = r"(?:(?:,\s{0,4}|[ :-])(?:0x)?[0-9a-fA-F]{2}\b)"
_HEX_LIST = re.compile(rf"(?<![\w:])(?:0x)?[0-9a-fA-F]{{2}}{_NEXT_BYTE}{{7,}}+")
_TEXT = re.compile(r"[^\0-\x08\x0e-\x1a\ufffd]++")

_CHARACTER = r"(?:   .|  \\[0a-z]| [0-3][0-7]{2}|  \*\*)"
_DUMP_ROW = re.compile(
    r"^[ \t]*+(?:(?:0x)?[0-9a-f]{4,16}(:)|[0-9a-f]{6,8}(?= ))(.*+)"
    rf"|^(?:{_CHARACTER}++|(?: [0-9a-f]{{2,8}})++)$",  # `od -An` prints no offsets.
    re.MULTILINE,
)
_OCTAL_WORDS = re.compile(r"(?: [01][0-7]{5})++ *")
_CHARACTERS = re.compile(f"{_CHARACTER}++")
_HEX_GROUPS = re.compile(r"(?: {1,2}[0-9a-fA-F]{2}\b){1,16}+(?=  |$| *[|>])|(?: (?:[0-9a-fA-F]{2}){1,4}\b)++")


@dataclass(frozen=True)
class Encoded:
    """A stretch of a document, and the bytes that it stands for."""

    start: int
    end: int
    content: bytes = field(repr=False)
    complete: bool = True
    """False for an archive that grows too large to check."""


def blobs(text: str) -> Iterator[Encoded]:
    position = 0
    while run := _BASE64.search(text, position):
        position = _end_of_blob(text, run)
        if decoded := _decoded(run.start(), text[run.start() : position]):
            yield decoded
        elif "/" in run[0]:
            segments = re.finditer(r"[^/\n]{16,}", text[run.start() : position])
            yield from filter(None, (_decoded(run.start() + part.start(), part[0]) for part in segments))
    for found in _HEX_LIST.finditer(text) if occurs(f"{_NEXT_BYTE}{{7}}", text) else ():
        content = bytes.fromhex(re.sub(r"0x|[\s,:-]", "", found[0]))
        if _is_text(content):
            yield Encoded(*found.span(), content)


def dumps(text: str) -> Iterator[list[Encoded]]:
    """The rows of each run of `xxd`, `od` or `hexdump` output, less their offsets."""
    rows: list[Encoded] = []
    for found in _DUMP_ROW.finditer(text):
        start, end = found.span(2) if found[2] is not None else found.span()
        if content := _row_bytes(text[start:end], swapped=not found[1]):
            if rows and found.start() > rows[-1].end + len("\n*\n"):
                yield rows
                rows = []
            rows.append(Encoded(start, end, content))
    if rows:
        yield rows


def _end_of_blob(text: str, run: re.Match[str]) -> int:
    end, width = run.end(), len(run[0])
    if width in _WRAP_WIDTHS:
        while (line := _NEXT_LINE.match(text, end)) and len(line[1]) <= width:
            end = line.end()
            if len(line[1]) < width or line[1].endswith("="):
                return end
    return end + text.startswith("=", end) + text.startswith("==", end)


def _decoded(start: int, blob: str) -> Encoded | None:
    digits = blob.translate(_STANDARD)
    if hexadecimal := _HEX.fullmatch(digits):
        content = bytes.fromhex(hexadecimal[1])
    else:
        content = binascii.a2b_base64(digits[: len(digits) - (len(digits) % 4 == 1)] + "==")
    if content.startswith(_GZIP):
        return _inflated(start, start + len(blob), content)
    return Encoded(start, start + len(blob), content) if _is_text(content) else None


def _inflated(start: int, end: int, archive: bytes) -> Encoded | None:
    stream = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    try:
        content = stream.decompress(archive, MAX_INFLATION * len(archive))
    except zlib.error:
        return None
    return Encoded(start, end, content, complete=not stream.unconsumed_tail)


def _is_text(content: bytes) -> bool:
    """Judged by its start, with room for UTF-16, Latin-1 and a character that was cut."""
    sample = content[:256].replace(b"\0", b"").decode(errors="replace")
    return len(sample) >= 8 and sum(map(len, _TEXT.findall(sample))) >= 0.9 * len(sample)


def _row_bytes(row: str, swapped: bool) -> bytes:
    """`od` and `hexdump` swap the bytes of a word. `xxd`, whose offsets end in a colon, does not."""
    if _OCTAL_WORDS.fullmatch(row):
        return b"".join(int(word, 8).to_bytes(2, "little") for word in row.split())
    if _CHARACTERS.fullmatch(row):
        return b"".join(_character(row[at : at + 4].strip()) for at in range(0, len(row), 4))
    groups = _HEX_GROUPS.match(row)
    return (
        b"".join(bytes.fromhex(group)[:: -1 if swapped else 1] for group in groups[0].split())
        if groups
        else b""
    )


def _character(cell: str) -> bytes:
    if len(cell) == 3:
        return bytes([int(cell, 8)])
    return {"": b" ", "**": b"", "\\0": b"\0", "\\t": b"\t"}.get(
        cell, b"\n" if len(cell) == 2 else cell.encode()
    )
