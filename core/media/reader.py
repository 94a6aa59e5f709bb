"""Masks pictures and PDFs."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pii.core.errors import PiiError
from pii.core.media.findings import Find, values_on
from pii.core.media.formats import PDF, is_media, media_type_of
from pii.core.media.layout import Sheet, set_out
from pii.core.media.limits import MAX_BYTES, MAX_SCANNED_PAGES, MAX_SECONDS, Withheld, past_limit
from pii.core.media.pieces import UNREADABLE, Page, Patch
from pii.core.spans import Span, replaced
from pii.core.system.worker import Worker

__all__ = ["MaskedMedia", "MediaReader", "Withheld", "is_media"]

Issue = Callable[[str, Span], str]

TEXT = "text/plain"
# In line heights. OCR places a character only to within half its width.
OVERPAINT = 0.2


@dataclass(frozen=True)
class MaskedMedia:
    text: str = field(repr=False)
    """Empty for a picture in which nothing was found."""
    picture: bytes | None = field(repr=False)
    media_type: str
    """The type of `picture`, which can differ from the original's, or `text/plain` if there is none."""


class MediaReader:
    def __init__(self) -> None:
        self._worker = Worker("pictures and PDFs", "pii.core.media.worker:MediaWorker")

    def close(self) -> None:
        self._worker.close()

    def mask(self, data: bytes, find: Find, issue: Issue, digits: bool = True) -> MaskedMedia:
        """`find` gives the spans of a text. `issue` stores one value and returns its placeholder.

        With `digits`, long runs of digits in OCR text are masked whatever their checksum says.
        """
        pages = self.read(data)
        sheets = [set_out(page.pieces) for page in pages]
        findings = [
            [(span, issue(sheet.text, span)) for span in values_on(sheet, find, digits)] for sheet in sheets
        ]
        texts = [_masked(sheet.text, found) for sheet, found in zip(sheets, findings, strict=True)]
        if media_type_of(data) == PDF or len(pages) > 1:
            numbered = (f"[page {number}]\n{text}" for number, text in enumerate(texts, 1))
            return MaskedMedia("\n".join(numbered), None, TEXT)
        patches = _patches(sheets[0], findings[0])
        picture, media_type = self._call("develop", data, patches, seconds=MAX_SECONDS)
        return MaskedMedia(texts[0] if patches else "", picture, media_type)

    def read(self, data: bytes) -> list[Page]:
        """The text of each page, unmasked."""
        _refuse_at_sight(data)
        deadline = time.monotonic() + MAX_SECONDS
        pages: list[Page] = []
        while (left := deadline - time.monotonic()) > 0:
            more, count = self._call("read", data, len(pages), seconds=left)
            pages += more
            if sum(page.scanned for page in pages) > MAX_SCANNED_PAGES:
                raise past_limit(MAX_SCANNED_PAGES, "pages with scans or pictures")
            if len(pages) == count:
                return pages
        raise Withheld(f"Reading the file took over {MAX_SECONDS} s.", "Send fewer pages at a time.")

    def _call(self, method: str, *arguments: object, seconds: float) -> Any:
        try:
            return self._worker.call(method, *arguments, seconds=seconds)
        except PiiError as error:
            raise Withheld(error.cause, error.fix) from None


def _refuse_at_sight(data: bytes) -> None:
    if media_type_of(data) in (None, "image/heic"):
        raise Withheld("The file is of a kind that pii cannot read.", "Convert it to PNG, JPEG or PDF.")
    if len(data) > MAX_BYTES:
        raise past_limit(MAX_BYTES, "bytes")


def _masked(text: str, findings: list[tuple[Span, str]]) -> str:
    return replaced(text, ((span.start, span.end, placeholder) for span, placeholder in findings))


def _patches(sheet: Sheet, findings: list[tuple[Span, str]]) -> list[Patch]:
    patches = [Patch(each.cell.piece.box, UNREADABLE) for each in sheet.cells if each.cell.text == UNREADABLE]
    for span, placeholder in findings:
        [placed] = sheet.touched(span.start, span.end)
        piece = placed.cell.piece
        start, end = piece.edges[span.start - placed.start], piece.edges[span.end - placed.start]
        spare = OVERPAINT * piece.box.height
        patches.append(Patch(piece.box.part(start - spare, end + spare), placeholder))
    return patches
