"""What the child process does. Decoders of untrusted files and the OCR networks run only there."""

import time
from collections.abc import Callable
from functools import cached_property
from hashlib import sha256

import numpy as np

from pii.core.media import pdf, pictures
from pii.core.media.formats import PDF, media_type_of
from pii.core.media.limits import MAX_PAGES, MAX_PICTURE_PIXELS, MAX_SCANNED_PAGES, past_limit
from pii.core.media.ocr import Ocr, barcodes
from pii.core.media.pieces import SKIPPED, Box, Patch, Piece, Progress

# Other conversations' pictures wait while a call runs.
TURN_SECONDS = 2
# In pixels: what it costs to read a picture, however small.
LEAST_COST = 200_000


class MediaWorker:
    @cached_property
    def _ocr(self) -> Ocr:
        return Ocr()

    def read(self, data: bytes, progress: Progress) -> Progress:
        """Reads on for one turn."""
        if media_type_of(data) != PDF:
            if progress.page_count is None:
                progress.page_count = _at_most(pictures.page_count(data), MAX_SCANNED_PAGES, "scanned pages")
            return _turn(lambda number: self._picture_page(data, number), progress)
        with pdf.opened(data) as document:
            if progress.page_count is None:
                progress.page_count = _at_most(len(document), MAX_PAGES, "pages")
                _at_most(sum(map(pdf.is_scan, document)), MAX_SCANNED_PAGES, "scanned pages")
            return _turn(lambda number: self._pdf_page(*pdf.take_apart(document, number), progress), progress)

    def develop(self, data: bytes, patches: list[Patch]) -> tuple[bytes, str]:
        picture = pictures.decode(data)
        pictures.paint(picture, patches)
        return pictures.encode(picture, lossy=media_type_of(data) == "image/jpeg")

    def _picture_page(self, data: bytes, number: int) -> list[Piece]:
        pixels = np.asarray(pictures.decode(data, number))
        codes = barcodes(pixels)
        text = self._ocr.read(pixels)
        return codes + [
            piece for piece in text if not any(code.box.holds(piece.box.centre) for code in codes)
        ]

    def _pdf_page(self, typed: list[Piece], scans: list[pdf.Scan], progress: Progress) -> list[Piece]:
        # A searchable scan has its text twice.
        lines = [piece.box.grown(piece.box.height / 4) for piece in typed]
        seen = []
        for scan in scans:
            height, width = scan.pixels.shape[:2]
            key = sha256(b"%d %b" % (width, scan.pixels.tobytes())).digest()
            if key not in progress.pictures and (not typed or progress.pixels < MAX_PICTURE_PIXELS):
                progress.pictures[key] = self._ocr.read(scan.pixels)
                progress.pixels += max(height * width, LEAST_COST) if typed else 0
            pieces = progress.pictures.get(key, [Piece(SKIPPED, Box(0, width, 1))])
            seen += [piece.scaled(scan.factor, scan.shift) for piece in pieces]
        return typed + [piece for piece in seen if not any(line.holds(piece.box.centre) for line in lines)]


def _at_most(count: int, limit: int, unit: str) -> int:
    if count > limit:
        raise past_limit(limit, unit)
    return count


def _turn(read_page: Callable[[int], list[Piece]], progress: Progress) -> Progress:
    end = time.monotonic() + TURN_SECONDS
    while len(progress.pages) != progress.page_count:
        progress.pages.append(read_page(len(progress.pages)))
        if time.monotonic() > end:
            break
    return progress
