"""Takes away what hides a value from a pattern but not from a reader: colour, width, UTF-16 padding."""

import re
import unicodedata

from pii.core.detect.text.rewrite import Edit

_COLOUR = r"\x1b\[[0-9;?]{0,40}[A-Za-z]|\x1b\(B"
_INVISIBLE = "\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
_MARKS = "\u0300-\u036f\u1161-\u11ff\u3099\u309a"
_HIDDEN = re.compile(rf"{_COLOUR}|\r(?=\n)|[{_INVISIBLE}]++|[^\W\d][{_MARKS}]++")
_HIDDEN_IN_ASCII = re.compile(rf"{_COLOUR}|\r(?=\n)")
_HINT_OF_HIDDEN = re.compile(f"[{_INVISIBLE}{_MARKS}]")
_UTF16_RUN = re.compile(r"(?:^(?:[\ufffd\udcfe\udcff]{2})?\0?)?((?:[^\0]\0){2}(?:[^\0][\0-\x05])++)")

_PLAIN = {
    **{chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)},
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2008\u2009\u200a\u202f\u205f\u3000", " "),
    "\0": "\v",  # White space that neither ends a row nor parts its cells.
    "┆": "│",  # Polars parts its columns with one and frames them with the other.
    **dict.fromkeys("\u2010\u2011\u2012\u2212", "-"),
    **dict.fromkeys("\r\u2028\u2029\x85", "\n"),
}
_UNUSUAL = re.compile(f"[{''.join(_PLAIN)}\ud800-\udfff\ufffd]")
# It stands in for a byte that was not valid UTF-8, which in a word was most often an accented letter.
_LOST_LETTER = "ø"


def utf16_edits(text: str) -> list[Edit]:
    """UTF-16 that was read as UTF-8, so that each character is followed by its high byte."""
    if "\0" not in text:
        return []
    edits = []
    for run in _UTF16_RUN.finditer(text):
        edits.append((run.start(), run.start(1), ""))
        for at in range(*run.span(1), 2):
            low, high = ord(text[at]), ord(text[at + 1])
            letter = _LOST_LETTER if low == 0xFFFD else chr(high << 8 | low & 0xFF)
            edits.append((at, at + 2, letter))
    return edits


def hidden_edits(text: str) -> list[Edit]:
    if not text.isascii() and _HINT_OF_HIDDEN.search(text):
        return [(*found.span(), _composed(found[0])) for found in _HIDDEN.finditer(text)]
    if "\r" in text or "\x1b" in text:
        return [(*found.span(), "") for found in _HIDDEN_IN_ASCII.finditer(text)]
    return []


def _composed(found: str) -> str:
    return unicodedata.normalize("NFC", found) if found[0].isalpha() else ""


def plain_characters(text: str) -> str:
    """Swaps one character for one, so offsets stay as they are."""
    if text.isascii() and "\r" not in text and "\0" not in text:
        return text
    if "\n" not in text.rstrip("\n"):
        text = text.replace("\0", "\n")  # The output of `env -0` or `find -print0`.
    return _UNUSUAL.sub(lambda found: _PLAIN.get(found[0]) or _undecodable(text, found.start()), text)


def _undecodable(text: str, at: int) -> str:
    """Hosts read a Latin-1 file as UTF-8, and so show `J\ufffdrg`."""
    before, after = text[at - 1 : at] if at else "", text[at + 1 : at + 3]
    if before.isalpha():
        return _LOST_LETTER.upper() if before.isupper() and after.isupper() else _LOST_LETTER
    return _LOST_LETTER.upper() if after.isalpha() else "\ufffd"


def without_colour(text: str) -> str:
    return re.sub(_COLOUR, "", text)
