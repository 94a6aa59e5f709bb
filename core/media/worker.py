"""What the child process does. Decoders of untrusted files and the OCR networks run only there."""

import time
from collections.abc import Callable
from functools import cached_property

import numpy as np

from pii.core.media import pdf, pictures
from pii.core.media.formats import PDF, media_type_of
from pii.core.media.limits import MAX_PAGES, past_limit
from pii.core.media.ocr import Ocr
from pii.core.media.pieces import Page, Patch, Piece

# Other conversations' pictures wait while a call runs.
TURN_SECONDS = 2


class MediaWorker:
    @cached_property
    def _ocr(self) -> Ocr:
        return Ocr()

    def read(self, data: bytes, first: int) -> tuple[list[Page], int]:
        """A turn's worth of pages from `first` on, and the number of pages in all."""
        if media_type_of(data) != PDF:
            return _turn(lambda number: self._picture_page(data, number), first, pictures.page_count(data))
        with pdf.opened(data) as document:
            return _turn(
                lambda number: self._pdf_page(*pdf.take_apart(document, number)), first, len(document)
            )

    def develop(self, data: bytes, patches: list[Patch]) -> tuple[bytes, str]:
        picture = pictures.decode(data)
        pictures.paint(picture, patches)
        return pictures.encode(picture, lossy=media_type_of(data) == "image/jpeg")

    def _picture_page(self, data: bytes, number: int) -> Page:
        return Page(self._ocr.read(np.asarray(pictures.decode(data, number))), scanned=True)

    def _pdf_page(self, typed: list[Piece], scan: pdf.Scan | None) -> Page:
        if scan is None:
            return Page(typed, scanned=False)
        seen = [piece.scaled(scan.factor, scan.shift) for piece in self._ocr.read(scan.pixels)]
        lines = [piece.box.grown(piece.box.height / 4) for piece in typed]
        new = [piece for piece in seen if not any(line.holds(piece.box.centre) for line in lines)]
        return Page(typed + new, scanned=True)


def _turn(read_page: Callable[[int], Page], first: int, count: int) -> tuple[list[Page], int]:
    if count > MAX_PAGES:
        raise past_limit(MAX_PAGES, "pages")
    end, pages = time.monotonic() + TURN_SECONDS, []
    for number in range(first, count):
        pages.append(read_page(number))
        if time.monotonic() > end:
            break
    return pages, count
