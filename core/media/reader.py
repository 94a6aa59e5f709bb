"""Masks pictures and PDFs."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from typing import Any

from pii.core.errors import PiiError
from pii.core.media.findings import Find, values_on
from pii.core.media.formats import PDF, is_media, media_type_of
from pii.core.media.layout import Sheet, set_out
from pii.core.media.limits import MAX_BYTES, MAX_SECONDS, Interrupted, Withheld, past_limit
from pii.core.media.pieces import MARKS, Patch, Piece, Progress
from pii.core.spans import Span, replaced
from pii.core.system.worker import Worker, is_abandoned

__all__ = ["Interrupted", "MaskedMedia", "MediaReader", "Withheld", "is_media"]

Issue = Callable[[str, Span], str]

TEXT = "text/plain"
# In line heights. OCR places a character only to within half its width.
OVERPAINT = 0.2
# A file that fails again is left alone for this many times as long as its earlier failures took.
PATIENCE = 4


@dataclass(frozen=True)
class MaskedMedia:
    text: str = field(repr=False)
    """Empty for a picture in which nothing was found."""
    picture: bytes | None = field(repr=False)
    media_type: str
    """The type of `picture`, which can differ from the original's, or `text/plain` if there is none."""


@dataclass
class _Attempts:
    """What is left of the unfinished readings of one file."""

    progress: Progress = field(default_factory=Progress)
    lost_seconds: float = 0
    failure: tuple[str, str] = ("", "")
    next_try: float = 0


class MediaReader:
    def __init__(self) -> None:
        self._worker = Worker("pictures and PDFs", "pii.core.media.worker:MediaWorker")
        self._attempts = lru_cache(32)(lambda digest: _Attempts())

    def close(self) -> None:
        self._worker.close()

    def mask(self, data: bytes, find: Find, issue: Issue, digits: bool = True) -> MaskedMedia:
        """`find` gives the spans of a text. `issue` stores one value and returns its placeholder.

        With `digits`, long runs of digits in OCR text are masked whatever their checksum says.
        """
        sheet = set_out(self.read(data))
        findings = [(span, issue(sheet.text, span)) for span in values_on(sheet, find, digits)]
        swaps = [(span.start, span.end, placeholder) for span, placeholder in findings]
        if media_type_of(data) == PDF or sheet.breaks:
            swaps += ((*place, f"\n[page {number}]\n") for number, place in enumerate(sheet.breaks, 2))
            return MaskedMedia(f"[page 1]\n{replaced(sheet.text, sorted(swaps))}", None, TEXT)
        patches = _patches(sheet, findings)
        picture, media_type = self._call("develop", data, patches, seconds=MAX_SECONDS)
        return MaskedMedia(replaced(sheet.text, swaps) if patches else "", picture, media_type)

    def read(self, data: bytes) -> list[list[Piece]]:
        """The text of each page, unmasked. After `Interrupted`, the next call goes on from where it was."""
        _refuse_at_sight(data)
        attempts, began = self._attempts(sha256(data).digest()), time.monotonic()
        if began < attempts.next_try:
            raise Interrupted(*attempts.failure)
        progress = attempts.progress
        try:
            while len(progress.pages) != progress.page_count:
                if (left := began + MAX_SECONDS - time.monotonic()) <= 0:
                    raise Interrupted(f"Reading took over {MAX_SECONDS} s.", "Send fewer pages at a time.")
                attempts.progress = progress = self._call("read", data, progress, seconds=left)
        except Interrupted as error:
            if not is_abandoned.get()():
                attempts.failure = error.cause, error.fix
                attempts.next_try = time.monotonic() + PATIENCE * attempts.lost_seconds
                attempts.lost_seconds += time.monotonic() - began
            raise
        attempts.progress, attempts.lost_seconds = Progress(), 0
        return progress.pages

    def _call(self, method: str, *arguments: object, seconds: float) -> Any:
        try:
            return self._worker.call(method, *arguments, seconds=seconds)
        except Withheld:
            raise
        except PiiError as error:
            raise Interrupted(error.cause, error.fix) from None


def _refuse_at_sight(data: bytes) -> None:
    if media_type_of(data) in (None, "image/heic"):
        raise Withheld("The file is of a kind that pii cannot read.", "Convert it to PNG, JPEG or PDF.")
    if len(data) > MAX_BYTES:
        raise past_limit(MAX_BYTES, "bytes")


def _patches(sheet: Sheet, findings: list[tuple[Span, str]]) -> list[Patch]:
    patches = [Patch(each.cell.piece.box, each.cell.text) for each in sheet.cells if each.cell.text in MARKS]
    for span, placeholder in findings:
        [placed] = sheet.touched(span.start, span.end)
        piece = placed.cell.piece
        start, end = piece.edges[span.start - placed.start], piece.edges[span.end - placed.start]
        spare = OVERPAINT * piece.box.height
        patches.append(Patch(piece.box.part(start - spare, end + spare), placeholder))
    return patches
