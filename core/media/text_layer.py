"""Makes pieces of a PDF's characters by where they stand, since PDFium's spaces and order can be wrong."""

import cmath
import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from pii.core.media.limits import MAX_PAGE_CHARACTERS, past_limit
from pii.core.media.pieces import Box, Piece

# In line heights.
LETTER_GAP, WORD_GAP, CELL_GAP = 0.1, 0.2, 0.9
# Of the lines that may hold narrow gaps between cells, the share that must have one at the same place.
COLUMN_SHARE = 0.3

_LEFTWARDS = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_LEFTWARD_RUN = re.compile(rf"[{_LEFTWARDS}](?:[^\w{_LEFTWARDS}]*+[{_LEFTWARDS}])*+")
_RIGHTWARD_RUN = re.compile(rf"[^\W{_LEFTWARDS}](?:[^\w{_LEFTWARDS}]*+[^\W{_LEFTWARDS}])*+\+?")


class _Glyph(NamedTuple):
    """Its place is measured along and across its own direction."""

    text: str
    direction: complex
    left: float
    right: float
    top: float
    height: float
    baseline: float
    space: str
    """The space before it: `typed`, `guessed` by PDFium, guessed `between` two text objects, or none."""


class _Word(NamedTuple):
    glyphs: list[_Glyph]
    joint: str
    """What parts it from the word before: a `space`, a `cell` border, or `either`."""


def pieces_of(layer: pypdfium2.PdfTextPage) -> Iterator[Piece]:
    lines = [_words(line) for line in _lines(layer)]
    doubtful = [
        edges for line in lines if (edges := {e for at in range(len(line)) for e in _edges(line, at)})
    ]
    counts = Counter(edge for edges in doubtful for edge in edges)
    for line in lines:
        is_row = any(word.joint == "cell" for word in line[1:])
        needed = max(COLUMN_SHARE * len(doubtful), 1 if is_row else 2)
        cells: list[list[_Word]] = []
        for index, word in enumerate(line):
            if word.joint == "cell" or any(counts[edge] >= needed for edge in _edges(line, index)):
                cells.append([])
            cells[-1].append(word)
        yield from map(_piece, cells)


def _edges(line: list[_Word], index: int) -> tuple[int, ...]:
    """Both sides of a gap that may part two cells. It does if other lines have a gap there too."""
    if line[index].joint != "either":
        return ()
    return round(2 * line[index].glyphs[0].left), -round(2 * line[index - 1].glyphs[-1].right)


def _lines(layer: pypdfium2.PdfTextPage) -> Iterator[list[_Glyph]]:
    line: list[_Glyph] = []
    for glyph in _glyphs(layer):
        last = line[-1] if line else glyph
        is_level = abs(glyph.baseline - last.baseline) < max(glyph.height, last.height) / 2
        if not is_level or abs(glyph.direction - last.direction) > 0.1:
            yield line
            line = []
        line.append(glyph)
    if line:
        yield line


def _words(line: list[_Glyph]) -> list[_Word]:
    if _LEFTWARD_RUN.search("".join(glyph.text for glyph in line)):
        line = sorted((glyph._replace(space="") for glyph in line), key=lambda glyph: glyph.left)
    height, end = max(glyph.height for glyph in line), line[0].right
    words = [_Word([line[0]], "cell")]
    for glyph in line[1:]:
        gap = (glyph.left - end) / max(glyph.height, height / 2)
        if not -2 < gap < CELL_GAP:
            words.append(_Word([], "cell"))
            end = glyph.right
        elif glyph.space == "typed" or gap > (LETTER_GAP if glyph.space else WORD_GAP):
            words.append(_Word([], "either" if glyph.space == "between" else "space"))
        words[-1].glyphs.append(glyph)
        end = max(end, glyph.right)
    return words


def _glyphs(layer: pypdfium2.PdfTextPage) -> Iterator[_Glyph]:
    if layer.count_chars() > MAX_PAGE_CHARACTERS:
        raise past_limit(MAX_PAGE_CHARACTERS, "characters on one page")
    space, last, x, y = "", 0, ctypes.c_double(), ctypes.c_double()
    count, layer, box = layer.count_chars(), layer.raw, pdfium.FS_RECTF()
    for index in range(count):
        code = pdfium.FPDFText_GetUnicode(layer, index)
        text = "-" if code < 32 and pdfium.FPDFText_IsHyphen(layer, index) == 1 else chr(min(code, 0x10FFFF))
        if text.isspace():
            space = "guessed" if pdfium.FPDFText_IsGenerated(layer, index) and space != "typed" else "typed"
            continue
        pdfium.FPDFText_GetLooseCharBox(layer, index, box)
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        direction = cmath.rect(1, pdfium.FPDFText_GetCharAngle(layer, index))
        sides = (max(right - left, 0.1), max(top - bottom, 0.1))
        width, height = sides if abs(direction.real) > abs(direction.imag) else sides[::-1]
        corner = complex(left + right, -top - bottom) / 2 / direction - complex(width, height) / 2
        pdfium.FPDFText_GetCharOrigin(layer, index, x, y)
        baseline = (complex(x.value, -y.value) / direction).imag
        if space == "guessed" and _object_at(layer, index) != _object_at(layer, last):
            space = "between"
        yield _Glyph(text, direction, corner.real, corner.real + width, corner.imag, height, baseline, space)
        space, last = "", index


def _object_at(layer: pdfium.FPDF_TEXTPAGE, index: int) -> int | None:
    return ctypes.cast(pdfium.FPDFText_GetTextObject(layer, index), ctypes.c_void_p).value


def _piece(words: list[_Word]) -> Piece:
    glyphs = [glyph for word in words for glyph in word.glyphs]
    text = " ".join("".join(glyph.text for glyph in word.glyphs) for word in words)
    # PDFium hands out UTF-16 units.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    tallest, left = max(glyphs, key=lambda glyph: glyph.height), glyphs[0].left
    along = max(glyph.right for glyph in glyphs) - left
    box = Box(complex(left, tallest.top) * tallest.direction, along * tallest.direction, tallest.height)
    return Piece(_in_reading_order(text), box)


def _in_reading_order(text: str) -> str:
    """Hebrew and Arabic are read from the right, but the figures and Latin words among them are not."""
    runs = _LEFTWARD_RUN.findall(text)
    if runs and (sum(map(len, runs)) > len(text) / 2 or text.endswith(runs[-1]) and len(runs) > 1):
        return _RIGHTWARD_RUN.sub(lambda run: run[0][::-1], text[::-1])
    return _LEFTWARD_RUN.sub(lambda run: run[0][::-1], text)
