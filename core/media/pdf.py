"""Takes a PDF page apart into its text layer and the regions that only OCR can read."""

import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import cv2
import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from pii.core.media.limits import Withheld, unreadable
from pii.core.media.networks import Pixels
from pii.core.media.pieces import Piece
from pii.core.media.text_layer import pieces_of

POINTS_PER_INCH, SCAN_DPI = 72, 200
MAX_SCAN_PIXELS = 9_000_000
# In points. Anything thinner is a rule, and anything shorter a bullet or an icon.
THINNEST_PICTURE, SHORTEST_PICTURE = 6, 24


Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top."""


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


def is_scan(page: pypdfium2.PdfPage) -> bool:
    """Whether something is drawn on it, and none of that is in its text layer."""
    needs_ocr = pdfium.FPDFPage_CountObjects(page) and not _is_text(page.get_textpage().get_text_range())
    page.close()
    return bool(needs_ocr)


def take_apart(document: pypdfium2.PdfDocument, number: int) -> tuple[list[Piece], list[Scan]]:
    # Flattening moves what was typed into a form to the text layer, where a fresh load finds it.
    page = document[number]
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    page.close()
    page = document[number]
    page.set_rotation(0)
    pieces = list(pieces_of(page.get_textpage()))
    if _is_text("".join(piece.text for piece in pieces)):
        regions = _picture_regions(page)
        # Without the text, a letterhead or a watermark is the same picture on every page.
        for text in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]) if regions else ():
            pdfium.FPDFTextObj_SetTextRenderMode(text, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    else:
        pieces, regions = [], [page.get_bbox()] if pdfium.FPDFPage_CountObjects(page) else []
    scans = [_scan(page, region) for region in regions]
    page.close()
    return pieces, scans


def _is_text(text: str) -> bool:
    """A font with no map to Unicode yields a cipher, which no detector reads but a model might."""
    letters = "".join(text.split())
    return sum(unicodedata.category(letter) in ("Cc", "Co", "Cn") for letter in letters) < len(letters) / 20


def _picture_regions(page: pypdfium2.PdfPage) -> list[Bounds]:
    """Pictures that touch make one region, since a scan can be stored in strips."""
    left, bottom, right, top = page.get_bbox()
    unit = max(right - left, top - bottom, 1000) / 1000
    covered = np.zeros((int((top - bottom) / unit) + 1, int((right - left) / unit) + 1), np.uint8)
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        bounds, part = picture.get_bounds(), picture
        while part := part.container:
            bounds = part.get_matrix().on_rect(*bounds)
        low, high = ((np.reshape(bounds, (2, 2)) - (left, bottom)) / unit).clip(-1, 1001).astype(int)
        cv2.rectangle(covered, low.tolist(), high.tolist(), 1, cv2.FILLED)
    outlines, _ = cv2.findContours(covered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [
        (left + x, bottom + y, left + x + width, bottom + y + height)
        for x, y, width, height in (np.multiply(cv2.boundingRect(each), unit).tolist() for each in outlines)
        if min(width, height) > THINNEST_PICTURE and max(width, height) > SHORTEST_PICTURE
    ]


def _scan(page: pypdfium2.PdfPage, region: Bounds) -> Scan:
    left, bottom, right, top = region
    margins = (np.subtract(region, page.get_bbox()) * (1, 1, -1, -1)).clip(0).tolist()
    scale = min(SCAN_DPI / POINTS_PER_INCH, math.sqrt(MAX_SCAN_PIXELS / ((right - left) * (top - bottom))))
    bitmap = page.render(scale=scale, crop=margins, rev_byteorder=True)
    return Scan(bitmap.to_numpy()[:, :, :3].copy(), 1 / scale, complex(left, -top))
