"""Runs the two PP-OCR networks that ship inside rapidocr.

rapidocr's own pipeline shrinks large pictures until small print is lost, drops the lines it is unsure of,
and downloads a model whose checksum it dislikes. So only its models and geometry are used.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from pii.core.media.limits import MAX_LINES, past_limit
from pii.core.media.pieces import Box

Pixels = NDArray[Any]
Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_THREADS = 4
TILE, TILE_MARGIN, TILE_MULTIPLE = 576, 32, 32
LINE_HEIGHT, STEP = 48, 8
WINDOW, WINDOW_MARGIN = 2400, 160


@dataclass(frozen=True)
class Reading:
    box: Box
    text: str = field(repr=False)
    centres: tuple[float, ...]
    """Each character's distance along the box."""
    confidences: tuple[float, ...]
    ink: Pixels
    """For even steps along the box, whether anything as tall as a letter is drawn there."""

    @property
    def confidence(self) -> float:
        visible = [sure for sure, letter in zip(self.confidences, self.text, strict=True) if letter != " "]
        return sum(visible) / max(len(visible), 1)

    def is_inked(self, start: float, end: float) -> bool:
        return self.ink_between(start, end) > 0.6

    def ink_between(self, start: float, end: float) -> float:
        first, last = (round(distance / self.box.width * len(self.ink)) for distance in (start, end))
        return float(self.ink[first:last].mean()) if last > first else 0.0


class Networks:
    def __init__(self) -> None:
        self._detector = _session("PP-OCRv6_det_small.onnx")
        self._recogniser = _session("PP-OCRv6_rec_small.onnx")
        characters = self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = ["", *characters, " "]
        # One thread for each tile or line: faster than threads within a network, and the same on any machine.
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))

    def each(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
        return list(self._threads.map(work, jobs))

    def locate(self, pixels: Pixels, scale: float) -> list[Box]:
        """The lines of text, looked for at `scale`. Which way each one reads is still open."""
        size = [max(round(side * scale), 1) for side in pixels.shape[1::-1]]
        resized = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        # The network misses text that touches the edge.
        framed = _framed(resized, STEP)
        likelihood = self._text_likelihood(framed)
        outline = DBPostProcess(0.3, 0.4, max_candidates=likelihood.size, unclip_ratio=1.6, use_dilation=True)
        quads, _ = outline(likelihood[None, None], likelihood.shape)
        if len(quads) > MAX_LINES:
            raise past_limit(MAX_LINES, "pieces of text in one picture")
        return [_box(quad - STEP).scaled(1 / scale) for quad in quads]

    def read(self, pixels: Pixels, box: Box) -> Reading:
        strip = _straightened(pixels, box)
        windows = [self._best_characters(strip, *window) for window in _windows(strip.shape[1])]
        best = np.concatenate([characters for characters, _ in windows])
        confidence = np.concatenate([scores for _, scores in windows])
        steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        return Reading(
            box,
            "".join(self._alphabet[index] for index in best[steps]),
            tuple(((steps + 0.5) * STEP * box.height / LINE_HEIGHT).tolist()),
            tuple(confidence[steps].tolist()),
            _ink(strip),
        )

    def _text_likelihood(self, pixels: Pixels) -> Pixels:
        """In tiles, which keeps memory flat however large the picture is."""
        likelihood = np.zeros(pixels.shape[:2], np.float32)

        def fill(corner: tuple[int, int]) -> None:
            top, left = corner
            above, before = min(top, TILE_MARGIN), min(left, TILE_MARGIN)
            tile = pixels[top - above : top + TILE + TILE_MARGIN, left - before : left + TILE + TILE_MARGIN]
            found = _run(self._detector, tile)[0]
            target = likelihood[top : top + TILE, left : left + TILE]
            target[:] = found[above : above + target.shape[0], before : before + target.shape[1]]

        height, width = pixels.shape[:2]
        self.each(fill, [(top, left) for top in range(0, height, TILE) for left in range(0, width, TILE)])
        return likelihood

    def _best_characters(self, strip: Pixels, start: int, lead: int) -> tuple[Pixels, Pixels]:
        scores = _run(self._recogniser, strip[:, start - lead : start + WINDOW + WINDOW_MARGIN])
        scores = scores[lead // STEP : (lead + WINDOW) // STEP]
        best = scores.argmax(axis=1)
        return best, scores[np.arange(len(best)), best]


def _session(name: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would reserve memory anew for every width of line.
    model = files("rapidocr") / "models" / name
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def _run(session: Any, pixels: Pixels) -> Pixels:
    """The networks take blue, green and red planes between -1 and 1."""
    planes = pixels[:, :, ::-1].transpose(2, 0, 1)[None].astype(np.float32, order="C") / 127.5 - 1
    return np.asarray(session.run(None, {"x": planes})[0][0])


def _framed(pixels: Pixels, margin: int) -> Pixels:
    """In the colour of its rim, and filled up to a size that the detector takes."""
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    below, right = (margin + -(side + 2 * margin) % TILE_MULTIPLE for side in pixels.shape[:2])
    colour = np.median(rim, axis=0).tolist()
    return cv2.copyMakeBorder(pixels, margin, below, margin, right, cv2.BORDER_CONSTANT, value=colour)


def _windows(width: int) -> Iterator[tuple[int, int]]:
    return ((start, min(start, WINDOW_MARGIN)) for start in range(0, width, WINDOW))


def box_around(boxes: Iterable[Box]) -> Box:
    corners = np.array([corner for box in boxes for corner in box.corners], np.float32)
    return _box(cv2.boxPoints(cv2.minAreaRect(corners)))


def _box(quad: Pixels) -> Box:
    first, second, third, fourth = (complex(x, y) for x, y in quad.tolist())
    along = (second - first + third - fourth) / 2
    down = (fourth - first + third - second) / 2
    return Box((first + second + third + fourth) / 4 - (along + down) / 2, along, abs(down))


def _straightened(pixels: Pixels, box: Box) -> Pixels:
    # Large print is cut out at its own size first, since a warp that shrinks skips pixels.
    height = max(round(box.height), LINE_HEIGHT)
    step = box.direction * box.height / height
    matrix = np.array([[step.real, -step.imag, box.origin.real], [step.imag, step.real, box.origin.imag]])
    width = max(round(box.width * height / box.height), 1)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    strip = cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    size = (max(round(width * LINE_HEIGHT / height), 2 * STEP), LINE_HEIGHT)
    return cv2.resize(strip, size, interpolation=cv2.INTER_AREA)


def _ink(strip: Pixels) -> Pixels:
    middle = strip[STEP:-STEP, : strip.shape[1] // STEP * STEP].mean(axis=2)
    contrast = np.abs(middle - np.median(middle))
    dark = contrast > max(15, contrast.max() / 2)
    return np.asarray(dark.reshape(len(middle), -1, STEP).any(axis=2).sum(axis=0) > STEP)
