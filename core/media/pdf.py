"""Takes a PDF page apart into its text layer and the region that only OCR can read."""

import cmath
import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import pypdfium2
import pypdfium2.raw as pdfium

from pii.core.media.limits import MAX_PAGE_CHARACTERS, Withheld, past_limit, unreadable
from pii.core.media.networks import Pixels
from pii.core.media.pieces import Box, Piece

POINTS_PER_INCH, SCAN_DPI = 72, 200
MAX_SCAN_PIXELS = 9_000_000
# In points. Anything smaller is a bullet or a rule.
SMALLEST_PICTURE = 6
# In line heights.
WORD_GAP, CELL_GAP = 0.2, 0.9


@dataclass(frozen=True)
class Scan:
    """Part of a page as pixels. `Box.scaled(factor, shift)` takes a box from it to the page."""

    pixels: Pixels = field(repr=False)
    factor: float
    shift: complex


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            document.init_forms()
            yield document
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Withheld("The PDF is encrypted.", "Save a copy without the password.") from None
        raise unreadable("PDF") from None


def take_apart(document: pypdfium2.PdfDocument, number: int) -> tuple[list[Piece], Scan | None]:
    # Flattening moves what was typed into a form to the text layer, where a fresh load finds it.
    page = document[number]
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    page.close()
    page = document[number]
    page.set_rotation(0)
    pieces = list(_text_layer(page.get_textpage()))
    if _is_garbled(pieces):
        pieces = []
    scan = _scan(page, whole=not pieces)
    page.close()
    return pieces, scan


def _text_layer(layer: pypdfium2.PdfTextPage) -> Iterator[Piece]:
    text, line = "", Box(0, 1, 0)
    for character, box in _characters(layer):
        offset = (box.origin - line.origin) / line.direction
        gap = (offset.real - line.width) / box.height
        same_line = abs(offset.imag) < box.height / 2 and abs(box.direction - line.direction) < 0.1
        if not text or not same_line or not -2 < gap < CELL_GAP:
            if text:
                yield _piece(text, line)
            text, line = character.lstrip(), box
            continue
        text += f" {character.lstrip()}" if gap > WORD_GAP else character
        line = line.part(0, max(offset.real + box.width, line.width))
    if text:
        yield _piece(text, line)


def _characters(layer: pypdfium2.PdfTextPage) -> Iterator[tuple[str, Box]]:
    """The visible characters. A space is passed on in front of the character that follows it."""
    count = layer.count_chars()
    if count > MAX_PAGE_CHARACTERS:
        raise past_limit(MAX_PAGE_CHARACTERS, "characters on one page")
    space = ""
    for index in range(count):
        code = pdfium.FPDFText_GetUnicode(layer, index)
        character = "-" if pdfium.FPDFText_IsHyphen(layer, index) == 1 else chr(min(code, 0x10FFFF))
        if character.isspace():
            space = " "
            continue
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        direction = cmath.rect(1, pdfium.FPDFText_GetCharAngle(layer, index))
        sides = (max(right - left, 0.1), max(top - bottom, 0.1))
        width, height = sides if abs(direction.real) > abs(direction.imag) else sides[::-1]
        centre = complex(left + right, -top - bottom) / 2
        origin = centre - direction * complex(width, height) / 2
        yield space + character, Box(origin, direction * width, height)
        space = ""


def _piece(text: str, box: Box) -> Piece:
    # PDFium hands out UTF-16 units.
    return Piece(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), box)


def _is_garbled(pieces: list[Piece]) -> bool:
    """A font with no map to Unicode yields a cipher, which no detector reads but a model might."""
    text = "".join(piece.text for piece in pieces)
    return sum(unicodedata.category(letter) in ("Cc", "Co", "Cn") for letter in text) > len(text) / 20


def _scan(page: pypdfium2.PdfPage, whole: bool) -> Scan | None:
    """The region that holds all of a page's pictures, or with `whole` all that is drawn on it."""
    parts = [part for part in page.get_objects(max_depth=1) if whole or _holds_picture(page, part)]
    if not parts:
        return None
    lefts, bottoms, rights, tops = zip(*(part.get_bounds() for part in parts), strict=True)
    left, bottom, right, top = page.get_bbox()
    margins = [
        max(margin - SMALLEST_PICTURE, 0)
        for margin in (min(lefts) - left, min(bottoms) - bottom, right - max(rights), top - max(tops))
    ]
    width, height = right - left - margins[0] - margins[2], top - bottom - margins[1] - margins[3]
    if min(width, height) < 3 * SMALLEST_PICTURE:
        return None
    scale = min(SCAN_DPI / POINTS_PER_INCH, math.sqrt(MAX_SCAN_PIXELS / (width * height)))
    bitmap = page.render(scale=scale, crop=margins, rev_byteorder=True)
    pixels = bitmap.to_numpy()[:, :, :3].copy()
    return Scan(pixels, 1 / scale, complex(left + margins[0], margins[3] - top))


def _holds_picture(page: pypdfium2.PdfPage, part: pypdfium2.PdfObject) -> bool:
    if part.type == pdfium.FPDF_PAGEOBJ_FORM:
        return any(True for _ in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], form=part))
    return bool(part.type == pdfium.FPDF_PAGEOBJ_IMAGE)
